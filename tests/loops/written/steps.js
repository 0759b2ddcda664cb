// Steps that end when the data say so. Each case is a function and its arguments.

const jacobi = (u, next, tolerance, most) => {
  let step = 0;
  for (; step < most; step++) {
    let change = 0;
    for (let i = 1; i < u.length - 1; i++) {
      next[i] = (u[i - 1] + u[i + 1]) / 2;
      change = Math.max(change, Math.abs(next[i] - u[i]));
    }
    [u, next] = [next, u];
    if (change < tolerance) break;
  }
  return step;
};

const plate = (tolerance, most) => () => {
  const u = Float32Array.of(1, 0, 0, 0, 0, 0, 0, 0, -2);
  return [u, u.slice(), tolerance, most];
};

export const steps = {
  "Jacobi, which converges": [jacobi, plate(0.05, 30)],
  "Jacobi, which runs out of steps": [jacobi, plate(1e-6, 5)],
  "labels that spread until none changes": [
    (labels, next) => {
      let [changed, rounds] = [true, 0];
      while (rounds++ < 20 && changed) {
        changed = false;
        for (let i = 0; i < labels.length; i++) next[i] = Math.min(labels[i], labels[i - 1] ?? 99, labels[i + 1] ?? 99);
        for (let i = 0; i < labels.length; i++) {
          if (next[i] !== labels[i]) changed = true;
          labels[i] = next[i];
        }
      }
      return rounds;
    },
    ({ ints }) => [ints(12), ints(12)],
  ],
  "a last loop, on the step that converges": [
    (x, out) => {
      for (let step = 0; step < 9; step++) {
        let most = 0;
        for (let i = 0; i < x.length; i++) {
          x[i] >>= 1;
          most = Math.max(most, x[i]);
        }
        if (most < 10) {
          for (let i = 0; i < x.length; i++) out[i] = x[i] + step;
          return most;
        }
      }
      return x;
    },
    ({ ints }) => [ints(70), ints(70)],
  ],
  "a return from the steps, and a loop that it skips": [
    (x) => {
      for (let step = 1; step <= 9; step++) {
        let left = 0;
        for (let i = 0; i < x.length; i++) left |= x[i] >>= 1;
        if (left < 4) return step;
      }
      x.fill(-1);
    },
    ({ ints }) => [ints(70)],
  ],
  "a return that is switched off, in a loop that the data end": [
    `(x, y) => {
      for (let i = 0; i < x.length; i++) {
        if (x[i] > 30) break;
        if (false) return -1;
        x[i] = i;
      }
      for (let i = 0; i < y.length; i++) y[i] += x[i];
      return y[0];
    }`,
    ({ ints }) => [ints(70), ints(70)],
  ],
  "a helper's return that is switched off": [
    `(x, y) => {
      function first() {
        for (let i = 0; i < x.length; i++) {
          if (x[i] > 30) break;
          if (false) return -1;
          x[i] = i;
        }
        for (let i = 0; i < y.length; i++) y[i] += x[i];
        return y[1];
      }
      const found = first();
      for (let i = 0; i < y.length; i++) x[i] = found;
    }`,
    ({ ints }) => [ints(70), ints(70)],
  ],
};
