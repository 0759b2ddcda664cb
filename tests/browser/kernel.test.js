// What kernels cost, how they fail, and how a renderer shares their device.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./support/browser.js";
import { inPage } from "./support/in-page.js";

const session = useBrowser();

test("the compiler and the WebGL runner are fetched only by those who use them", async (t) => {
  const wasm = () => session.server.requests.splice(0).filter((path) => /\.wasm$/.test(path));
  wasm();
  await inPage(session, t, async ({ device, lib }) => {
    const keys = await device.sort(new Float32Array(2));
    await device.plan(
      new lib.TaskGraph("").transferToDevice("first", keys).task("", { op: "sort", keys, out: keys }).snapshot(),
    );
  });
  const library = ["/dist/gpu-crossover-relaxed_bg.wasm", "/dist/gpu-crossover-graph_bg.wasm"];
  assert.deepEqual(wasm(), library);
  const scripts = await inPage(session, t, async ({ device, shaders }) => {
    await device.kernel({ wgsl: shaders.wgsl, webgl: shaders.es300, output: { name: "after" } });
    const urls = performance.getEntriesByType("resource").map(({ name }) => name);
    return Promise.all(urls.filter((url) => /dist\/.*\.js$/.test(url)).map(async (url) => (await fetch(url)).text()));
  });
  assert.deepEqual(wasm(), [...library, "/dist/gpu-crossover-kernel_bg.wasm"]);
  assert.ok(scripts.length > 0 && !scripts.some((script) => script.includes("EXT_color_buffer_float")));
});

test("only a changed define or override compiles again, and destroy frees what was allocated", async (t) => {
  for (const language of ["wgsl", "glsl"]) {
    const seen = await inPage(
      session,
      t,
      async ({ device, shaders, costs }, language) => {
        const kernel = await device.kernel({
          [language]: shaders[language],
          output: { name: "after" },
          feedback: "before",
        });
        await device.finish();
        const change = (bindings) => costs(() => kernel.setBinding(bindings).execute(3));
        return {
          set: await costs(() => kernel.setDispatch([1]).setBinding({ factor: 2, before: [1, 2], OFFSET: 1 })),
          first: await change({}),
          values: await change({ factor: 3, before: new Float32Array([5, 6]), OFFSET: 1 }),
          define: await change({ OFFSET: 2 }),
          destroy: await costs(() => kernel.destroy()),
        };
      },
      language,
    );
    const pipelines = Object.values(seen).map((costs) => costs.pipelines);
    assert.deepEqual(pipelines, [0, 1, 0, 1, 0]);
    assert.deepEqual([seen.values.buffers, seen.values.bindGroups, seen.define.buffers], [0, 0, 0]);
    assert.equal(seen.destroy.freed, seen.first.buffers);
  }
});

test("a long run is split into short submissions", async (t) => {
  const { submissions, last } = await inPage(session, t, async ({ device, shaders, costs }) => {
    const kernel = await device.kernel({ wgsl: shaders.wgsl, output: { name: "after" }, feedback: "before" });
    await kernel
      .setDispatch([1])
      .setBinding({ factor: 1, OFFSET: 1, before: [0] })
      .execute(50);
    return { ...(await costs(() => kernel.execute(1280))), last: (await kernel.getOutput())[0] };
  });
  assert.equal(last, 1330);
  assert.ok(submissions >= 20, `${submissions} submissions`);
});

test("bad sizes are refused before anything is allocated", async (t) => {
  const { messages, buffers } = await inPage(session, t, async ({ device, shaders: { wgsl }, failure, costs }) => {
    const kernel = await device.kernel({ wgsl, output: { name: "after" } });
    const detached = new Float32Array(4);
    detached.buffer.transfer();
    const messages = [];
    const { buffers } = await costs(async () => {
      for (const call of [
        () => device.kernel({ wgsl, output: { name: "after", length: device.info.maxElements + 1 } }),
        () => kernel.setDispatch([1, 65_536]),
        () => kernel.execute(1e9),
        () => device.kernel({ wgsl, output: { name: "after", length: 1.5 } }),
        () => device.kernel({ wgsl, output: { name: "after" }, feedbak: "before" }),
        () => kernel.setDispatch([]),
        () => kernel.setMaxIteration(-1),
        () => kernel.setBinding("before", detached),
        () => kernel.setBinding("before", new Float64Array(1)),
        () =>
          kernel
            .setDispatch([1])
            .setBinding({ factor: 1, before: [1] })
            .execute(),
      ]) {
        messages.push(await failure(call));
      }
    });
    return { messages, buffers };
  });
  const expected = [
    /^too-large: the length of the output is \d+, past the limit of \d+/,
    /^too-large: workgroups\[1\] is 65536, past the limit of 65535/,
    /^too-large: iterations is 1000000000, past the limit of 100000/,
    /^invalid-argument: bundle.output.length is 1.5/,
    /^invalid-argument: .*"feedbak"; expected .*feedback/,
    /^invalid-argument: workgroups.length is 0/,
    /^invalid-argument: iterations is -1/,
    /^invalid-argument: before is detached/,
    /^invalid-argument: before is of type Float64Array/,
    /^invalid-argument: bundle.output.length is missing/,
  ];
  for (const [index, pattern] of expected.entries()) assert.match(messages[index], pattern);
  assert.equal(buffers, 0);
});

