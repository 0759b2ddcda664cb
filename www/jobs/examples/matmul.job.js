function matmul(a, b, c, n) {
  for (let i = 0; i < n; i++)
    for (let j = 0; j < n; j++) {
      let sum = 0;
      for (let k = 0; k < n; k++) {
        sum += a[i * n + k] * b[k * n + j];
      }
      c[i * n + j] = sum;
    }
}

export default {
  name: "Matrix product",
  run: matmul,
  inputs(n, random) {
    const matrix = () => new Float32Array(n * n).map(random);
    return [matrix(), matrix(), new Float32Array(n * n), n];
  },
  sizes: [16, 2048],
  unit: "rows",
};
