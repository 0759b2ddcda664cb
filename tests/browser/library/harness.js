// Runs in the browser. A suite exports `cases`, by name; each takes a device of its own kind and throws if it fails.
export const library = await import("../../../dist/crossover.js");

export const DEVICES = {
  webgpu: { backend: "webgpu" },
  portable: { backend: "webgpu", portable: true },
  cpu: { backend: "cpu" },
};

const shared = {};

/** Cases share a device of each kind, so that each meets what the earlier ones left in its pools and caches. */
export async function runCase(suite, name, kind) {
  shared[kind] ??= await library.openDevice(DEVICES[kind]);
  await (await import(`./${suite}.js`)).cases[name](shared[kind]);
}

export function assert(holds, problem) {
  if (!holds) throw new Error(problem);
}

export function assertEqual(found, expected, label = "the result") {
  assert(found.length === expected.length, `${label} has length ${found.length}, not ${expected.length}`);
  for (let i = 0; i < expected.length; i++) {
    if (found[i] !== expected[i]) throw new Error(`${label} has ${found[i]} at ${i}, not ${expected[i]}`);
  }
}

export const bits = (array) => new Uint32Array(array.buffer, array.byteOffset, array.length);

/** `call` returns a promise that rejects, or where `throws` is set, throws. */
export async function assertRefused(code, wording, call, { throws = false } = {}) {
  let error;
  try {
    const result = call();
    error = await result.then(
      () => undefined,
      (rejection) => (throws ? undefined : rejection),
    );
  } catch (thrown) {
    assert(throws, `threw ${thrown} in place of rejecting`);
    error = thrown;
  }
  assert(error instanceof library.CrossoverError, `expected ${code} matching ${wording}, got ${error}`);
  assert(
    error.code === code && wording.test(error.message),
    `expected ${code} ${wording}, got ${error.code}: ${error.message}`,
  );
}

/** While `body` runs, calls of the method go to `standIn(original, ...arguments)`, with their own `this`. */
export async function intercept(prototype, method, standIn, body) {
  const original = prototype[method];
  prototype[method] = function (...given) {
    return standIn.call(this, (...passed) => original.apply(this, passed), ...given);
  };
  try {
    return await body();
  } finally {
    prototype[method] = original;
  }
}

/** The first argument of each call of the method that `body` causes. */
export async function callsOf(prototype, method, body) {
  const calls = [];
  const note = (original, ...given) => {
    calls.push(given[0]);
    return original(...given);
  };
  await intercept(prototype, method, note, body);
  return calls;
}

export async function withDevice(options, body) {
  const device = await library.openDevice({ backend: "webgpu", ...options });
  try {
    return await body(device);
  } finally {
    device.destroy();
  }
}

export { seeded } from "./seeded.js";