test("a pipeline that the driver refuses rejects, as does its output, and the kernel can be mended", async (t) => {
  const seen = await inPage(session, t, async ({ device, shaders, failure }) => {
    const wgsl = `override SIZE: u32;\n${shaders.wgsl.replace("size(64)", "size(SIZE)")}`;
    const kernel = await device.kernel({ wgsl, output: { name: "after", length: 1 } });
    kernel.setDispatch([1]).setBinding({ SIZE: 9999, factor: 2, before: [3] });
    const failures = [await failure(() => kernel.execute()), await failure(() => kernel.getOutput())];
    return { failures, output: [...(await (await kernel.setBinding("SIZE", 1).execute()).getOutput())] };
  });
  for (const message of seen.failures) assert.match(message, /^compile: .*9999/s);
  assert.deepEqual(seen.output, [6]);
});

test("a failure rejects a kernel and a plan with its code, writes nothing, and passes", async (t) => {
  const seen = await inPage(session, t, async ({ device, lib, shaders, failure, invalidDispatches, withoutMemory }) => {
    const bundle = { wgsl: shaders.wgsl, output: { name: "after", length: 1 } };
    const seen = [];
    for (const inject of [invalidDispatches, withoutMemory]) {
      const [before, after] = [Float32Array.of(3), Float32Array.of(-1)];
      const bindings = { factor: 2, before };
      const kernel = (await device.kernel(bundle)).setDispatch([1]).setBinding(bindings);
      const graph = new lib.TaskGraph("scale")
        .transferToDevice("first", before)
        .task("scale", { op: "kernel", bundle, dispatch: [1], bindings: { ...bindings, after } })
        .transferToHost("every", after);
      const plan = await device.plan(graph.snapshot());
      const failures = [
        await inject(() => failure(() => kernel.execute())),
        await failure(() => kernel.getOutput()),
        await inject(() => failure(() => plan.execute())),
      ];
      const untouched = after[0];
      await plan.execute();
      const mended = [(await (await kernel.execute()).getOutput())[0], after[0]];
      seen.push([...failures.map((message) => message.split(":")[0]), untouched, ...mended]);
    }
    return seen;
  });
  assert.deepEqual(
    seen,
    ["internal", "out-of-memory"].map((code) => [code, code, code, -1, 6, 6]),
  );
});

test("a thousand runs of changing size leave no buffer behind", async (t) => {
  const { buffers, freed } = await inPage(session, t, async ({ device, lib, shaders, costs }) => {
    const kernel = await device.kernel({ wgsl: shaders.wgsl, output: { name: "after" }, feedback: "before" });
    async function run(round) {
      const before = new Float32Array(1 + (round % 20));
      const plan = await device.plan(new lib.TaskGraph("").transferToDevice("every", before).snapshot());
      await Promise.all([kernel.setDispatch([1]).setBinding({ factor: round, before }).execute(2), plan.execute()]);
      plan.destroy();
    }
    await run(0);
    return costs(async () => {
      for (let round = 1; round <= 1000; round++) await run(round);
    });
  });
  assert.ok(buffers >= 4000);
  assert.equal(freed, buffers);
});

test("a plan on a device with no timestamps has no kernel times", async (t) => {
  const { kernelMs, tasks, copyOutMs } = await inPage(session, t, async ({ lib }) => {
    const keys = new Float32Array(9);
    const graph = new lib.TaskGraph("").transferToDevice("every", keys).task("sort", { op: "sort", keys, out: keys });
    const plan = await (await lib.openDevice({ portable: true })).plan(graph.transferToHost("every", keys).snapshot());
    await plan.execute();
    return plan.execute();
  });
  assert.deepEqual([kernelMs, tasks, copyOutMs > 0], [null, [{ name: "sort", kernelMs: null }], true]);
});

