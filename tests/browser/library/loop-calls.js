// What plain loops do on either backend, whatever the function is.
import { assert, assertEqual, assertRefused, library, withDevice } from "./harness.js";
import { fill, ramp, saxpy, smooth, total } from "./loop-samples.js";

export const cases = {
  async "typed arrays are written in place, at any length"(device) {
    const loop = await device.parallel(saxpy);
    for (const length of [0, 1, 257, 70_001]) {
      const [x, y] = [ramp(length), ramp(length).reverse()];
      const expected = y.slice();
      saxpy(2, x, expected);
      assert((await loop(2, x, y)) === undefined, "a number was returned");
      assertEqual(y, expected);
      assertEqual(x, ramp(length));
    }
  },

  async "a source string does as its function does"(device) {
    const method = {
      twice(y) {
        for (let i = 0; i < y.length; i++) y[i] = 2;
      },
    }.twice;
    for (const source of [
      method,
      `${method}`,
      "\uFEFF(y) => {\r\n for (let i = 0; i < y.length; i++) y[i] = 2;\r\n}; // twos",
      `export default function ${method}`,
      "y => (() => { for (let i = 0; i < 3; i++) y[i] = 2; })() /* \uD800 */",
      "export const f = (y, two = 2) => { for (let i = 0; i < 3; i++) y[i] = two; };",
      `"use strict"; const f = function ${method};`,
    ]) {
      const y = new Float32Array(3);
      await (await device.parallel(source))(y);
      assertEqual(y, [2, 2, 2]);
    }
  },

  async "the promise gives the number that the function returns"(device) {
    const loop = await device.parallel(total);
    const sums = await Promise.all([loop(ramp(100)), loop(device.upload(ramp(10))), loop(ramp(0))]);
    assertEqual(sums, [4950, 45, 0]);
  },

  async "calls keep their order among other calls, unawaited"(device) {
    const [add, set] = [await device.parallel(saxpy), await device.parallel(fill)];
    const [x, y] = [device.upload(ramp(4)), device.zeros(Float32Array, 4)];
    set(10, y);
    add(-1, x, y);
    const before = y.read();
    device.sort(y, { out: y });
    device.batch(() => {
      for (let call = 0; call < 100; call++) add(1, x, y);
    });
    x.write(new Float32Array(4).fill(1));
    add(1, x, y);
    assertEqual(await y.read(), [8, 109, 210, 311]);
    assertEqual(await before, [10, 9, 8, 7]);
  },

  async "typed arrays are read before the call returns, and written by finish"(device) {
    const [x, y] = [ramp(3), ramp(3)];
    (await device.parallel(saxpy))(2, x, y);
    x.fill(9);
    await device.finish();
    assertEqual(y, [0, 3, 6]);
  },

  async "typed arrays and DeviceArrays may be mixed"(device) {
    const loop = await device.parallel(saxpy);
    const [resident, onHost] = [device.upload(ramp(3)), ramp(3)];
    await loop(1, onHost, resident);
    await loop(10, resident, onHost);
    assertEqual(onHost, [0, 21, 42]);
  },

  async "one array twice, and views of one array"(device) {
    const loop = await device.parallel(saxpy);
    const calls = [
      (all) => [2, all, all],
      (all) => [3, all.subarray(1, 9), all.subarray(1, 9)],
      (all) => [1, all.subarray(3, 23), all.subarray(70, 90)],
      (all) => [1, all.subarray(64, 100), all.subarray(0, 36)],
      (all) => [1, all.subarray(100), all.subarray(100)],
    ];
    const [expected, onHost, resident] = [ramp(100), ramp(100), device.upload(ramp(100))];
    for (const call of calls) {
      saxpy(...call(expected));
      await loop(...call(onHost));
      await loop(...call(resident));
      assertEqual(onHost, expected, `${call}`);
      assertEqual(await resident.read(), expected, `${call}`);
    }
  },

  async "many launches and many arrays, on views at odd places"(device) {
    const sum = (a, b, c, d, e, f, g, h, p, q, out) => {
      for (let i = 0; i < out.length; i++) out[i] = a[i] ^ b[i] ^ c[i] ^ d[i] ^ e[i] ^ f[i] ^ g[i] ^ h[i] ^ p[i] ^ q[i];
    };
    const calls = [
      [smooth, (all) => [all.subarray(3, 700), 50]],
      [sum, (all) => Array.from({ length: 11 }, (_, at) => all.subarray(65 * at, 65 * at + 60))],
    ];
    const expected = Int32Array.from(ramp(800), (i) => i * i);
    const [onHost, resident] = [expected.slice(), device.upload(expected)];
    for (const [run, over] of calls) {
      const loop = await device.parallel(run);
      run(...over(expected));
      await Promise.all([loop(...over(onHost)), loop(...over(resident))]);
      assertEqual(onHost, expected, run.name);
      assertEqual(await resident.read(), expected, run.name);
    }
  },

  async "views that overlap give the function's result or are refused"(device) {
    const loop = await device.parallel(saxpy);
    const call = (all) => [1, all.subarray(0, 999), all.subarray(1)];
    const [expected, onHost, resident] = [ramp(1000), ramp(1000), device.upload(ramp(1000))];
    for (const all of [onHost, resident]) {
      if (device.info.backend === "cpu") await loop(...call(all));
      else await assertRefused("compile", /\bx\b.*\by\b|\by\b.*\bx\b/s, () => loop(...call(all)));
    }
    if (device.info.backend === "cpu") saxpy(...call(expected));
    assertEqual(onHost, expected);
    assertEqual(await resident.read(), expected);
  },

  async "a wrong argument is named by its parameter"(device) {
    const loop = await device.parallel(saxpy);
    const [gone, detached] = [device.upload(ramp(2)), ramp(2)];
    gone.destroy();
    detached.buffer.transfer();
    await assertRefused("invalid-argument", /^a is "2"; expected a number/, () => loop("2", ramp(2), ramp(2)));
    await assertRefused("invalid-argument", /^x is of type Array/, () => loop(2, [0, 1], ramp(2)));
    await assertRefused("invalid-argument", /^y is of type Uint8Array/, () => loop(2, ramp(2), new Uint8Array(2)));
    await assertRefused("invalid-argument", /^y is .*Float64Array.*32-bit/, () =>
      loop(2, ramp(2), new Float64Array(2)),
    );
    await assertRefused("invalid-argument", /^x is detached/, () => loop(2, detached, ramp(2)));
    await assertRefused("destroyed", /^x was/, () => loop.explain(2, gone, ramp(2)));
    const padded = await device.parallel(
      "(y, n) => { const t = new Int32Array(n); for (let i = 0; i < 2; i++) y[i] = t[i]; }",
    );
    const refusal =
      device.info.backend === "cpu"
        ? ["invalid-argument", /^the function threw RangeError/]
        : ["too-large", /line 1.*1000000000000/];
    await assertRefused(...refusal, () => padded(ramp(2), 1e12));
    await assertRefused("too-large", /257.*256/, () => loop(...new Array(257).fill(1)));
    await assertRefused("invalid-argument", /^source is 5; expected a function/, () => device.parallel(5));
    await assertRefused("compile", /line 1.*document/, () => device.parallel("(y) => { y[0] = document.all; }"));
    await withDevice({ backend: "cpu" }, (other) =>
      assertRefused("invalid-argument", /^y is .*another device/, () => loop(2, ramp(2), other.upload(ramp(2)))),
    );
  },

  async "explain runs nothing"(device) {
    const y = ramp(3);
    const { wgsl, loops } = await (await device.parallel(saxpy)).explain(2, ramp(3), y);
    assert(/@compute/.test(wgsl[0]), `the shader is ${wgsl[0]}`);
    assertEqual(
      loops.flatMap(({ line, parallel }) => [line, parallel]),
      [2, true],
    );
    assertEqual(y, ramp(3));
  },

  async "destroy ends a loop, but not its pending call or its twin"(device) {
    const [loop, twin] = [await device.parallel(total), await device.parallel(total)];
    const pending = loop(ramp(5));
    loop.destroy();
    loop.destroy();
    await assertRefused("destroyed", /the loop/, () => loop(ramp(5)));
    assertEqual([await pending, await twin(ramp(5))], [10, 10]);
    const orphan = await withDevice({ backend: device.info.backend }, (other) => other.parallel(total));
    await assertRefused("destroyed", /the device/, () => orphan(ramp(5)));
  },

  async "loops are a graph's tasks, among others and on views"(device) {
    const [x, y] = [ramp(4), new Float32Array(8)];
    const graph = new library.TaskGraph("loops")
      .transferToDevice("every", x)
      .task("fill", fill, 1, y)
      .task("add", saxpy, -2, x, y.subarray(1, 5))
      .task("double", saxpy, 1, y, y)
      .task("sort", { op: "sort", keys: y, out: y })
      .transferToHost("every", y);
    const plan = await device.plan(graph.snapshot());
    await plan.execute();
    assertEqual(y, [-10, -6, -2, 2, 2, 2, 2, 2]);
    x.fill(-1);
    const { compileMs, bytesIn, bytesOut, tasks } = await plan.execute();
    assertEqual(y, [2, 2, 2, 2, 6, 6, 6, 6]);
    assertEqual([compileMs, bytesIn, bytesOut, tasks.length], [0, 16, 32, 4]);
  },

  async "a graph names the task whose loop it refuses"(device) {
    const plan = (...task) => device.plan(new library.TaskGraph("bad").task("t0", ...task).snapshot());
    await assertRefused("invalid-argument", /^in task "t0", x is .*nothing transferred/, () => plan(total, ramp(2)));
    await assertRefused("invalid-argument", /^in task "t0", y is .*DeviceArray/, () =>
      plan(fill, 1, device.upload(ramp(2))),
    );
    await assertRefused("compile", /^in task "t0", line 1/, () => plan((y) => y.sort(document), ramp(2)));
  },
};
