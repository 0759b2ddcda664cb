export default async function ({ device, files, log, canvas, nextFrame }) {
  const SIDE = 128;
  // A hot ring and a hot bar.
  const before = Float32Array.from({ length: SIDE * SIDE }, (_, at) => {
    const [x, y] = [at % SIDE, Math.floor(at / SIDE)];
    const onRing = Math.abs(Math.hypot(x - 64, y - 52) - 28) < 5;
    return onRing || (Math.abs(y - 104) < 4 && Math.abs(x - 64) < 44) ? 1 : 0;
  });

  const kernel = await device.kernel({
    wgsl: files["heat.wgsl"],
    webgl: files["heat.frag"],
    output: { name: "after" },
    feedback: "before",
  });
  kernel.setDispatch([SIDE / 8, SIDE / 8]).setMaxIteration(3);
  kernel.setBinding({ SIDE, rate: 0.2, before });

  const context = canvas(SIDE, "Heat spreading from a ring and a bar");
  const image = context.createImageData(SIDE, SIDE);
  let field;
  for (let frame = 0; frame < 60; frame++) {
    field = await (await kernel.execute()).getOutput();
    for (const [at, heat] of field.entries()) {
      image.data.set([600 * heat, 600 * heat - 150, 50 + 90 * heat, 255], 4 * at);
    }
    context.putImageData(image, 0, 0);
    await nextFrame();
  }

  const total = (cells) => cells.reduce((sum, heat) => sum + heat);
  const [start, end, peak] = [total(before), total(field), Math.max(...field)];
  log(`180 steps through ${kernel.target}: the peak fell from 1 to ${peak.toFixed(4)}.`);
  log(`Total heat: ${start} before, ${end.toFixed(2)} after.`);
  return { target: kernel.target, start, end, peak };
}
