// What plain loops cost on a GPU, and how their faults arrive.
import { costs } from "../support/library.js";
import { assert, assertEqual, assertRefused, callsOf, intercept, library, withDevice } from "./harness.js";
import { countTo, fill, lookUp, ramp, saxpy, smooth, total } from "./loop-samples.js";
import { bufferOf } from "./mixtures.js";

const OUT_OF_RANGE = /^(?=.*line 2)(?=.*\bvalues\b)(?=.*\b77\b)/s;

/** The calls of `lookUp` on DeviceArrays, one of which reads past the end. */
async function lookUps(device) {
  const loop = await device.parallel(lookUp);
  const [values, out] = [device.upload(ramp(5)), device.zeros(Float32Array, 2)];
  const [within, past] = [3, 77].map((last) => device.upload(Int32Array.of(1, last)));
  return { out, good: (to = out) => loop(values, within, to), bad: () => loop(values, past, out) };
}

/** How often `body` asks the compiler. */
async function questions(body) {
  const texts = await callsOf(TextEncoder.prototype, "encode", body);
  return texts.filter((text) => text?.includes('"ask"')).length;
}

/** The bytes that `body` sends and fetches, in pieces of 1,000 or more. */
async function traffic(body) {
  const bytes = [0, 0];
  const note =
    (way, size) =>
    (original, ...given) => {
      if (size(...given) >= 1000) bytes[way] += size(...given);
      return original(...given);
    };
  const [sent, fetched] = [note(0, (_buffer, _at, data) => data.byteLength), note(1, (_mode, _at, size) => size)];
  await intercept(GPUQueue.prototype, "writeBuffer", sent, () =>
    intercept(GPUBuffer.prototype, "mapAsync", fetched, body),
  );
  return bytes;
}

