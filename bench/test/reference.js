export function multiply({ m, n, k, form }, a, b) {
  const c = new Float32Array(m * n);
  for (let row = 0; row < m; row++) {
    for (let col = 0; col < n; col++) {
      for (let i = 0; i < k; i++) {
        const left = a[form[0] === "T" ? i * m + row : row * k + i];
        c[row * n + col] += Math.fround(left * b[form[1] === "T" ? col * k + i : i * n + col]);
      }
    }
  }
  return c;
}

export function exclusiveSum(input) {
  const sums = new Uint32Array(input.length);
  for (let i = 1; i < input.length; i++) sums[i] = sums[i - 1] + input[i - 1];
  return sums;
}

export function stableOrder(keys) {
  return Uint32Array.from(keys.keys()).sort((x, y) => keys[x] - keys[y] || x - y);
}
