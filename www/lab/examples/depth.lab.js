export default async function ({ device, files, log, canvas, nextFrame }) {
  const [count, frames] = [2000, 60];
  // A trefoil knot.
  const points = new Float32Array(4 * count);
  for (let i = 0; i < count; i++) {
    const t = (2 * Math.PI * i) / count;
    const radius = 2 + Math.cos(3 * t);
    points.set([radius * Math.cos(2 * t), radius * Math.sin(2 * t), Math.sin(3 * t)], 4 * i);
  }

  const depths = device.upload(new Float32Array(count));
  const order = device.upload(new Uint32Array(count));
  const kernel = await device.kernel({ wgsl: files["depth.wgsl"], output: { name: "depths" } });
  kernel.setDispatch([Math.ceil(count / 64)]).setBinding({ points, depths });

  const context = canvas(480, "A knot, painted from back to front");
  let misplaced = 0;
  for (let frame = 1; frame <= frames; frame++) {
    const angle = (Math.PI * 1.15 * frame) / frames;
    const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
    kernel.setBinding({ eye: [-8 * sin, 0, -8 * cos], forward: [sin, 0, cos] });
    // Both are queued at once. A renderer would now draw with `order.gpuBuffer`.
    const [, , indices] = await Promise.all([
      kernel.execute(),
      device.argsort(depths, { descending: true, out: order }),
      order.read(),
    ]);

    context.clearRect(0, 0, 480, 480);
    let previous = Infinity;
    for (const i of indices) {
      const [x, y, z] = points.subarray(4 * i);
      const depth = 8 + x * sin + z * cos;
      if (depth > previous + 1e-5) misplaced++;
      previous = depth;
      const scale = 480 / depth;
      context.fillStyle = `hsl(${(360 * i) / count} 70% ${110 - 7 * depth}%)`;
      context.beginPath();
      context.arc(240 + scale * (x * cos - z * sin), 240 + scale * y, 0.4 * scale, 0, 7);
      context.fill();
    }
    await nextFrame();
  }
  log(`${frames} frames of ${count} points. Out of order, by the CPU's depths: ${misplaced}.`);
  return { frames, misplaced };
}
