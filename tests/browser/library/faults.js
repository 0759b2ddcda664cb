// Faults of the GPU and its driver, injected at the WebGPU API.
import { assert, assertEqual, assertRefused, callsOf, intercept, library, withDevice } from "./harness.js";

const three = () => Float32Array.of(3, 1, 2);
const FAST = { version: 1, adapter: "", sort: "arrival-14", matmul: "64x64x16-4x8", units: 8 };

async function assertWorks(device) {
  assertEqual(await device.sort(three()), [1, 2, 3]);
  await device.finish();
}

/** Applies `edit` to every shader that is compiled meanwhile. */
const editingShaders = (edit, body) =>
  intercept(
    GPUDevice.prototype,
    "createShaderModule",
    (create, module) => create({ ...module, code: edit(module.code) }),
    body,
  );

export const invalidDispatches = (body) =>
  intercept(GPUComputePassEncoder.prototype, "dispatchWorkgroups", (dispatch) => dispatch(70_000), body);

/** Buffers come back invalid, as they do when memory runs out, and the scope reports that it did. */
export function withoutMemory(body) {
  const filters = [];
  let hasFailed = false;
  function create(original, descriptor) {
    hasFailed = true;
    this.pushErrorScope("validation");
    const buffer = original({ ...descriptor, usage: 0 });
    this.popErrorScope();
    return buffer;
  }
  function push(original, filter) {
    filters.push(filter);
    original(filter);
  }
  function pop(original) {
    const result = original();
    if (filters.pop() !== "out-of-memory" || !hasFailed) return result;
    hasFailed = false;
    return Promise.resolve(new GPUOutOfMemoryError("injected"));
  }
  const on = (method, standIn, inner) => () => intercept(GPUDevice.prototype, method, standIn, inner);
  return on("createBuffer", create, on("pushErrorScope", push, on("popErrorScope", pop, body)))();
}

async function openWithRaw() {
  let raw;
  async function keep(request, descriptor) {
    raw = await request(descriptor);
    return raw;
  }
  const device = await intercept(GPUAdapter.prototype, "requestDevice", keep, () => library.openDevice());
  return { device, raw };
}

