// Browsers and GPUs unlike this one, played by patching WebGPU.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./support/browser.js";

const session = useBrowser();

/** Runs `patch` in a new page, opens a device, and gives its `info` once it has computed correctly. */
async function openAfter(t, patch, options = {}) {
  const page = await session.open(t);
  await page.evaluate(patch);
  return page.evaluate(async (given) => {
    const { library, seeded } = await import("/tests/browser/library/harness.js");
    const { checkProduct, checkSort } = await import("/tests/browser/library/oracle.js");
    const device = await library.openDevice(given).catch((error) => error);
    if (device instanceof Error) return { code: device.code, reason: device.message };
    await checkProduct(device, seeded(1), [7, 3, 4], { alpha: 1 });
    // Compiling the sorts takes seconds on a software adapter, and only compatibility mode might refuse them.
    const isCore = device.gpuDevice?.features.has("core-features-and-limits");
    if (device.info.adapter === "nvidia") await checkSort(device, seeded(1), 9000, { algorithm: "radix" });
    if (isCore === false && !given.requiredLimits) {
      for (const algorithm of ["radix", "bitonic"]) await checkSort(device, seeded(1), 5000, { algorithm });
    }
    return {
      ...device.info,
      isCore,
      changed: Object.getOwnPropertyNames(navigator.gpu),
      asked: window.asked,
    };
  }, options);
}

test("a browser is asked only for the limits that it lists", async (t) => {
  const older = () => {
    delete GPUSupportedLimits.prototype.maxStorageBuffersInVertexStage;
    delete GPUSupportedLimits.prototype.maxBindGroupsPlusVertexBuffers;
    delete GPUAdapter.prototype.info;
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (wanted) {
      const unknown = Object.keys(wanted.requiredLimits).find((name) => !(name in this.limits));
      if (unknown) throw new DOMException(`Limit '${unknown}' not recognized`, "OperationError");
      return requestDevice.call(this, wanted);
    };
  };
  for (const options of [{}, { portable: true }, { requiredLimits: { maxBindGroups: 4 } }]) {
    const { backend, reason, adapter, changed } = await openAfter(t, older, options);
    assert.deepEqual([backend, reason, adapter, changed], ["webgpu", undefined, "unnamed adapter", []]);
  }
});

/** Chromium's real compatibility mode, on an adapter that offers little more than that mode's defaults. */
function compatibilityOnly(invocations) {
  const limits = {
    maxTextureDimension2D: 4096,
    maxColorAttachments: 4,
    maxStorageBuffersInVertexStage: 0,
    maxUniformBufferBindingSize: 16384,
    maxComputeInvocationsPerWorkgroup: invocations,
  };
  for (const [name, value] of Object.entries(limits))
    Object.defineProperty(GPUSupportedLimits.prototype, name, { value });
  const [{ requestAdapter }, { requestDevice }] = [GPU.prototype, GPUAdapter.prototype];
  GPU.prototype.requestAdapter = async function (options) {
    return options?.featureLevel === "compatibility" ? requestAdapter.call(this, options) : null;
  };
  GPUAdapter.prototype.requestDevice = async function (wanted) {
    const past = Object.keys(limits).find((name) => wanted.requiredLimits[name] > limits[name]);
    if (past) throw new DOMException(`A limit is too high.\n - While validating ${past}`, "OperationError");
    return requestDevice.call(this, wanted);
  };
}

test("compatibility mode is used where its limits suffice", async (t) => {
  for (const options of [{}, { requiredLimits: { maxTextureDimension2D: 4096 } }]) {
    const { backend, reason, isCore } = await openAfter(t, `(${compatibilityOnly})(256)`, options);
    assert.deepEqual([backend, reason, isCore], ["webgpu", undefined, false]);
  }
});

test("where they do not, the reason names the limit", async (t) => {
  const small = await openAfter(t, `(${compatibilityOnly})(128)`);
  assert.equal(small.reason, "the adapter's max_compute_invocations_per_workgroup is 128; the kernels need 256");
  const asked = await openAfter(t, `(${compatibilityOnly})(256)`, { requiredLimits: { maxTextureDimension2D: 8192 } });
  assert.equal(
    asked.reason,
    "the WebGPU adapter gave no device: A limit is too high. (While validating maxTextureDimension2D)",
  );
});

function lostFromBirth(times) {
  const { requestDevice } = GPUAdapter.prototype;
  window.asked = 0;
  GPUAdapter.prototype.requestDevice = async function (wanted) {
    const device = await requestDevice.call(this, wanted);
    if (window.asked++ < times) device.destroy();
    return device;
  };
}

test("a device that is lost from birth is asked for again, once", async (t) => {
  const once = await openAfter(t, `(${lostFromBirth})(1)`);
  assert.deepEqual([once.backend, once.asked], ["webgpu", 2]);
  const always = await openAfter(t, `(${lostFromBirth})(9)`);
  assert.deepEqual([always.backend, always.asked], ["cpu", 2]);
  assert.match(always.reason, /^the device was lost: twice, as soon as it was opened \(.+\)$/);
  assert.equal((await openAfter(t, `(${lostFromBirth})(9)`, { backend: "webgpu" })).code, "device-lost");
});

test("whatever the browser throws becomes one line, with no stack", async (t) => {
  for (const [patch, expected] of [
    ["GPU.prototype.requestAdapter = () => { throw new Error('Blocked') }", "the browser refused an adapter: Blocked"],
    ["GPU.prototype.requestAdapter = () => Promise.reject('Off')", "the browser refused an adapter: Off"],
    [
      "GPUAdapter.prototype.requestDevice = async () => { throw new Error('Busy') }",
      "the WebGPU adapter gave no device: Busy",
    ],
    [
      "GPUAdapter.prototype.requestDevice = () => { throw null }",
      "the WebGPU adapter gave no device: no reason was given",
    ],
  ]) {
    const { backend, reason } = await openAfter(t, `${patch}; 0`);
    assert.deepEqual([backend, reason], ["cpu", expected]);
  }
});

test("the device that is asked for ahead is the one that the wasm would ask for, and is not left behind", async (t) => {
  const page = await session.open(t);
  const [ahead, own, ending] = await page.evaluate(async () => {
    const { library, intercept, withDevice } = await import("/tests/browser/library/harness.js");
    const describe = ({ gpuDevice: { features, limits } }) => {
      const described = { features: [...features].sort() };
      for (const name in limits) described[name] = limits[name];
      return described;
    };
    const given = Promise.withResolvers();
    const note = (original, wanted) => {
      given.resolve(original(wanted));
      return given.promise;
    };
    const refused = () => Promise.allSettled([library.openDevice({ misspelt: true }), given.promise]);
    await intercept(GPUAdapter.prototype, "requestDevice", note, refused);
    const { reason } = await (await given.promise).lost;
    return [await withDevice({}, describe), await withDevice({ requiredFeatures: [] }, describe), reason];
  });
  assert.deepEqual(ahead, own);
  assert.equal(ending, "destroyed");
});

test("NVIDIA's driver is left to unroll the sort's loops", async (t) => {
  const nvidia = () => {
    const info = { vendor: "nvidia", architecture: "", description: "", isFallbackAdapter: false };
    Object.defineProperty(GPUAdapter.prototype, "info", { value: info });
    const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function (descriptor) {
      window.asked ||= descriptor.code.includes("// unroll");
      return createShaderModule.call(this, descriptor);
    };
  };
  const { adapter, asked } = await openAfter(t, nvidia);
  assert.deepEqual([adapter, asked], ["nvidia", true]);
});
