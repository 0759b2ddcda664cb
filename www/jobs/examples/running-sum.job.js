function runningSum(x) {
  for (let i = 1; i < x.length; i++) x[i] += x[i - 1];
}

export default {
  name: "Running sum",
  run: runningSum,
  inputs: (n, random) => [new Float32Array(n).map(random)],
  sizes: [1024, 2 ** 24],
  unit: "elements",
};
