// Integers, statistics and simulations. Each case is a function and its arguments.

/** Each power of two, with its neighbours. */
const EDGES = Array.from({ length: 33 }, (_, bit) => [2 ** bit - 1, 2 ** bit, 2 ** bit + 1]).flat();

export const numbers = {
  "products of words of every length, modulo a prime": [
    (signed, unsigned, out) => {
      for (let i = 0; i < out.length; i++) out[i] = (signed[i] * 1021 + unsigned[i] * 65537) % 1000003;
    },
    () => [
      Int32Array.from(EDGES, (edge, at) => (at % 2 ? -edge : edge)),
      Uint32Array.from(EDGES),
      new Int32Array(EDGES.length),
    ],
  ],
  "MurmurHash3's last mix": [
    (keys, hashes) => {
      for (let i = 0; i < keys.length; i++) {
        let h = keys[i];
        h = Math.imul(h ^ (h >>> 16), 0x85ebca6b);
        h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
        hashes[i] = (h ^ (h >>> 16)) >>> 0;
      }
    },
    ({ words }) => [words(70), words(70)],
  ],
  "a string's hash, times 31": [
    (codes, hashes, length) => {
      for (let i = 0; i < hashes.length; i++) {
        let hash = 0;
        for (let k = 0; k < length; k++) hash = (hash * 31 + codes[i * length + k]) | 0;
        hashes[i] = hash;
      }
    },
    ({ ints }) => [ints(240, 128), ints(20), 12],
  ],
  "a table for CRC-32": [
    (table) => {
      for (let n = 0; n < 256; n++) {
        let c = n;
        for (let k = 0; k < 8; k++) c = c & 1 ? 0xedb88320 ^ (c >>> 1) : c >>> 1;
        table[n] = c;
      }
    },
    ({ words }) => [words(256)],
  ],
  "a linear congruential generator": [
    (out, rounds) => {
      for (let i = 0; i < out.length; i++) {
        let state = i + 1;
        for (let k = 0; k < rounds; k++) state = (state * 1664525 + 1013904223) % 4294967296;
        out[i] = state / 4294967296;
      }
    },
    ({ floats }) => [floats(70), 5],
  ],
  "pi by Monte Carlo, with a generator that closes over its state": [
    (samples) => {
      let inside = 0;
      for (let i = 0; i < samples; i++) {
        let state = Math.imul(i + 1, 0x9e3779b1);
        const random = () => {
          state ^= state << 13;
          state ^= state >>> 17;
          state ^= state << 5;
          return (state >>> 0) / 2 ** 32;
        };
        const [x, y] = [random(), random()];
        if (x * x + y * y <= 1) inside++;
      }
      return (4 * inside) / samples;
    },
    () => [700],
  ],
  "Collatz steps": [
    (steps, first) => {
      for (let i = 0; i < steps.length; i++) {
        let count = 0;
        for (let n = first + i; n !== 1; count++) n = n % 2 === 0 ? n / 2 : 3 * n + 1;
        steps[i] = count;
      }
    },
    ({ ints }) => [ints(70), 77_000],
  ],
  "primes, by trial division": [
    (limit) => {
      function isPrime(n) {
        for (let d = 2; d * d <= n; d++) if (n % d === 0) return false;
        return n > 1;
      }
      let count = 0;
      for (let n = 0; n < limit; n++) if (isPrime(n)) count += 1;
      return count;
    },
    () => [1000],
  ],
  "a sieve": [
    (composite) => {
      for (let p = 2; p * p < composite.length; p++) for (let m = p * p; m < composite.length; m += p) composite[m] = 1;
    },
    () => [new Int32Array(300)],
  ],
  "greatest common divisors": [
    (a, b, out) => {
      for (let i = 0; i < out.length; i++) {
        let [x, y] = [a[i], b[i]];
        while (y) [x, y] = [y, x % y];
        out[i] = x;
      }
    },
    ({ words }) => [words(70), words(70), words(70)],
  ],
  "powers modulo a prime": [
    (bases, out, exponent, modulus) => {
      for (let i = 0; i < bases.length; i++) {
        let [result, base] = [1, bases[i] % modulus];
        for (let e = exponent; e > 0; e >>= 1) {
          if (e & 1) result = (result * base) % modulus;
          base = (base * base) % modulus;
        }
        out[i] = result;
      }
    },
    ({ ints }) => [ints(70, 1e9), ints(70), 65_537, 1_000_003],
  ],
  "binary searches": [
    (sorted, queries, places) => {
      for (let i = 0; i < queries.length; i++) {
        let [low, high] = [0, sorted.length];
        while (low < high) {
          const middle = (low + high) >>> 1;
          if (sorted[middle] < queries[i]) low = middle + 1;
          else high = middle;
        }
        places[i] = low;
      }
    },
    ({ floats, ints }) => [floats(50).sort(), floats(70), ints(70)],
  ],
  "one stage of an FFT": [
    (re, im, size) => {
      const half = size / 2;
      for (let start = 0; start < re.length; start += size)
        for (let k = 0; k < half; k++) {
          const angle = (-2 * Math.PI * k) / size;
          const [a, b] = [start + k, start + k + half];
          const tr = re[b] * Math.cos(angle) - im[b] * Math.sin(angle);
          const ti = re[b] * Math.sin(angle) + im[b] * Math.cos(angle);
          re[b] = re[a] - tr;
          im[b] = im[a] - ti;
          re[a] += tr;
          im[a] += ti;
        }
    },
    ({ floats }) => [floats(64), floats(64), 8],
  ],
  "a whole Walsh-Hadamard transform": [
    (x) => {
      for (let half = 1; half < x.length; half *= 2)
        for (let start = 0; start < x.length; start += 2 * half)
          for (let j = start; j < start + half; j++) [x[j], x[j + half]] = [x[j] + x[j + half], x[j] - x[j + half]];
    },
    ({ floats }) => [floats(64)],
  ],
  "a round of k-means": [
    (points, centres, labels, sums, counts) => {
      for (let i = 0; i < labels.length; i++) {
        let [best, least] = [-1, Number.POSITIVE_INFINITY];
        for (let c = 0; c < counts.length; c++) {
          const distance = (points[2 * i] - centres[2 * c]) ** 2 + (points[2 * i + 1] - centres[2 * c + 1]) ** 2;
          if (distance < least) [best, least] = [c, distance];
        }
        labels[i] = best;
      }
      for (let i = 0; i < labels.length; i++) {
        counts[labels[i]]++;
        sums[2 * labels[i]] += points[2 * i];
        sums[2 * labels[i] + 1] += points[2 * i + 1];
      }
    },
    ({ floats, ints }) => [floats(140), floats(8), ints(70), new Float32Array(8), new Int32Array(4)],
  ],
  "standard scores": [
    (x) => {
      const { sqrt } = Math;
      const { length } = x;
      let mean = 0;
      for (const value of x) mean += value;
      mean /= length;
      let squares = 0;
      for (const value of x) squares += (value - mean) * (value - mean);
      const deviation = sqrt(squares / (length - 1));
      if (deviation === 0) return 0;
      for (let i = 0; i < length; i++) x[i] = (x[i] - mean) / deviation;
      return deviation;
    },
    ({ floats }) => [floats(300, 0, 9)],
  ],
  "a histogram between the extremes": [
    (x, bins) => {
      let [least, most] = [x[0], x[0]];
      for (let i = 1; i < x.length; i++) {
        if (x[i] < least) least = x[i];
        if (x[i] > most) most = x[i];
      }
      bins.fill(0);
      for (let i = 0; i < x.length; i++) bins[Math.floor(((x[i] - least) * bins.length) / (most - least + 1))] += 1;
    },
    ({ ints }) => [ints(300, 5000), ints(16)],
  ],
  "a sum of integers past 2^32": [
    (x) => {
      let sum = 0;
      for (let i = 0; i < x.length; i++) sum += x[i];
      return sum;
    },
    ({ words }) => [words(300)],
  ],
  "whether any is negative": [
    (x) => {
      let found = false;
      for (let i = 0; i < x.length; i++) if (x[i] < 0) found = true;
      return found ? 1 : 0;
    },
    ({ floats }) => [floats(300, -0.02, 1)],
  ],
  "particles that bounce": [
    (position, velocity, dt) => {
      const GRAVITY = -9.81;
      for (let i = 0; i < position.length / 3; i++) {
        velocity[3 * i + 1] += GRAVITY * dt;
        for (let axis = 0; axis < 3; axis++) {
          const at = 3 * i + axis;
          position[at] += velocity[at] * dt;
          if (Math.abs(position[at]) > 1) {
            position[at] = Math.sign(position[at]);
            velocity[at] *= -0.8;
          }
        }
      }
    },
    ({ floats }) => [floats(210), floats(210, -9, 9), 1 / 60],
  ],
  "an activation that a number picks": [
    (x, kind) => {
      for (let i = 0; i < x.length; i++) {
        switch (kind) {
          case 0:
            x[i] = Math.max(0, x[i]);
            break;
          case 1:
            x[i] = 1 / (1 + Math.exp(-x[i]));
            break;
          default:
            x[i] = 0.5 * x[i] * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x[i] + 0.044715 * x[i] ** 3)));
        }
      }
    },
    ({ floats }) => [floats(70, -4, 4), 2],
  ],
  "constants that WGSL would refuse to fold": [
    (x, out) => {
      for (let i = 0; i < x.length; i++) {
        out[i] = ((2147483647 + 1) | 0) ^ (1 << 32) ^ (x[i] << 35) ^ ((-2147483648 / -1) | 0) ^ (-1 >>> 0);
        if (x[i] < 0) out[i] = (1 / 0) | (5 % 0) | Math.sqrt(-1) | (1e30 * 1e30);
      }
    },
    ({ ints }) => [ints(20), ints(20)],
  ],
};
