// Translucent particles must be drawn from back to front. Each frame culls them, sorts the survivors and draws those, in
// one command encoder. How many survived is known only to the GPU.
import { openDevice } from "gpu-crossover";

const SCENE = `
  @group(0) @binding(0) var<uniform> angle: f32;
  @group(0) @binding(1) var<storage> positions: array<vec4f>;

  // The camera circles the origin, and z is the depth before it.
  fn seen(id: u32) -> vec3f {
    let p = positions[id];
    return vec3f(p.x * cos(angle) - p.z * sin(angle), p.y, p.x * sin(angle) + p.z * cos(angle) + 1.0);
  }`;

const CULL = `${SCENE}
  struct Draw { vertices: u32, instances: atomic<u32> }
  @group(0) @binding(2) var<storage, read_write> draw: Draw;
  @group(0) @binding(3) var<storage, read_write> depths: array<f32>;
  @group(0) @binding(4) var<storage, read_write> ids: array<u32>;

  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) thread: vec3u) {
    let p = seen(thread.x);
    if thread.x < arrayLength(&positions) && p.z > 0.2 && all(abs(p.xy) < vec2f(p.z)) {
      let slot = atomicAdd(&draw.instances, 1);
      depths[slot] = p.z;
      ids[slot] = thread.x;
    }
  }`;

const DRAW = `${SCENE}
  struct Corner { @builtin(position) place: vec4f, @location(0) offset: vec2f, @location(1) colour: vec3f }

  @vertex fn vertex(@builtin(vertex_index) corner: u32, @location(0) id: u32) -> Corner {
    let p = seen(id);
    let offset = 2.0 * vec2f(vec2u(corner & 1, corner >> 1)) - 1.0;
    return Corner(vec4f(p.xy + 0.02 * offset, 0.0, p.z), offset, 0.5 + 0.5 * positions[id].xyz);
  }

  @fragment fn fragment(corner: Corner) -> @location(0) vec4f {
    return vec4f(corner.colour, 1.0) * 0.8 * (1.0 - smoothstep(0.7, 1.0, length(corner.offset)));
  }`;

/** `positions` has x, y, z and a spare for each particle. Gives a function that draws one frame. */
export async function createRenderer(gpu, format, positions) {
  const { UNIFORM, STORAGE, VERTEX, INDIRECT, COPY_DST } = GPUBufferUsage;
  const capacity = positions.length / 4;
  const camera = gpu.createBuffer({ label: "camera", size: 4, usage: UNIFORM | COPY_DST });
  const particles = gpu.createBuffer({ label: "particles", size: 16 * capacity, usage: STORAGE | COPY_DST });
  const draw = gpu.createBuffer({ label: "draw", size: 16, usage: STORAGE | INDIRECT | COPY_DST });
  const depths = gpu.createBuffer({ label: "depths", size: 4 * capacity, usage: STORAGE });
  const ids = gpu.createBuffer({ label: "ids", size: 4 * capacity, usage: STORAGE | VERTEX });
  gpu.queue.writeBuffer(particles, 0, positions);
  gpu.queue.writeBuffer(draw, 0, Uint32Array.of(4, 0, 0, 0));

  const device = await openDevice({ gpuDevice: gpu });
  const [keys, values] = [device.wrap(depths, Float32Array), device.wrap(ids, Uint32Array)];
  const count = device.wrap(draw, Uint32Array).subarray(1, 2);

  const culling = gpu.createComputePipeline({
    layout: "auto",
    compute: { module: gpu.createShaderModule({ code: CULL }) },
  });
  const module = gpu.createShaderModule({ code: DRAW });
  const over = { operation: "add", srcFactor: "one", dstFactor: "one-minus-src-alpha" };
  const id = { arrayStride: 4, stepMode: "instance", attributes: [{ shaderLocation: 0, offset: 0, format: "uint32" }] };
  const drawing = gpu.createRenderPipeline({
    layout: "auto",
    vertex: { module, buffers: [id] },
    primitive: { topology: "triangle-strip" },
    fragment: { module, targets: [{ format, blend: { color: over, alpha: over } }] },
  });
  const bind = (pipeline, buffers) =>
    gpu.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: buffers.map((buffer, binding) => ({ binding, resource: { buffer } })),
    });
  const cullingBindings = bind(culling, [camera, particles, draw, depths, ids]);
  const drawingBindings = bind(drawing, [camera, particles]);

  function drawFrame(view, angle) {
    gpu.queue.writeBuffer(camera, 0, Float32Array.of(angle));
    const encoder = gpu.createCommandEncoder();
    encoder.clearBuffer(draw, count.byteOffset, 4);

    const cull = encoder.beginComputePass();
    cull.setPipeline(culling);
    cull.setBindGroup(0, cullingBindings);
    cull.dispatchWorkgroups(Math.ceil(capacity / 64));
    cull.end();

    device.record(encoder, () => device.sortPairs(keys, values, { descending: true, count, out: { keys, values } }));

    const paint = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] });
    paint.setPipeline(drawing);
    paint.setBindGroup(0, drawingBindings);
    paint.setVertexBuffer(0, ids);
    paint.drawIndirect(draw, 0);
    paint.end();
    gpu.queue.submit([encoder.finish()]);
  }

  // No frame reads anything back, so this is where a kernel that fails its self-check would show.
  device.sortPairs(keys, values, { descending: true, count, out: { keys, values } });
  await device.finish();
  return drawFrame;
}
