function saxpy(a, x, y) {
  for (let i = 0; i < x.length; i++) y[i] += a * x[i];
}

export default {
  name: "Saxpy",
  run: saxpy,
  inputs(n, random) {
    const vector = () => new Float32Array(n).map(random);
    return [2.5, vector(), vector()];
  },
  sizes: [1024, 2 ** 24],
  unit: "elements",
};
