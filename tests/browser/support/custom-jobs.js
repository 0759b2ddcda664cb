// Custom jobs for a page to import. Each of `SHARED` makes the all-cores contender join its workers' parts in another way.
const floats = (n, random) => new Float32Array(n).map(random);

export const saxpy = {
  name: "saxpy",
  run(a, x, y) {
    for (let i = 0; i < x.length; i++) y[i] += a * x[i];
  },
  inputs: (n, random) => [2, floats(n, random), floats(n, random)],
};

export const SHARED = [
  {
    name: "steps that read their neighbours' results",
    run(a, b, n) {
      for (let i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i + 1]) / 2;
      b[0] = b[n - 2];
      for (let i = n - 2; i > 0; i--) a[i] = b[i - 1] - b[i + 1];
    },
    inputs: (n, random) => [floats(n, random), floats(n, random), n],
  },
  {
    name: "reductions, one of which the next loop needs",
    run(x, bins, out) {
      let most = 0;
      for (let i = 0; i < x.length; i++) most = Math.max(most, x[i]);
      let count = 3;
      for (let i = 0; i < x.length; i++) {
        bins[x[i] & 7]++;
        if (x[i] > 500) count++;
        if (x[i] & 1) out[i] = most - x[i];
      }
      return count;
    },
    inputs: (n, random) => [
      new Int32Array(n).map(() => 1000 * random()),
      new Uint32Array(8).fill(5),
      new Int32Array(n).fill(-1),
    ],
  },
  {
    name: "one array twice, and fewer iterations than workers",
    run(from, to) {
      for (let i = 0; i < 2; i++) to[i] = 2 * from[i];
      for (let i = 0; i < from.length; i++) to[i] = from[i] + 1;
    },
    inputs(n, random) {
      const both = floats(n, random);
      return [both, both];
    },
  },
];
