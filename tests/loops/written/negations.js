// Negated integers among minima and maxima, where NVIDIA's compiler can lose the minus.

const BODIES = {
  "the larger of two distances": "y[i] = Math.max(Math.abs(a), Math.abs(b));",
  "a negation amid a maximum": "y[i] = Math.max(a, -b, c);",
  "a negation amid a minimum": "y[i] = Math.min(a, -b, c);",
  "a difference from zero amid a maximum": "y[i] = Math.max(a, 0 - b, c);",
  "a product with a counter amid a maximum": "for (let k = -1; k < 0; k++) y[i] = Math.max(a, k * b, c);",
  "a maximum with a negation, by tests": "const most = a > -b ? a : -b; y[i] = most > c ? most : c;",
  "a clamped negation amid a minimum": "y[i] = Math.min(Math.min(Math.max(-b, 0), y.length << 16), c);",
  "a clamped negation amid a maximum": "y[i] = Math.max(Math.max(0, Math.min(y.length << 16, -b)), c);",
  "the largest size of all": "top = Math.max(top, Math.max(a, -b), Math.abs(c));",
};

// The compiler sees no maximum in these tests, but a driver does.
for (const negated of ["-b", "0 - b", "b * -1", "Math.imul(b, -1)", "~b + 1", "a - (a + b)"]) {
  BODIES[`${negated} amid tests`] = `const n = ${negated}, most = !(a < n) ? a : n; y[i] = !(most < c) ? most : c;`;
}

const around = (body) => `(x, y) => {
  let top = 0;
  for (let i = 0; i < y.length; i++) {
    const [a, b, c] = [x[3 * i] >> 8, x[3 * i + 1] >> 8, x[3 * i + 2] >> 8];
    ${body}
  }
  return top;
}`;

export const negations = Object.fromEntries(
  Object.entries(BODIES).map(([name, body]) => [name, [around(body), ({ words }) => [words(120), words(40)]]]),
);
