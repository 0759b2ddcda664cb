// Loops that a careless compiler gets wrong. Each may be refused. Each case is a function and its arguments.

const shifted = (array, by) => [array.subarray(0, -by), array.subarray(by)];

const copy = (from, to) => {
  for (let i = 0; i < to.length; i++) to[i] = from[i] + 1;
};

export const traps = {
  "a copy onto a later part of itself": [copy, ({ ints }) => shifted(ints(300), 1)],
  "a copy onto an earlier part of itself": [copy, ({ ints }) => shifted(ints(300), 70).reverse()],
  "a copy onto itself": [copy, ({ ints }) => Array(2).fill(ints(300))],
  "two types over one buffer": [
    (floats, bits) => {
      for (let i = 0; i < bits.length; i++) {
        floats[i] = i + 1;
        bits[i] ^= 0x80000000;
      }
    },
    ({ floats }) => [floats(70)].flatMap((array) => [array, new Int32Array(array.buffer)]),
  ],
  "bins that are their own samples": [
    (x, bins) => {
      for (let i = 0; i < x.length; i++) bins[x[i] % bins.length]++;
    },
    ({ ints }) => Array(2).fill(ints(300)),
  ],
  "an array under a second name": [
    (x) => {
      const before = x;
      for (let i = 1; i < x.length; i++) x[i] = before[i - 1] + 1;
    },
    ({ ints }) => [ints(300)],
  ],
  "a helper that reads what the loop writes": [
    (x) => {
      const left = (array, i) => array[i - 1];
      for (let i = 1; i < x.length; i++) x[i] = left(x, i) + 1;
    },
    ({ ints }) => [ints(300)],
  ],
  "a division by the first element, in place": [
    (x) => {
      for (let i = 0; i < x.length; i++) x[i] /= x[0];
    },
    ({ floats }) => [floats(300, 2, 3)],
  ],
  "a transpose in place, over the whole square": [
    (a, n) => {
      for (let i = 0; i < n; i++) for (let j = 0; j < n; j++) a[i * n + j] = a[j * n + i];
    },
    ({ ints }) => [ints(400), 20],
  ],
  "an index that wraps around": [
    (x, n) => {
      for (let i = 0; i < n; i++) x[(i * 2 ** 28) >>> 28] = i;
    },
    ({ ints }) => [ints(16), 300],
  ],
  "a bound that the loop lowers": [
    (x) => {
      for (let i = 1; i < x[0]; i++) x[i === 9 ? 0 : i] = 20;
    },
    () => [new Int32Array(300).fill(300)],
  ],
  "a counter that the body moves": [
    (x, out) => {
      for (let i = 0; i < x.length; i++) {
        out[i] = i;
        if (x[i] > 50) i++;
      }
    },
    ({ ints }) => [ints(300), ints(300)],
  ],
  "a counter and a temporary that outlive their loop": [
    "function (x) {\nfor (var i = 0; i < x.length; i += 7) { var last = x[i]; x[i] = 0; }\nreturn 1000 * i + last;\n}",
    ({ ints }) => [ints(300)],
  ],
  "a var that keeps the last iteration's value": [
    "function (x) {\nfor (var i = 0; i < x.length; i++) { var held; if (i === 0 || x[i] > 80) held = x[i]; x[i] = held; }\n}",
    ({ ints }) => [ints(300)],
  ],
  "the place of the first greatest": [
    (x) => {
      let best = 0;
      for (let i = 1; i < x.length; i++) if (x[i] > x[best]) best = i;
      return best;
    },
    ({ ints }) => [ints(600, 9)],
  ],
  "the first match": [
    (x) => {
      for (let i = 0; i < x.length; i++) if (x[i] === 7) return i;
      return -1;
    },
    ({ ints }) => [ints(600, 20)],
  ],
  "an array that the last step chose, and that a test may replace": [
    (x, y) => {
      let [from, to] = [x, y];
      for (let step = 0; step < 4; step++) {
        for (let i = 0; i < 2; i++) to[i] = from[i] >> 1;
        [from, to] = [to, from];
        if (from[0] < 5) break;
      }
      if (y[0] > 99) from = x;
      x[1] = from[0];
    },
    () => [Int32Array.of(8, 4), new Int32Array(2)],
  ],
  "an array that two tests may replace": [
    (x, y) => {
      let chosen = x;
      if (x[0] > 99) {
        for (let i = 0; i < 2; i++) x[i] >>= 1;
        chosen = y;
      }
      if (x[1] > 99) chosen = y;
      chosen[0] = x[1];
    },
    () => [Int32Array.of(8, 4), new Int32Array(2)],
  ],
  "an array that both branches name, and that a test may replace": [
    (x, y) => {
      let chosen;
      if (x[0] > 5) chosen = x;
      else chosen = x;
      for (let i = 0; i < 2; i++) y[i] += 1;
      if (x[1] > 99) chosen = y;
      chosen[0] = x[1];
    },
    () => [Int32Array.of(8, 4), new Int32Array(2)],
  ],
  "a list's end, in a step that is never reached": [
    (x) => {
      for (let step = 0; step < 3; step++) {
        const list = [0];
        list[step] = 1;
        for (let i = 0; i < x.length; i++) x[i] += list[0];
        if (x[0] > 0) break;
      }
    },
    () => [new Int32Array(2)],
  ],
  "a sum that stops at a budget": [
    (x) => {
      let sum = 0;
      for (let i = 0; i < x.length; i++) if (sum < 5000) sum += x[i];
      return sum;
    },
    ({ ints }) => [ints(600)],
  ],
  "a sum of fractions in an integer's element": [
    (x, out) => {
      for (let i = 0; i < x.length; i++) out[0] += x[i];
    },
    ({ floats }) => [floats(300, 0, 3), new Int32Array(1)],
  ],
  "Fibonacci numbers, modulo 1000 at the end": [
    (out) => {
      for (let i = 0; i < out.length; i++) {
        let [a, b] = [0, 1];
        for (let k = 0; k < i; k++) [a, b] = [b, a + b];
        out[i] = a % 1000;
      }
    },
    ({ ints }) => [ints(90)],
  ],
  "FNV-1a, whose products pass 2^53": [
    (codes, hashes) => {
      for (let i = 0; i < hashes.length; i++) {
        let hash = 2166136261;
        for (let k = 0; k < 4; k++) hash = ((hash ^ codes[4 * i + k]) * 16777619) >>> 0;
        hashes[i] = hash;
      }
    },
    ({ ints }) => [ints(280, 128), ints(70)],
  ],
  "a mean of two words": [
    (a, b, out) => {
      for (let i = 0; i < out.length; i++) out[i] = Math.floor((a[i] + b[i]) / 2);
    },
    ({ words }) => [words(70), words(70), words(70)],
  ],
  "signed against unsigned": [
    (a, b, out) => {
      for (let i = 0; i < out.length; i++) out[i] = (a[i] < b[i]) + 2 * (b[i] - 2 ** 31 < 0) + 4 * (-a[i] > 0);
    },
    ({ words }) => [Int32Array.from(words(70)).fill(-(2 ** 31), 60), words(70), words(70)],
  ],
  "a time in milliseconds": [
    (out, now) => {
      for (let i = 0; i < out.length; i++) out[i] = Math.floor((now + i * 999) / 1000) % 60;
    },
    ({ ints }) => [ints(70), 1_700_000_000_123],
  ],
  "Collatz steps, whose numbers pass 2^32": [
    (firsts, steps) => {
      for (let i = 0; i < steps.length; i++) {
        let count = 0;
        for (let n = firsts[i]; n > 1; count++) n = n % 2 ? 3 * n + 1 : n / 2;
        steps[i] = count;
      }
    },
    () => [Int32Array.of(159_487, 270_271, 837_799), new Int32Array(3)],
  ],
  "halving by a product": [
    (x) => {
      for (let i = 0; i < x.length; i++) {
        let odd = x[i];
        while (odd % 2 === 0) odd *= 0.5;
        x[i] = odd;
      }
    },
    () => [Int32Array.of(2 ** 30 + 2, 1_000_000_004)],
  ],
  "a generator whose seeds are in a Float32Array": [
    (x) => {
      for (let i = 0; i < x.length; i++) {
        let seed = x[i];
        for (let k = 0; k < 4; k++) seed = (seed * 16807) % 2147483647;
        x[i] = seed / 2147483647;
      }
    },
    () => [Float32Array.of(1, 99_999, 0.5)],
  ],
  "binomial coefficients, by exact divisions": [
    (out, n) => {
      for (let k = 0; k < out.length; k++) {
        let ways = 1;
        for (let j = 1; j <= k; j++) ways = (ways * (n - j + 1)) / j;
        out[k] = ways;
      }
    },
    ({ ints }) => [ints(31), 30],
  ],
  "a greatest that is positive, of terms that are not": [
    (x) => {
      let most = 3;
      for (let i = 0; i < x.length; i++) most = Math.max(most, i - x[i]);
      return most;
    },
    ({ ints }) => [ints(70)],
  ],
  "a whole number in a local array of floats": [
    (out) => {
      for (let i = 0; i < out.length; i++) {
        const held = new Float32Array(2);
        held[1] /= 4;
        out[i] = held[1] + Math.fround(i) + Math.fround(2 ** 24 + i);
      }
    },
    ({ ints }) => [ints(9)],
  ],
  "a bin's term in two pairs of parentheses": [
    (x, bins) => {
      for (let i = 0; i < x.length; i++) bins[x[i] & 3] += (x[i] | 0) + (x[i] % 7);
    },
    ({ ints }) => [ints(70), ints(4)],
  ],
  "a count past 2^24 in one iteration": [
    (out, step) => {
      for (let i = 0; i < out.length; i++) {
        let count = 2 ** 24 - 9;
        for (let k = 0; k < 99 + i; k++) count += step;
        out[i] = count;
      }
    },
    ({ ints }) => [ints(70), 1],
  ],
  // Some drivers end any loop after 65,535 rounds.
  "an inner loop of 100,000 rounds": [
    (out, rounds) => {
      for (let i = 0; i < out.length; i++) {
        let state = i + 1;
        for (let k = 0; k < rounds; k++) state = Math.imul(state, 48271) ^ k;
        out[i] = state;
      }
    },
    ({ ints }) => [ints(4), 100_000],
  ],
  "a counter that steps by a tenth": [
    (out) => {
      for (let i = 0; i < out.length; i++) {
        let count = 0;
        for (let t = 0; t < 1; t += 0.1) count++;
        out[i] = count;
      }
    },
    ({ ints }) => [ints(9)],
  ],
  "a bound that is not whole": [
    (x, end) => {
      for (let i = 0; i < end; i++) x[i] = 0;
    },
    ({ ints }) => [ints(70), 33.5],
  ],
  "a bound that is not a number": [
    (x, end) => {
      for (let i = 0; i < end; i++) x[i] = 0;
    },
    ({ ints }) => [ints(70), Number.NaN],
  ],
  "a remainder by zero, stored and compared": [
    (x, out) => {
      for (let i = 0; i < x.length; i++) out[i] = i % x[i] === 0 ? 7 : (i % x[i]) + 1;
    },
    ({ ints }) => [ints(70, 3), ints(70)],
  ],
  "a Math of its own": [
    "(x) => {\nconst Math = { abs: (v) => v + 1 };\nfor (let i = 0; i < x.length; i++) x[i] = Math.abs(x[i]);\n}",
    ({ ints }) => [ints(70)],
  ],
};
