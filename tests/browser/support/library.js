// Runs in the page: the library, and ways to watch what it does.
import { intercept, library } from "../library/harness.js";

export { invalidDispatches, withoutMemory } from "../library/faults.js";
export { intercept, library as lib };

/** "code: message" of what `call` throws or rejects with. */
export async function failure(call) {
  try {
    await call();
    return "no failure";
  } catch (error) {
    return `${error.name === "CrossoverError" ? error.code : error.name}: ${error.message}`;
  }
}

/** How often `body` makes each of WebGPU's costly calls. Firefox's empty submissions are left out. */
export async function costs(body) {
  const watched = [
    [GPUDevice, "createComputePipeline", "pipelines"],
    [GPUDevice, "createBuffer", "buffers"],
    [GPUDevice, "createBindGroup", "bindGroups"],
    [GPUCommandEncoder, "finish", "submissions"],
    [GPUBuffer, "destroy", "freed"],
  ];
  const counts = Object.fromEntries(watched.map(([, , key]) => [key, 0]));
  const counting = (inner, [{ prototype }, name, key]) => {
    const count = (call, ...args) => {
      counts[key]++;
      return call(...args);
    };
    return () => intercept(prototype, name, count, inner);
  };
  await watched.reduce(counting, body)();
  return counts;
}