export const cases = {
  async "new sizes and numbers compile nothing, and a repeated call only encodes"(device) {
    const loop = await device.parallel(saxpy);
    const [x, y] = [device.upload(ramp(300)), device.zeros(Float32Array, 300)];
    await loop(0.5, x, y);
    const { pipelines } = await costs(async () => {
      for (let call = 1; call < 100; call++) loop(call + 0.5, x, y);
      await loop(0.5, ramp(301), ramp(301));
      await (await device.parallel(`${saxpy}`))(0.5, ramp(302), ramp(302));
    });
    assertEqual([pipelines], [0], "pipelines");
    assertEqual(
      await y.read(),
      ramp(300).map((value) => 5000 * value),
    );
    const { buffers, bindGroups } = await costs(() => loop(99.5, x, y));
    const [recent, forgotten] = [await questions(() => loop(99.5, x, y)), await questions(() => loop(1.5, x, y))];
    assertEqual([buffers, bindGroups, recent, forgotten], [0, 0, 0, 1]);
  },

  async "a total takes each turn once, where threads have a batch of turns and some more"(device) {
    const loop = await device.parallel(
      "(x, n) => { let t = 0; for (let i = 0; i < n; i++) t = (t + x[i]) | 0; return t; }",
    );
    const words = new Uint32Array(2_700_000).map((_, i) => Math.imul(i + 1, 0x9e3779b1));
    const resident = device.upload(words);
    for (const n of [230_000, 3 * 2 ** 19 + 1, words.length]) {
      assertEqual([await loop(resident, n)], [words.subarray(0, n).reduce((t, word) => (t + word) | 0, 0)], `of ${n}`);
    }
  },

  async "only what is read goes up, and only what is written comes back"(device) {
    const [add, set] = [await device.parallel(saxpy), await device.parallel(fill)];
    assertEqual(await traffic(() => add(2, ramp(3000), ramp(3000))), [24_000, 12_000]);
    assertEqual(await traffic(() => set(2, ramp(3000))), [0, 12_000]);
    const resident = device.upload(ramp(3000));
    assertEqual(await traffic(() => add(2, resident, resident)), [0, 0]);
  },

  "long work is cut, and a loop that ends early does not make others run longer": () =>
    withDevice({}, async (device) => {
      const loop = await device.parallel(countTo);
      const [until, out] = [new Int32Array(20_000).fill(3), new Int32Array(20_000)];
      const dispatches = async (call) =>
        (await callsOf(GPUComputePassEncoder.prototype, "dispatchWorkgroups", call)).length;
      const pieces = await dispatches(() => loop(until, 1_000_000, out));
      assert(pieces > 1, `${pieces} dispatches`);
      for (let call = 1; call < 3; call++) await loop(until, 1_000_000, out);
      assertEqual(
        out,
        Int32Array.from(out, (_, i) => 3 * (3 + i)),
      );
      const other = await device.parallel(`${countTo}`.replace("k + i", "k - i"));
      assertEqual([await dispatches(() => other(until, 1_000_000, out))], [pieces], "the other loop's dispatches");
    }),

  async "a fault leaves typed arrays as they were, and is reported once"(device) {
    const loop = await device.parallel(lookUp);
    const [at, out] = [new Int32Array(600_000), new Float32Array(600_000).fill(7)];
    at[599_999] = 77;
    await assertRefused("invalid-argument", OUT_OF_RANGE, () => loop(ramp(5), at, out));
    assert(
      out.every((value) => value === 7),
      "out was written",
    );
    await assertRefused("invalid-argument", OUT_OF_RANGE, () => loop(ramp(5), at, device.upload(out)));
    await device.finish();
    await loop(ramp(78), at, out);
    assertEqual(out.subarray(-2), [0, 77]);
  },

  async "a fault spoils the DeviceArrays that come from it, until they are overwritten"(device) {
    const { out, good, bad } = await lookUps(device);
    const apart = device.zeros(Float32Array, 2);
    await bad();
    good(apart);
    const sorted = await device.sort(out);
    await assertRefused("invalid-argument", OUT_OF_RANGE, () => sorted.read());
    await assertRefused("invalid-argument", OUT_OF_RANGE, () => out.read());
    assertEqual(await apart.read(), [1, 3]);
    good();
    assertEqual(await out.read(), [1, 3]);
  },

  async "no later call or pause hides a fault from finish"(device) {
    const { good, bad } = await lookUps(device);
    const pause = () => new Promise((resolve) => setTimeout(resolve, 120));
    for (const afterwards of [
      good,
      () => Array.from({ length: 1100 }, () => good()),
      () => pause().then(() => good()),
    ]) {
      bad();
      await afterwards();
      await assertRefused("invalid-argument", OUT_OF_RANGE, () => device.finish());
      await device.finish();
    }
  },

  async "a graph's fault names its task, and writes nothing"(device) {
    const [values, at, out, other] = [ramp(5), Int32Array.of(1, 77), ramp(2), ramp(2)];
    const graph = new library.TaskGraph("fault")
      .transferToDevice("every", values, at)
      .task("fill", fill, 9, other)
      .task("look", lookUp, values, at, out)
      .transferToHost("every", other, out);
    const plan = await device.plan(graph.snapshot());
    await assertRefused("invalid-argument", /^in task "look", line 2.*77/s, () => plan.execute());
    assertEqual([...out, ...other], [0, 1, 0, 1]);
    at[1] = 4;
    await plan.execute();
    assertEqual([...out, ...other], [1, 4, 9, 9]);
  },

  async "on the caller's device, a loop takes buffers that cannot be copied, also inside record"() {
    const gpuDevice = await (await navigator.gpu.requestAdapter()).requestDevice();
    gpuDevice.pushErrorScope("validation");
    await withDevice({ gpuDevice }, async (device) => {
      const [loop, sum] = [await device.parallel(smooth), await device.parallel(total)];
      const expected = Int32Array.from(ramp(301));
      const own = device.wrap(bufferOf(gpuDevice, expected, GPUBufferUsage.STORAGE), Int32Array);
      const encoder = gpuDevice.createCommandEncoder();
      const refused = device.record(encoder, () => {
        loop(own.subarray(5), 2);
        return sum(own);
      });
      await assertRefused("invalid-argument", /a loop that returns a number/, () => refused);
      loop(own, 3);
      gpuDevice.queue.submit([encoder.finish()]);
      smooth(expected, 3);
      smooth(expected.subarray(5), 2);
      assertEqual(await (await device.gather(own, device.upload(Uint32Array.from(ramp(301))))).read(), expected);
    });
    const error = await gpuDevice.popErrorScope();
    gpuDevice.destroy();
    assert(error === null, `the caller's scope caught ${error?.message}`);
  },

  "the end of the device fails the calls that wait, and those whose faults were not yet heard": () =>
    withDevice({}, async (device) => {
      const [{ out, bad }, sum] = [await lookUps(device), await device.parallel(total)];
      bad();
      const waiting = [sum(ramp(9)), out.read(), device.finish()];
      device.destroy();
      await Promise.all(waiting.map((call) => assertRefused("destroyed", /the device/, () => call)));
    }),

  "a recorded loop runs with its encoder, and its fault comes after that": () =>
    withDevice({}, async (device) => {
      const { out, good, bad } = await lookUps(device);
      const recorded = (calls) => {
        const encoder = device.gpuDevice.createCommandEncoder();
        device.record(encoder, calls);
        return () => device.gpuDevice.queue.submit([encoder.finish()]);
      };
      const submitGood = recorded(() => good());
      assertEqual(await out.read(), [0, 0]);
      submitGood();
      assertEqual(await out.read(), [1, 3]);
      const { buffers, bindGroups } = await costs(() => recorded(() => good())());
      assertEqual([buffers, bindGroups], [0, 0], "a second frame's allocations");

      const submitBad = recorded(bad);
      await device.finish();
      submitBad();
      await assertRefused("invalid-argument", OUT_OF_RANGE, () => out.read());
      recorded(() => good())();
      assertEqual(await out.read(), [1, 3]);

      let refused;
      recorded(() => {
        refused = good(ramp(2));
      });
      await assertRefused("invalid-argument", /inside record/, () => refused);
    }),
};
