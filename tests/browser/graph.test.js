import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useBrowser } from "./support/browser.js";
import { inPage } from "./support/in-page.js";

for (const kind of ["chromium", "chromium-without-webgpu", "firefox"]) {
  describe(kind, () => {
    const session = useBrowser(kind);
    const isGpu = kind !== "chromium-without-webgpu";

    test("products of several shapes leave the padding of their array, and a snapshot copies instances", async (t) => {
      const out = await inPage(session, t, async ({ device, lib }) => {
        class Column {
          cols = 1;
          data = Float32Array.of(1, 2);
          get rows() {
            return 2;
          }
        }
        const [a, row, data] = [new Column(), Float32Array.of(3, 4), new Float32Array(8).fill(-1)];
        const graph = new lib.TaskGraph("shapes").transferToDevice("first", a.data, row).transferToHost("every", data);
        for (const cols of [2, 1]) {
          graph.task(`${cols}`, {
            op: "matmul",
            a,
            b: { rows: 1, cols, data: row },
            alpha: cols,
            out: { rows: 2, cols, stride: 4, data },
          });
        }
        const snapshot = graph.snapshot();
        a.cols = 9;
        await (await device.plan(snapshot)).execute();
        return [...data];
      });
      assert.deepEqual(out, [3, 8, -1, -1, 6, 16, -1, -1]);
    });

    test("a plan copies what its modes say, and no more", async (t) => {
      const seen = await inPage(session, t, async ({ device, lib, failure }) => {
        const [a, b, c, out] = [2, 3, 100, 0].map((value) => ({ rows: 1, cols: 1, data: new Float32Array([value]) }));
        const task = { op: "matmul", a, b, c, beta: 1, out };
        const copy = new Float32Array(1);
        const graph = new lib.TaskGraph("modes")
          .transferToDevice("first", a.data)
          .transferToDevice("every", b.data)
          .transferToDevice("demand", c.data)
          .task("product", task)
          .task("copy", { op: "sort", keys: out.data, out: copy })
          .transferToHost("every", out.data)
          .transferToHost("demand", copy);
        const snapshot = graph.snapshot();
        task.beta = 5;
        graph.task("later", { op: "unknown" });
        const plan = await device.plan(snapshot);
        const early = [await failure(() => plan.execute()), await failure(() => plan.download(copy))];
        plan.upload(c.data);
        const first = await plan.execute();
        for (const matrix of [a, b, c]) matrix.data[0] *= 10;
        const second = await plan.execute();
        const values = [out.data[0], copy[0]];
        await plan.download(copy);
        plan.destroy();
        return { early, first, second, values: [...values, copy[0]], late: await failure(() => plan.execute()) };
      });
      assert.match(seen.early[0], /^invalid-argument: c of task "product" is not on the device yet/);
      assert.match(seen.early[1], /^invalid-argument: out of task "copy" is not on the device yet/);
      assert.deepEqual(seen.values, [160, 0, 160]);
      assert.deepEqual([seen.first.bytesIn, seen.second.bytesIn, seen.second.bytesOut], [8, 4, 4]);
      assert.deepEqual([seen.first.compileMs > 0, seen.second.compileMs], [isGpu, 0]);
      assert.deepEqual(
        seen.second.tasks.map(({ name }) => name),
        ["product", "copy"],
      );
      const { kernelMs, tasks } = seen.second;
      if (kind !== "firefox") assert.equal(kernelMs, tasks[0].kernelMs + tasks[1].kernelMs);
      assert.equal(seen.late, "destroyed: the plan was destroyed");
    });

    test("a graph that cannot run is refused when it is planned", async (t) => {
      const messages = await inPage(session, t, async ({ device, lib, failure }) => {
        const [keys, out, longer] = [4, 4, 5].map((length) => new Float32Array(length));
        const sent = () => new lib.TaskGraph("bad").transferToDevice("first", keys);
        const matrix = (data, rows = 2) => ({ rows, cols: 2, data });
        const graphs = [
          new lib.TaskGraph("bad").task("t", { op: "sort", keys, out }),
          sent().transferToHost("every", out),
          sent().task("t", { op: "sort", keys, out, descend: true }),
          sent().task("t", { op: "matmul", a: matrix(keys), b: matrix(keys, 1), out: matrix(out) }),
          sent().task("t", { op: "matmul", a: matrix(keys), b: matrix(keys), out: matrix(keys) }),
          sent().task("t", { op: "sort", keys, out: new Uint32Array(4) }),
          sent()
            .transferToDevice("first", longer.subarray(1))
            .task("t", { op: "sort", keys, out: longer.subarray(0, 4) }),
          sent().transferToDevice("always", out),
          sent().transferToDevice("every", device.upload(keys)),
        ];
        const snapshots = [...graphs.map((graph) => graph.snapshot()), sent()];
        return Promise.all(snapshots.map((snapshot) => failure(() => device.plan(snapshot))));
      });
      const expected = [
        /in task "t", keys is an array that nothing transferred or wrote/,
        /array 0 of the transfers to the host is an array that nothing transferred or wrote/,
        /in task "t", .*"descend"/,
        /in task "t", b.rows is 1; expected 2/,
        /in task "t", out is the same array as a/,
        /in task "t", out is of type Uint32Array; expected Float32Array/,
        /out of task "t" is in the same memory as array 1/,
        /when is "always"; expected one of first, every, demand/,
        /arrays\[0\] is of type DeviceArray/,
        /snapshot is of type/,
      ];
      for (const [index, { source }] of expected.entries())
        assert.match(messages[index], RegExp(`^invalid-argument: ${source}`));
    });

    test("the padding of a product's rows stays as it was", async (t) => {
      const data = await inPage(session, t, async ({ device, lib }) => {
        const a = { rows: 2, cols: 2, data: new Float32Array([1, 2, 3, 4]) };
        const out = { rows: 2, cols: 2, stride: 3, data: new Float32Array(6).fill(-1) };
        const graph = new lib.TaskGraph("padded")
          .transferToDevice("first", a.data)
          .task("t", { op: "matmul", a, b: a, out });
        await (await device.plan(graph.transferToHost("every", out.data).snapshot())).execute();
        return [...out.data];
      });
      assert.deepEqual(data, [7, 10, -1, 15, 22, -1]);
    });

    if (!isGpu) return;

    test("a repeated execution of short tasks is one submission, and compiles and allocates nothing", async (t) => {
      const seen = await inPage(session, t, async ({ device, lib, shaders, costs, failure }) => {
        const arrays = Array.from({ length: 6 }, () => new Float32Array([1, 3, 2]));
        const bundle = { wgsl: shaders.wgsl, output: { name: "after" } };
        const graph = new lib.TaskGraph("ten").transferToDevice("every", arrays[0]);
        for (const [index, after] of arrays.slice(1).entries()) {
          graph.task(`scale ${index}`, {
            op: "kernel",
            bundle,
            dispatch: [1],
            bindings: { factor: -2, before: arrays[index], after },
          });
          graph.task(`sort ${index}`, { op: "sort", keys: after, out: after }).transferToHost("every", after);
        }
        const plan = await device.plan(graph.snapshot());
        await plan.execute();
        const repeated = await costs(() => plan.execute());
        const { freed } = await costs(() => plan.destroy());
        const doomed = await device.plan(graph.snapshot());
        device.gpuDevice.destroy();
        return { repeated, freed, lost: await failure(() => doomed.execute()), last: [...arrays[5]] };
      });
      assert.deepEqual(seen.repeated, { pipelines: 0, buffers: 0, bindGroups: 0, submissions: 1, freed: 0 });
      assert.equal(seen.freed, 6 + 5, "the arrays and the uniforms");
      assert.match(seen.lost, /^device-lost/);
      assert.deepEqual(seen.last, [-96, -64, -32]);
    });
  });
}
