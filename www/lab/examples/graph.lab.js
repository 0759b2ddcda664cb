export default async function ({ device, TaskGraph, log, showProfiles }) {
  const n = 512;
  const square = (cell) => ({
    rows: n,
    cols: n,
    data: Float32Array.from({ length: n * n }, (_, i) => cell(i)),
  });
  const a = square((i) => (i % 7) * 0.5);
  const b = square((i) => (i % 5) * 0.25);
  const c = square(() => 0);

  const graph = new TaskGraph("product")
    .transferToDevice("first", a.data, b.data)
    .task("multiply", { op: "matmul", a, b, out: c })
    .transferToHost("every", c.data);
  const plan = await device.plan(graph.snapshot());

  const profiles = [];
  for (let run = 0; run < 5; run++) profiles.push(await plan.execute());
  plan.destroy();

  showProfiles(profiles);
  log(`c[0] = ${c.data[0]}`);
  return { first: c.data[0], profiles };
}
