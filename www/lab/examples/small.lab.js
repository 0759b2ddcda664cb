export default async function ({ device, TaskGraph, log }) {
  const [n, rounds] = [32, 150];
  const square = (cell) => ({
    rows: n,
    cols: n,
    data: Float32Array.from({ length: n * n }, cell),
  });
  const input = square(Math.random);
  const weights = square(() => Math.random() / 16);
  const [planned, separate] = [square(() => 0), square(() => 0)];
  const between = square(() => 0);

  // Five times over: multiply, and then sort the result.
  const graph = new TaskGraph("ten").transferToDevice("every", input.data, weights.data);
  for (let step = 0; step < 5; step++) {
    const a = step ? planned : input;
    graph.task(`product ${step}`, { op: "matmul", a, b: weights, out: between });
    graph.task(`sort ${step}`, { op: "sort", keys: between.data, out: planned.data });
  }
  const plan = await device.plan(graph.transferToHost("every", planned.data).snapshot());

  async function calls() {
    for (let step = 0; step < 5; step++) {
      await device.matmul(step ? separate : input, weights, { out: between });
      await device.sort(between.data, { out: separate.data });
    }
  }
  // Ten runs a sample, as the clock may be coarse. The median leaves out the first, which compiles.
  async function medianMs(run) {
    const samples = [];
    while (samples.length < rounds / 10) {
      const start = performance.now();
      for (let again = 0; again < 10; again++) await run();
      samples.push((performance.now() - start) / 10);
    }
    return samples.sort((a, b) => a - b)[samples.length >> 1];
  }

  const planMs = await medianMs(() => plan.execute());
  const callsMs = await medianMs(calls);
  const agree = planned.data.every((cell, i) => cell > 0 && cell === separate.data[i]);
  log(`Ten separate calls: ${callsMs.toFixed(2)} ms. One plan: ${planMs.toFixed(2)} ms.`);
  log(`The plan is ${(callsMs / planMs).toFixed(1)}× as fast. The results ${agree ? "agree" : "DIFFER"}.`);
  return { callsMs, planMs, ratio: callsMs / planMs, agree };
}
