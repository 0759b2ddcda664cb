// Each body has x, y, z and a mass.
function accelerate(bodies, acceleration, softening) {
  const n = bodies.length / 4;
  for (let i = 0; i < n; i++) {
    const x = bodies[4 * i];
    const y = bodies[4 * i + 1];
    const z = bodies[4 * i + 2];
    let [ax, ay, az] = [0, 0, 0];
    for (let j = 0; j < n; j++) {
      const dx = bodies[4 * j] - x;
      const dy = bodies[4 * j + 1] - y;
      const dz = bodies[4 * j + 2] - z;
      const r2 = dx * dx + dy * dy + dz * dz + softening;
      const pull = bodies[4 * j + 3] / (r2 * Math.sqrt(r2));
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    acceleration[3 * i] = ax;
    acceleration[3 * i + 1] = ay;
    acceleration[3 * i + 2] = az;
  }
}

export default {
  name: "N bodies",
  run: accelerate,
  inputs(n, random) {
    const bodies = new Float32Array(4 * n).map(random);
    return [bodies, new Float32Array(3 * n), 0.01];
  },
  sizes: [32, 32768],
  unit: "bodies",
};
