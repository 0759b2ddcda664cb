// The caller's own device, buffers and command encoders.
import { costs } from "../support/library.js";
import { assert, assertEqual, assertRefused, intercept, library, withDevice } from "./harness.js";
import { bufferOf } from "./mixtures.js";

const { STORAGE, UNIFORM, VERTEX, COPY_SRC, COPY_DST } = GPUBufferUsage;
const invalid = (wording, call, options) => assertRefused("invalid-argument", wording, call, options);
const throws = { throws: true };
const falling = (length) => Float32Array.from({ length }, (_, i) => length - i);

const SCALE = {
  wgsl: `@group(0) @binding(0) var<uniform> factor: f32;
    @group(0) @binding(1) var<storage> before: array<f32>;
    @group(0) @binding(2) var<storage, read_write> after: array<f32>;
    @compute @workgroup_size(1) fn main() { after[0] = before[0] * factor; }`,
  output: { name: "after" },
};

/** With default limits. It is frozen, as the library must change nothing of it. */
const gpuDevice = Object.freeze(await (await navigator.gpu.requestAdapter()).requestDevice());

/** Fails if the caller's error scope catches anything. */
async function borrowing(body) {
  gpuDevice.pushErrorScope("validation");
  const device = await library.openDevice({ gpuDevice });
  const own = (data, usage = STORAGE | COPY_SRC | COPY_DST) => bufferOf(gpuDevice, data, usage);
  /** Gives a function that submits what was recorded. */
  function record(calls) {
    const encoder = gpuDevice.createCommandEncoder();
    device.record(encoder, () => calls(encoder));
    const commands = encoder.finish();
    return () => gpuDevice.queue.submit([commands]);
  }
  await body({ device, own, record });
  device.destroy();
  const error = await gpuDevice.popErrorScope();
  assert(error === null, `the caller's scope caught ${error?.message}`);
}

async function isCollected(reference) {
  for (let tries = 0; tries < 100; tries++) {
    await new Promise((wake) => setTimeout(wake, 10));
    globalThis.gc?.();
    if (!reference.deref()) return true;
  }
  return false;
}

