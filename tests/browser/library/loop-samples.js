// Plain loops for the suites that test their runtime.
export const ramp = (length) => Float32Array.from({ length }, (_, i) => i);

export function saxpy(a, x, y) {
  for (let i = 0; i < x.length; i++) y[i] += a * x[i];
}

export function fill(value, y) {
  for (let i = 0; i < y.length; i++) y[i] = value;
}

export function total(x) {
  let sum = 0;
  for (let i = 0; i < x.length; i++) sum += x[i];
  return sum;
}

export function lookUp(values, at, out) {
  for (let i = 0; i < out.length; i++) out[i] = values[at[i]];
}

/** Its bound says that it is long, and with a low `until` it is not. */
export function countTo(until, bound, out) {
  for (let i = 0; i < out.length; i++) {
    let k = 0;
    for (; k < bound; k++) if (k >= until[i]) break;
    out[i] += k + i;
  }
}

/** Many launches, with a working array, a sum and a partly written argument. */
export function smooth(x, steps) {
  const next = new Int32Array(x.length);
  for (let step = 0; step < steps; step++) {
    for (let i = 1; i < x.length - 1; i++) next[i] = (x[i - 1] + x[i] + x[i + 1]) & 255;
    for (let i = 1; i < x.length - 1; i++) x[i] = next[i];
  }
  let odd = 0;
  for (let i = 0; i < x.length; i++) odd += x[i] & 1;
  x[0] = odd;
}