test("a lost device rejects a kernel's calls", async (t) => {
  const messages = await inPage(session, t, async ({ device, shaders: { wgsl }, failure }) => {
    const kernel = await device.kernel({ wgsl, output: { name: "after", length: 1 } });
    await kernel
      .setDispatch([1])
      .setBinding({ factor: 2, before: [3] })
      .execute();
    device.gpuDevice.destroy();
    return [await failure(() => kernel.execute()), await failure(() => kernel.getOutput())];
  });
  for (const message of messages) assert.match(message, /^device-lost/);
});

test("a renderer gets its features and limits, and draws from an array's buffer", async (t) => {
  const seen = await inPage(session, t, async ({ lib, failure }) => {
    const device = await lib.openDevice({
      requiredFeatures: ["depth-clip-control"],
      requiredLimits: { maxColorAttachmentBytesPerSample: 36 },
    });
    const gpu = device.gpuDevice;
    const module = gpu.createShaderModule({
      code: `@vertex fn place(@location(0) at: vec2f) -> @builtin(position) vec4f { return vec4f(at, 0, 1); }
        @fragment fn paint() -> @location(0) u32 { return 7; }`,
    });
    const buffers = [{ arrayStride: 8, attributes: [{ format: "float32x2", offset: 0, shaderLocation: 0 }] }];
    const fragment = { module, targets: [{ format: "r32uint" }] };
    const pipeline = gpu.createRenderPipeline({ layout: "auto", vertex: { module, buffers }, fragment });
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    const texture = gpu.createTexture({ size: [1, 1], format: "r32uint", usage });
    const pixel = device.upload(new Uint32Array(1));
    const order = await device.argsort(device.upload(new Float32Array([3, 1, 2])));
    const encoder = gpu.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: texture.createView(), loadOp: "clear", storeOp: "store" }],
    });
    pass.setPipeline(pipeline);
    pass.setVertexBuffer(0, device.upload(new Float32Array([-1, -1, 3, -1, -1, 3])).gpuBuffer);
    pass.setIndexBuffer(order.gpuBuffer, "uint32");
    pass.drawIndexedIndirect(device.upload(new Uint32Array([3, 1, 0, 0, 0])).gpuBuffer, 0);
    pass.end();
    encoder.copyTextureToBuffer({ texture }, { buffer: pixel.gpuBuffer }, [1, 1]);
    gpu.queue.submit([encoder.finish()]);
    return [
      (await pixel.read())[0],
      gpu.features.has("depth-clip-control"),
      gpu.limits.maxColorAttachmentBytesPerSample,
      await failure(() => lib.openDevice({ requiredFeatures: ["teleport"] })),
      await failure(() => lib.openDevice({ backend: "webgpu", requiredLimits: { maxBindGroups: 1000 } })),
    ];
  });
  assert.deepEqual(seen.slice(0, 3), [7, true, 36]);
  assert.match(seen[3], /^invalid-argument: requiredFeatures\[0\] is "teleport"/);
  assert.match(seen[4], /^unsupported: .*maxBindGroups/s);
});

