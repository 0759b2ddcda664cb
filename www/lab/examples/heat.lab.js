export default async function ({ device, files, log, canvas, nextFrame }) {
  const SIDE = 128;
  const [frames, stepsAFrame] = [60, 3];
  // A hot ring and a hot bar, placed on a grid of 128.
  const before = Float32Array.from({ length: SIDE * SIDE }, (_, at) => {
    const [x, y] = [at % SIDE, Math.floor(at / SIDE)].map((cell) => (cell * 128) / SIDE);
    const onRing = Math.abs(Math.hypot(x - 64, y - 52) - 28) < 5;
    return onRing || (Math.abs(y - 104) < 4 && Math.abs(x - 64) < 44) ? 1 : 0;
  });

  const kernel = await device.kernel({
    wgsl: files["heat.wgsl"],
    webgl: files["heat.frag"],
    output: { name: "after" },
    feedback: "before",
  });
  const groups = Math.ceil(SIDE / 8);
  kernel.setDispatch([groups, groups]).setBinding({ SIDE, rate: 0.2, before });

  const context = canvas(SIDE, "Heat spreading from a ring and a bar");
  const image = context.createImageData(SIDE, SIDE);
  let [field, steps] = [before, 0];
  for (let frame = 0; frame < frames; frame++) {
    field = await (await kernel.execute(stepsAFrame)).getOutput();
    steps += stepsAFrame;
    for (const [at, heat] of field.entries()) {
      image.data.set([600 * heat, 600 * heat - 150, 50 + 90 * heat, 255], 4 * at);
    }
    context.putImageData(image, 0, 0);
    await nextFrame();
  }

  const total = (cells) => cells.reduce((sum, heat) => sum + heat);
  const hottest = (cells) => cells.reduce((most, heat) => Math.max(most, heat));
  const [start, end, peak] = [total(before), total(field), hottest(field)];
  log(`${steps} steps through ${kernel.target}: the peak went from ${hottest(before)} to ${peak.toFixed(4)}.`);
  log(`Total heat: ${start} before, ${end.toFixed(2)} after.`);
  return { target: kernel.target, start, end, peak };
}
