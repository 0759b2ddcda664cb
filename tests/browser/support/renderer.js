// Runs in a page that maps "gpu-crossover": draws frames of examples/renderer, and checks them on the CPU.
import { createRenderer } from "../../../examples/renderer/renderer.js";
import { assert, assertEqual, intercept, library, seeded } from "../library/harness.js";
import { costs } from "./library.js";

const SIDE = 64;
/** How far a GPU's sine and cosine may be off. */
const SLACK = 2e-3;

export async function checkRenderer() {
  const gpu = await (await navigator.gpu.requestAdapter()).requestDevice();
  gpu.pushErrorScope("validation");
  const random = seeded(1);
  const positions = Float32Array.from({ length: 4 * 20_000 }, () => random.word() / 2 ** 31 - 1);
  const buffers = {};
  function keep(create, descriptor) {
    buffers[descriptor.label] = create(descriptor);
    return buffers[descriptor.label];
  }
  const drawFrame = await intercept(GPUDevice.prototype, "createBuffer", keep, () =>
    createRenderer(gpu, "rgba8unorm", positions),
  );
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const texture = gpu.createTexture({ size: [SIDE, SIDE], format: "rgba8unorm", usage });

  // The example's buffers cannot be copied from, but they can be gathered.
  const reader = await library.openDevice({ gpuDevice: gpu });
  async function read(label, type, length) {
    const indices = reader.upload(Uint32Array.from({ length }, (_, i) => i));
    return (await reader.gather(reader.wrap(buffers[label], type), indices)).read();
  }

  for (const angle of [0, 0.8, 4]) {
    const spent = await costs(async () => drawFrame(texture.createView(), angle));
    assertEqual(Object.values(spent), [0, 0, 0, 1, 0], "a frame's costs");
    const [, count] = await read("draw", Uint32Array, 2);
    const [depths, ids] = [await read("depths", Float32Array, count), await read("ids", Uint32Array, count)];
    const places = new Map(Array.from(ids, (id, place) => [id, place]));
    assert(count > 5000 && count < 15_000 && places.size === count, `${places.size} particles in ${count} places`);
    assertEqual(depths, depths.toSorted().reverse(), "the depths");
    for (let id = 0; id < 20_000; id++) {
      const [x, y, z] = positions.subarray(4 * id);
      const [across, depth] = [
        x * Math.cos(angle) - z * Math.sin(angle),
        x * Math.sin(angle) + z * Math.cos(angle) + 1,
      ];
      const margin = depth - Math.max(0.2, Math.abs(across), Math.abs(y));
      const isRight = places.has(id)
        ? margin > -SLACK && Math.abs(depths[places.get(id)] - depth) < SLACK
        : margin < SLACK;
      assert(isRight, `particle ${id} is wrong at angle ${angle}`);
    }
  }

  const [pixels, encoder] = [reader.zeros(Uint32Array, SIDE * SIDE), gpu.createCommandEncoder()];
  encoder.copyTextureToBuffer({ texture }, { buffer: pixels.gpuBuffer, bytesPerRow: 4 * SIDE }, [SIDE, SIDE]);
  gpu.queue.submit([encoder.finish()]);
  const colours = new Set(await pixels.read()).size;
  assert(colours > 1000, `the picture has ${colours} colours`);
  const error = await gpu.popErrorScope();
  assert(error === null, error?.message);
  gpu.destroy();
}