test("a feedback run starts over, survives a new output, and never goes on from nothing", async (t) => {
  const seen = await inPage(session, t, async ({ device, shaders, failure }) => {
    const open = async (wgsl, feedback) =>
      (await device.kernel({ wgsl, output: { name: "after", length: 2 }, feedback }))
        .setDispatch([1])
        .setBinding("factor", 2);
    const run = async (kernel, bindings) => [...(await (await kernel.setBinding(bindings).execute()).getOutput())];
    const adding = await open(shaders.wgsl.replace("after[id.x] =", "after[id.x] +="), "before");
    const doubling = await open(shaders.wgsl, "before");
    const plain = await open(shaders.wgsl);
    const [first, second] = [0, 0].map(() => device.upload(new Float32Array(2)));
    const values = [
      await run(adding, { before: [1, 2] }),
      await run(adding, { before: [1, 2] }),
      await run(doubling, { before: [1, 2], after: new Float32Array(2) }),
      await run(doubling, { after: new Float32Array(2) }),
      await run(doubling, { after: first }),
      await run(plain, { before: [1, 2] }),
    ];
    first.destroy();
    const failures = [
      await failure(() => run(doubling, { after: second })),
      await failure(() => run(doubling, {})),
      await failure(() => run(plain, { before: plain })),
    ];
    return { values: values.map(String), failures };
  });
  assert.deepEqual(seen.values, ["2,4", "2,4", "2,4", "4,8", "8,16", "2,4"]);
  assert.deepEqual(seen.failures.slice(0, 2), Array(2).fill("destroyed: the last output was destroyed"));
  assert.match(seen.failures[2], /^invalid-argument: before.* is this kernel's own output/);
});

test("a fragment shader may start with blank lines", async (t) => {
  const output = await inPage(session, t, async ({ lib, shaders }) => {
    const cpu = await lib.openDevice({ backend: "cpu" });
    const kernel = await cpu.kernel({ webgl: `\n  ${shaders.es300}`, output: { name: "after", length: 1 } });
    return [...(await (await kernel.setBinding({ factor: 2, before: [3] }).execute()).getOutput())];
  });
  assert.deepEqual(output, [6]);
});

test("a shader past the limits ends only itself", async (t) => {
  const seen = await inPage(session, t, async ({ device, failure }) => {
    const output = { name: "o", length: 1 };
    const wgsl = (value) => ({
      output,
      wgsl: `@group(0) @binding(0) var<storage, read_write> o: array<f32>;
        @compute @workgroup_size(1) fn main() { var x = 1.0; o[0] = ${value}; }`,
    });
    const glsl = (body) => ({
      output,
      glsl: `#version 450\nlayout(local_size_x = 1) in; layout(binding = 0) buffer O { float o[]; };\nvoid main() { ${body} }`,
    });
    const translate = async (bundle) => (await device.kernel(bundle)).getTranslation();
    const earlier = new Proxy((await device.kernel(wgsl("x"))).setDispatch([1]), {});
    const sum = (terms) => Array(terms).fill("x").join("+");
    const bundles = [
      wgsl(sum(1000)),
      wgsl(sum(2000)),
      glsl(`o[0] = ${"(".repeat(2000)}1.0${")".repeat(2000)};`),
      wgsl(`x${" ".repeat(2 ** 22)}`),
      glsl("float t[int(o[1])];"),
    ];
    const outcomes = [];
    for (const bundle of bundles) outcomes.push(await failure(() => translate(bundle)));
    const later = (await device.kernel(wgsl("2 * x"))).setDispatch([1]);
    for (const kernel of [earlier, later]) outcomes.push(...(await (await kernel.execute()).getOutput()));
    return outcomes;
  });
  assert.equal(seen[0], "no failure");
  assert.match(seen[1], /^too-large: the depth of .* is 200\d, past the limit of 1024$/);
  assert.match(
    seen[2],
    /^too-large: the nesting of the shader's brackets \(line 3, column \d+\) is 2001, past the limit of 256$/,
  );
  assert.match(seen[3], /^too-large: the shader's size in bytes is \d+, past the limit of 4194304$/);
  assert.match(seen[4], /^compile: .*line 3, column 23: an array's size must be a constant integer$/);
  assert.deepEqual(seen.slice(5), [1, 2]);
});

test("after a trap, a fresh compiler takes over", async (t) => {
  const seen = await inPage(session, t, async ({ device, failure, intercept, shaders }) => {
    const serve = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
    const broken = async (original, ...given) => ({ exports: { ...(await original(...given)).exports, serve } });
    const bundle = { glsl: shaders.glsl, output: { name: "after", length: 1 } };
    const kernel = await intercept(WebAssembly, "instantiate", broken, () => device.kernel(bundle));
    const trapped = await failure(() => kernel.getTranslation());
    await kernel
      .setDispatch([1])
      .setBinding({ factor: 2, before: [3] })
      .execute();
    return [trapped, ...(await kernel.getOutput())];
  });
  assert.deepEqual(seen, ["compile: a shader did not compile: the translator gave up on it", 6]);
});

test("a long typed array is copied when it is bound, whether or not the shader writes its storage", async (t) => {
  const seen = await inPage(session, t, async ({ device }) => {
    const wgsl = `@group(0) @binding(0) var<storage> step: array<u32>;
      @group(0) @binding(1) var<storage, read_write> total: array<u32>;
      @compute @workgroup_size(1) fn main() { total[arrayLength(&total) - 1] += step[arrayLength(&step) - 1]; }`;
    const [bundle, numbers] = [{ wgsl, output: { name: "total" } }, new Uint32Array(2 ** 18 + 1)];
    const kernel = (await device.kernel(bundle)).setDispatch([1]);
    const last = async () => (await (await kernel.execute()).getOutput()).at(-1);
    kernel.setBinding("step", numbers.fill(1)).setBinding("total", numbers.fill(10));
    numbers.fill(100);
    const sums = [await last(), await last()];
    kernel.setBinding("step", numbers);
    sums.push(await last());
    kernel.setBundle(bundle);
    return [...sums, await last(), numbers.at(-1)];
  });
  assert.deepEqual(seen, [11, 12, 112, 110, 100]);
});