export const cases = {
  async "with no adapter, auto falls back and says why"() {
    await intercept(
      navigator.gpu,
      "requestAdapter",
      async () => null,
      async () => {
        const device = await library.openDevice();
        assertEqual([device.info.backend, device.info.reason], ["cpu", "WebGPU found no adapter"]);
        await assertWorks(device);
        await assertRefused("unsupported", /no adapter/, () => library.openDevice({ backend: "webgpu" }));
      },
    );
  },
  async "an adapter is asked for twice"() {
    let requests = 0;
    const slow = async (request, options) => (++requests > 1 ? request(options) : null);
    await intercept(navigator.gpu, "requestAdapter", slow, () => withDevice({}, assertWorks));
  },
  async "a lost device rejects pending and later calls"() {
    const { device, raw } = await openWithRaw();
    const resident = device.upload(three());
    const pending = [device.sort(three()), device.finish()];
    raw.destroy();
    const calls = [...pending.map((call) => () => call), () => resident.read(), () => device.finish()];
    await Promise.all(calls.map((call) => assertRefused("device-lost", /lost/, call)));
    await raw.lost;
    await assertRefused("device-lost", /lost/, () => device.sort(resident));
    await withDevice({}, assertWorks);
  },
  async "a destroyed device rejects pending and later calls"() {
    const device = await library.openDevice();
    const pending = device.sort(three());
    device.destroy();
    await assertRefused("destroyed", /device was destroyed/, () => pending);
    await assertRefused("destroyed", /device was destroyed/, () => device.upload(three()), { throws: true });
  },
  "a pipeline that fails rejects every call that used it, and is compiled again": () =>
    withDevice({}, async (device) => {
      const keys = three();
      const calls = [() => device.sort(keys, { out: keys }), () => device.sort(keys)];
      await editingShaders(
        (code) => `${code} oops`,
        () => Promise.all(calls.map((call) => assertRefused("compile", /compile/, call))),
      );
      assertEqual(keys, three(), "the keys");
      await assertWorks(device);
    }),
  "a validation error spoils what was computed from it, until that is overwritten": () =>
    withDevice({}, async (device) => {
      const [keys, sorted, order] = [three(), three(), new Uint32Array(3)].map(device.upload);
      // So that the fault does not hit the kernel's self-check.
      await assertWorks(device);
      // The second round replays cached work.
      for (let round = 0; round < 2; round++) {
        await invalidDispatches(() => device.sort(keys, { out: sorted }));
        await device.argsort(sorted, { out: order });
        await assertWorks({ ...device, finish: async () => {} });
        await assertRefused("internal", /refused/, () => order.read());
        await assertRefused("internal", /refused/, () => sorted.read());
        await device.finish();
        await device.sort(keys, { out: sorted });
        assertEqual(await sorted.read(), [1, 2, 3]);
      }
    }),
  "finish reports a failure once": () =>
    withDevice({}, async (device) => {
      const keys = device.upload(three());
      await invalidDispatches(() => device.sort(keys));
      await assertRefused("internal", /refused/, () => device.finish());
      await device.finish();
    }),
  "running out of memory rejects, and the device goes on": () =>
    withDevice({}, async (device) => {
      await withoutMemory(() => assertRefused("out-of-memory", /\d+ bytes/, () => device.sort(three())));
      await assertWorks(device);
      const unallocated = await withoutMemory(() => device.upload(three()));
      await assertRefused("out-of-memory", /bytes/, () => unallocated.read());
      await assertRefused("out-of-memory", /bytes/, async () => (await device.sort(unallocated)).read());
      unallocated.write(three());
      await assertRefused("out-of-memory", /bytes/, () => unallocated.read());
      await assertWorks(device);
    }),
  "a plan with no memory to read a long array writes no array of the host": () =>
    withDevice({}, async (device) => {
      const [short, long, out] = [three(), new Float32Array(2 ** 20).fill(1), new Float32Array(2 ** 20)];
      const graph = new library.TaskGraph("g")
        .transferToDevice("first", short, long)
        .task("sort", { op: "sort", keys: short, out: short })
        .task("sum", { op: "scan", data: long, out })
        .transferToHost("demand", short, out);
      const plan = await device.plan(graph.snapshot());
      await plan.execute();
      // It leaves staging for the short one.
      await device.upload(three()).read();
      await withoutMemory(() => assertRefused("out-of-memory", /2097152 bytes/, () => plan.download(short, out)));
      assertEqual(short, three());
      await plan.download(short, out);
      assertEqual([...short, out.at(-1)], [1, 2, 3, 2 ** 20]);
    }),
  async "opening compiles nothing"() {
    assertEqual(
      await callsOf(GPUDevice.prototype, "createShaderModule", () => withDevice({ profile: FAST }, () => {})),
      [],
    );
  },
  "no result of a portable kernel that does nothing is given out": () =>
    intercept(
      GPUComputePassEncoder.prototype,
      "dispatchWorkgroups",
      () => {},
      () =>
        withDevice({}, async (device) => {
          const refused = (call) => assertRefused("internal", /gave a wrong result in its self-check/, call);
          const [keys, resident] = [three(), device.upload(three())];
          const row = (data) => ({ rows: 1, cols: 3, data });
          for (let round = 0; round < 2; round++) {
            await refused(() => device.sort(keys, { out: keys }));
            await refused(() => device.sortPairs(keys, keys));
            await refused(() => device.matmul(row(keys), row(keys), { transposeB: true }));
            await refused(async () => (await device.argsort(resident)).read());
          }
          const graph = new library.TaskGraph("").transferToDevice("every", keys).transferToHost("every", keys);
          const plan = await device.plan(graph.task("", { op: "sort", keys, out: keys }).snapshot());
          await refused(() => plan.execute());
          assertEqual(keys, three(), "the keys");
        }),
    ),
  async "a fault in a branch that only some calls take is caught, whatever ran before"() {
    const [counts, radix] = [Uint32Array.of(1, 2, 3, 4), { algorithm: "radix" }];
    const matrix = (data) => ({ rows: 2, cols: 2, data });
    const faults = {
      "params.in_place != 0u": [(device) => device.scan(device.upload(counts)), (device) => device.scan(counts)],
      "params.exclusive != 0u": [(device) => device.scan(counts), (device) => device.scan(counts, { exclusive: true })],
      "bitcast<i32>(bits) >> 31u": [(device) => device.sort(counts), (device) => device.sort(three())],
      "params.values_are_indices == 0u": [
        (device) => device.sortPairs(counts, counts, radix),
        (device) => device.argsort(counts, radix),
      ],
      "params.c_is_out != 0u": [false, true].map((inPlace) => async (device) => {
        const [a, c] = [0, 1].map(() => matrix(device.upload(new Float32Array(4))));
        return (await device.matmul(a, a, { beta: 1, c, out: inPlace ? c : undefined })).data.read();
      }),
    };
    for (const [branch, [spared, hit]] of Object.entries(faults)) {
      await editingShaders(
        (code) =>
          code.replaceAll(
            branch,
            branch.replace(/params\.\w+|31/, (part) => (part === "31" ? "30" : "0u")),
          ),
        () =>
          withDevice({}, async (device) => {
            await spared(device);
            await device.finish();
            await assertRefused("internal", /gave a wrong result in its self-check/, () => hit(device));
          }),
      );
    }
  },
  "a fault that shows only in long sorts is caught by a short one": () =>
    editingShaders(
      (code) => code.replace(/(tile_offsets\[.*\] = )count;/, "$10u;"),
      () =>
        withDevice({}, (device) =>
          assertRefused("internal", /self-check/, () => device.sort(three(), { algorithm: "radix" })),
        ),
    ),
  "a host call's second try does not hide a resident call's failure, and a gather's turns nothing off": () =>
    editingShaders(
      (code) => (/TRY_ARRIVAL_ORDER = true|data_length/.test(code) ? "oops" : code),
      () =>
        withDevice({ profile: FAST }, async (device) => {
          await assertRefused("compile", /compile/, () => device.gather(three(), Uint32Array.of(0)));
          assertEqual([device.profile.sort], [FAST.sort], "the policy in use");
          const resident = device.upload(three());
          device.sort(resident, { algorithm: "radix", out: resident });
          assertEqual(await device.sort(three(), { algorithm: "radix" }), [1, 2, 3]);
          await assertRefused("compile", /compile/, () => device.finish());
        }),
    ),
  "an exception in a later part of a long read rejects it, and nothing stale is stored": () =>
    withDevice({}, async (device) => {
      const words = new Uint32Array(2 ** 21).map((_, index) => index);
      const [array, methods] = [device.upload(words), ["copyBufferToBuffer", "finish"]];
      await device.finish();
      for (const [prototype, name] of [
        ...methods.map((name) => [GPUCommandEncoder.prototype, name]),
        [GPUQueue.prototype, "submit"],
      ]) {
        let calls = 0;
        function throwing(original, ...given) {
          if (++calls === 2) throw new RangeError("injected");
          return original(...given);
        }
        const parts = await callsOf(GPUBuffer.prototype, "getMappedRange", () =>
          intercept(prototype, name, throwing, () => assertRefused("internal", /injected/, () => array.read())),
        );
        assertEqual([parts.length], [1], "the parts stored");
        assertEqual(await array.read(), words);
      }
    }),
  "a part of a long read that the browser refuses is not stored": () =>
    withDevice({}, async (device) => {
      const array = device.upload(new Uint32Array(2 ** 21));
      await array.read();
      let calls = 0;
      const misaligned = (original, source, at, ...rest) => original(source, at + (++calls === 3), ...rest);
      const parts = await callsOf(GPUBuffer.prototype, "getMappedRange", () =>
        intercept(GPUCommandEncoder.prototype, "copyBufferToBuffer", misaligned, () =>
          assertRefused("internal", /./, () => array.read()),
        ),
      );
      assertEqual([parts.length], [2], "the parts stored");
      await device.finish();
    }),
  "a part of a long read does not wait for the browser's word on later copies": () =>
    withDevice({}, async (device) => {
      const array = device.upload(new Uint32Array(2 ** 21));
      await array.read();
      const [mappings, scopes, word] = [[], [], Promise.withResolvers()];
      const map = (original, ...given) => mappings[mappings.push(original(...given)) - 1];
      async function pop(original) {
        const scope = original();
        scopes.push(scope);
        if (mappings.length > 3) await word.promise;
        return scope;
      }
      let reading;
      const start = () => {
        reading = array.read();
      };
      const parts = await callsOf(GPUBuffer.prototype, "getMappedRange", async () => {
        await intercept(GPUBuffer.prototype, "mapAsync", map, () =>
          intercept(GPUDevice.prototype, "popErrorScope", pop, start),
        );
        await Promise.all([...mappings, ...scopes]);
        await new Promise((wake) => setTimeout(wake));
      });
      word.resolve();
      await reading;
      assertEqual([mappings.length, parts.length], [4, 3], "the parts, and those stored");
    }),
  "destroying an array that was never made spoils nothing beside it": () =>
    withDevice({}, async (device) => {
      const throwing = () => {
        throw new RangeError("injected");
      };
      const dud = await intercept(GPUDevice.prototype, "createBuffer", throwing, () => device.upload(three()));
      await assertRefused("internal", /injected/, () => device.finish());
      const keys = device.upload(three());
      device.batch(() => {
        device.sort(keys, { out: keys });
        dud.destroy();
      });
      assertEqual(await keys.read(), [1, 2, 3]);
    }),
  async "whatever WebGPU throws fails at most that call"() {
    const methods = [
      [GPUDevice, "createBuffer createBindGroup createBindGroupLayout createCommandEncoder createComputePipeline"],
      [GPUDevice, "createPipelineLayout createShaderModule pushErrorScope popErrorScope"],
      [GPUCommandEncoder, "beginComputePass copyBufferToBuffer finish"],
      [GPUComputePassEncoder, "setPipeline setBindGroup dispatchWorkgroups end"],
      [GPUQueue, "submit writeBuffer"],
      [GPUBuffer, "mapAsync getMappedRange unmap destroy"],
    ].flatMap(([{ prototype }, names]) => names.split(" ").map((name) => [prototype, name]));
    await withDevice({}, async (device) => {
      const kept = device.upload(three());
      let length = 10;
      for (const [prototype, name] of methods) {
        for (const skipped of [0, 1]) {
          let calls = 0;
          function throwing(original, ...given) {
            if (calls++ === skipped) throw new RangeError("injected");
            return original(...given);
          }
          // A failure empties the caches, so that the call makes everything anew.
          await invalidDispatches(() => device.sort(three())).catch(() => {});
          const keys = Float32Array.from({ length: length++ }, (_, index) => -index);
          const outcome = await intercept(prototype, name, throwing, () => device.sort(keys).catch((error) => error));
          assert(calls > 0, `${name} was never called`);
          if (outcome instanceof Float32Array) assertEqual(outcome, keys.toSorted(), name);
          else
            assert(
              outcome.code === "internal" && outcome.message.includes(`${name} threw RangeError`),
              `${name}: ${outcome}`,
            );
          await device.finish().catch(() => {});
          await assertWorks(device);
        }
      }
      assertEqual(await kept.read(), three());
    });
  },
  async "a kernel that is miscompiled, or does not compile, gives way to the portable one"() {
    const faults = {
      "arrival-14 gave a wrong result": (code) =>
        code.includes("TRY_ARRIVAL_ORDER = true")
          ? code.replaceAll("start - digit_start", "start - digit_start + 1u")
          : code,
      "64x64x16-4x8 failed its self-check": (code) => (code.includes("THREAD_N = 8u") ? "oops" : code),
    };
    for (const [reason, edit] of Object.entries(faults)) {
      await editingShaders(edit, () =>
        withDevice({ profile: FAST }, async (device) => {
          assertEqual([device.info.portableReason, device.profile.sort], [undefined, FAST.sort], "before any use");
          const keys = three();
          assertEqual(await device.sort(keys, { algorithm: "radix", out: keys }), [1, 2, 3]);
          const ones = { rows: 256, cols: 256, data: new Float32Array(256 ** 2).fill(1) };
          assertEqual((await device.matmul(ones, ones)).data, new Float32Array(256 ** 2).fill(256));
          assert(device.info.portableReason?.includes(reason), `the reason is ${device.info.portableReason}`);
          assertEqual([device.profile.sort], ["masks-14"], "the policy in use");
          await device.finish();
        }),
      );
    }
  },
  async "a fault in a product's loop is caught where k is cut into many parts"() {
    const ones = (rows, cols) => ({ rows, cols, data: new Float32Array(rows * cols).fill(1) });
    const skipsTurns = (code) => code.replace("k += STEPS * LANES", "k += 2u * STEPS * LANES");
    const dropsLanes = (code) => code.replaceAll("other < LANES", "other < 4u");
    const options = { profile: { ...FAST, units: 128 } };
    for (const [edit, [m, n, k]] of [
      [skipsTurns, [1, 64, 20_000]],
      [dropsLanes, [1, 64, 20_000]],
      [dropsLanes, [16, 16, 100_000]],
    ]) {
      await editingShaders(edit, () =>
        withDevice(options, (device) =>
          assertRefused("internal", /in its self-check/, () => device.matmul(ones(m, k), ones(k, n))),
        ),
      );
    }
    await editingShaders(skipsTurns, () =>
      withDevice(options, async (device) => {
        const product = await device.matmul(ones(4, 20_000), ones(20_000, 64));
        assertEqual(product.data, new Float32Array(4 * 64).fill(20_000), "a few rows, by a tile");
        assert(device.info.portableReason?.includes("matrix times vector"), `${device.info.portableReason}`);
      }),
    );
  },
};