export const cases = {
  "destroy frees all that the library made, and nothing of the caller's": () =>
    borrowing(async ({ device, own, record }) => {
      const [buffer, live] = [own(falling(5001)), new Set()];
      function create(original, descriptor) {
        const made = original(descriptor);
        live.add(made);
        return made;
      }
      function destroy(original) {
        live.delete(this);
        original();
      }
      await intercept(GPUDevice.prototype, "createBuffer", create, () =>
        intercept(GPUBuffer.prototype, "destroy", destroy, async () => {
          const [keys, order] = [device.wrap(buffer, Float32Array), device.zeros(Uint32Array, 5001)];
          record(() => [order.write(new Uint32Array(5001)), device.scan(order, { out: order })])();
          await device.scan(keys, { out: keys });
          await device.finish();
          keys.destroy();
          device.destroy();
        }),
      );
      assertEqual([...live], [], "the live buffers");
      assert(device.gpuDevice === gpuDevice && !Object.hasOwn(navigator.gpu, "requestAdapter"), "an object changed");
      const again = await library.openDevice({ gpuDevice });
      assertEqual(await again.wrap(buffer, Float32Array, 2).read(), [5001, 10_001]);
    }),
  "recorded work runs in its place, whatever was freed meanwhile": () =>
    borrowing(async ({ device, own, record }) => {
      const [source, buffer] = [own(falling(501)), own(new Float32Array(501))];
      const [keys, first] = [device.wrap(buffer, Float32Array), device.zeros(Float32Array, 2)];
      const submit = record((encoder) => {
        const indices = device.upload(Uint32Array.of(1));
        encoder.copyBufferToBuffer(source, 0, buffer, 0, source.size);
        device.gather(keys, indices, { out: first.subarray(0, 1) });
        device.sort(keys, { out: keys });
        encoder.clearBuffer(buffer, 0, 4);
        indices.write(Uint32Array.of(3));
        device.gather(keys, indices, { out: first.subarray(1) });
        indices.destroy();
      });
      // Enough to evict every program, and every buffer of the pool.
      await Promise.all(Array.from({ length: 260 }, (_, i) => device.scan(new Uint32Array(i + 1))));
      assertEqual(await first.read(), [0, 0]);
      submit();
      assertEqual([...(await first.read()), ...(await keys.subarray(0, 2).read())], [500, 4, 0, 2]);
    }),
  "each recorded launch of a kernel keeps its own bindings": () =>
    borrowing(async ({ device, record }) => {
      const [kernel, out] = [(await device.kernel(SCALE)).setDispatch([1]), device.zeros(Float32Array, 6)];
      const launch = (at, bindings) => kernel.setBinding({ ...bindings, after: out.subarray(at, at + 1) }).execute();
      const long = (value) => new Float32Array(2 ** 18).fill(value);
      const first = record(() => [launch(0, { factor: 2, before: [1] }), launch(1, { factor: 3, before: [10] })]);
      const second = record(() => [launch(2, { before: long(100) }), launch(3, { factor: 4, before: long(1000) })]);
      record(() => launch(4, { factor: 5, before: long(7) }));
      await launch(4, { before: [8] });
      second();
      first();
      await launch(5, {});
      assertEqual(await out.read(), [2, 30, 300, 4000, 40, 40]);
    }),
  "a long binding is safe from recorded scratch, and from an encoder that is never submitted": () =>
    borrowing(async ({ device, record }) => {
      const wgsl = SCALE.wgsl.replace("after[0] = before[0]", "after[0] += before[0]");
      const [kernel, length] = [(await device.kernel({ ...SCALE, wgsl })).setDispatch([1]), 2 ** 18];
      const [view, indices] = [device.zeros(Float32Array, length + 1).subarray(1), device.zeros(Uint32Array, 1)];
      const submit = record(() => device.gather(view, indices));
      const long = (value) => new Float32Array(length).fill(value);
      kernel.setBinding({ factor: 2, before: long(3), after: long(10) });
      submit();
      record(() => kernel.execute());
      await kernel.execute();
      assertEqual((await kernel.getOutput()).subarray(0, 2), [16, 10]);
    }),
  "a frame allocates nothing, with new views and a new uniform each time": () =>
    borrowing(async ({ device, own }) => {
      const all = device.wrap(own(falling(10_001)), Float32Array);
      const [kernel, order] = [(await device.kernel(SCALE)).setDispatch([1]), device.zeros(Uint32Array, 164)];
      async function frames(count) {
        for (let frame = 0; frame < count; frame++) {
          const encoder = gpuDevice.createCommandEncoder();
          device.record(encoder, () => {
            kernel.setBinding({ factor: frame, before: all.subarray(1, 2), after: all.subarray(0, 1) }).execute();
            device.argsort(all.subarray(1 + frame, 101 + frame), { out: order.subarray(64) });
          });
          gpuDevice.queue.submit([encoder.finish()]);
        }
      }
      await frames(2);
      assertEqual(Object.values(await costs(() => frames(5))), [0, 0, 0, 5, 0], "the costs");
      assertEqual([...(await all.subarray(0, 1).read()), ...(await order.subarray(64, 65).read())], [40_000, 99]);
    }),
  "what cannot be recorded is refused, and the encoder goes on": () =>
    borrowing(async ({ device, record }) => {
      const keys = device.upload(falling(3));
      const plan = await device.plan(new library.TaskGraph("empty").snapshot());
      const calls = [() => keys.read(), () => device.sort(falling(3)), device.finish, device.tune, plan.execute];
      let refusals;
      record((encoder) => {
        refusals = calls.map((call) => invalid(/inside record/, call));
        try {
          device.record(encoder, () => assert(false, "the user's own"));
        } catch (error) {
          assertEqual([error.message], ["the user's own"]);
          device.sort(keys, { out: keys });
        }
      })();
      await Promise.all(refusals);
      assertEqual(await keys.read(), [1, 2, 3]);
      await invalid(/^encoder is of type Object; expected a GPUCommandEncoder/, () => device.record({}, Date), throws);
    }),
  "a missing usage is named, and no other is asked for": () =>
    borrowing(async ({ device, own }) => {
      const wrapped = (usage) => device.wrap(own(falling(1), usage), Float32Array);
      await invalid(/^keys is in a buffer without the usage STORAGE/, () => device.sort(wrapped(VERTEX | COPY_SRC)));
      await invalid(/usage COPY_SRC/, () => wrapped(STORAGE).read());
      await invalid(/usage COPY_DST/, () => wrapped(STORAGE).write(falling(1)), throws);
      const kernel = (await device.kernel(SCALE)).setDispatch([1]).setBinding({ before: [7], after: [0] });
      await invalid(/^factor .* usage UNIFORM/, () => kernel.setBinding("factor", wrapped(STORAGE)).execute());
      await kernel.setBinding("factor", wrapped(UNIFORM)).execute();
      assertEqual(await kernel.getOutput(), [7]);
      await invalid(/^length is 2; expected at most 1,/, () => device.wrap(own(falling(3)), Float64Array, 2), throws);
      await invalid(/^buffer is of type Float32Array/, () => device.wrap(falling(3), Float32Array), throws);
    }),
  async "arrays over one buffer are known to overlap"(device) {
    const array = device.upload(Uint32Array.of(3, 2, 1, 0));
    const [one, other] = [0, 0].map(() => device.wrap(array.gpuBuffer, Uint32Array));
    await invalid(/same memory/, () => device.sort(one.subarray(1), { out: array.subarray(0, 3) }));
    await device.sort(one.subarray(0, 2), { out: other.subarray(2) });
    one.destroy();
    await device.sort(other, { out: array });
    assertEqual(await array.read(), [2, 2, 3, 3]);
  },
  "a wrapped buffer is let go when its array is destroyed, or collected": () =>
    borrowing(async ({ device, own, record }) => {
      function use(isDestroyed) {
        const array = device.wrap(own(falling(8)), Float32Array);
        const reference = new WeakRef(array.gpuBuffer);
        record(() => device.sort(array, { out: array }))();
        if (isDestroyed) array.destroy();
        return [reference, isDestroyed && array];
      }
      const [[destroyed, array], [dropped]] = [use(true), use(false)];
      await device.finish();
      if (globalThis.gc) assertEqual([await isCollected(destroyed), await isCollected(dropped)], [true, true]);
      await assertRefused("destroyed", /destroyed/, () => array.read());
    }),
  "a recorded kernel that fails its self-check is reported by finish": () =>
    borrowing(async ({ device, record }) => {
      const data = device.upload(falling(8));
      const miscompile = (create, module) =>
        create({ ...module, code: module.code.replace("numbers.x + numbers.y", "numbers.x") });
      await intercept(GPUDevice.prototype, "createShaderModule", miscompile, () => record(() => device.scan(data))());
      await assertRefused("internal", /self-check/, () => device.finish());
    }),
  async "a device that will not do is refused by name, and one that its owner destroys is lost"() {
    const gpuDevice = await (await navigator.gpu.requestAdapter()).requestDevice();
    const open = (options) => () => library.openDevice({ gpuDevice, ...options });
    await invalid(/^gpuDevice is null/, open({ gpuDevice: null }));
    await invalid(/^options is of type GPUDevice/, () => library.openDevice(gpuDevice));
    await invalid(/^backend is "cpu"/, open({ backend: "cpu" }));
    await assertRefused("unsupported", /lacks the feature shader-f16/, open({ requiredFeatures: ["shader-f16"] }));
    await assertRefused("unsupported", /maxBindGroups is 4;.* 5/, open({ requiredLimits: { maxBindGroups: 5 } }));
    await withDevice({ backend: "cpu" }, (cpu) =>
      assertRefused("unsupported", /CPU/, () => cpu.record(gpuDevice.createCommandEncoder(), Date), throws),
    );
    const device = await open()();
    gpuDevice.destroy();
    await assertRefused("device-lost", /lost/, () => device.sort(falling(3)));
  },
  async "compatibility mode does with workgroups of 256"() {
    const request = async (requiredLimits) =>
      (await navigator.gpu.requestAdapter({ featureLevel: "compatibility" })).requestDevice({ requiredLimits });
    const plain = await request({});
    if (plain.limits.maxComputeInvocationsPerWorkgroup < 256) {
      await assertRefused("unsupported", /PerWorkgroup is 128; request/, () =>
        library.openDevice({ gpuDevice: plain }),
      );
    }
    const gpuDevice = await request({ maxComputeInvocationsPerWorkgroup: 256, maxComputeWorkgroupSizeX: 256 });
    await withDevice({ gpuDevice }, async (device) => {
      assertEqual((await device.sort(falling(9), { algorithm: "radix" })).reverse(), falling(9));
    });
    for (const each of [plain, gpuDevice]) each.destroy();
  },
  async "subgroups and shader-f16 can be asked for, and a kernel can use them"() {
    const { features } = await navigator.gpu.requestAdapter();
    for (const [feature, directive, six] of [
      ["subgroups", "subgroups", "subgroupAdd(6.0)"],
      ["shader-f16", "f16", "f32(2.0h * 3.0h)"],
    ]) {
      const run = () =>
        withDevice({ requiredFeatures: [feature] }, async (device) => {
          const wgsl = `enable ${directive}; ${SCALE.wgsl.replace("factor; }", `factor * ${six}; }`)}`;
          const kernel = (await device.kernel({ ...SCALE, wgsl })).setDispatch([1]);
          await kernel.setBinding({ factor: 2, before: [1], after: [0] }).execute();
          assertEqual(await kernel.getOutput(), [12], feature);
        });
      await (features.has(feature) ? run() : assertRefused("unsupported", /gave no device/, run));
    }
  },
};
