// The same bindings, iterations and output, whichever of a bundle's shaders runs.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useBrowser } from "./support/browser.js";
import { inPage } from "./support/in-page.js";
import * as shaders from "./support/shaders.js";

const TARGETS = {
  chromium: { WGSL: { wgsl: shaders.wgsl }, GLSL: { glsl: shaders.glsl } },
  firefox: { WGSL: { wgsl: shaders.wgsl }, GLSL: { glsl: shaders.glsl } },
  "chromium-without-webgpu": { "GLSL ES 1.00": { webgl: shaders.es100 }, "GLSL ES 3.00": { webgl: shaders.es300 } },
};

for (const [kind, targets] of Object.entries(TARGETS)) {
  describe(kind, () => {
    const session = useBrowser(kind);

    for (const [language, shader] of Object.entries(targets)) {
      const bundle = { ...shader, output: { name: "after", length: 3 } };
      const run = (t, body) => inPage(session, t, body, bundle);

      test(`${language}: uniforms and defines change between runs, and typed arrays are copied`, async (t) => {
        const outputs = await run(t, async ({ device }, bundle) => {
          const before = new Float32Array([1, 2, 3]);
          const kernel = (await device.kernel(bundle)).setDispatch([1]).setBinding({ factor: 2, before });
          before.fill(Number.NaN);
          const outputs = [kernel.target];
          for (const change of [{}, { factor: 3 }, { OFFSET: -0.5 }, { before: [4, 5, 6] }]) {
            outputs.push([...(await (await kernel.setBinding(change).execute()).getOutput())].join());
          }
          return outputs;
        });
        assert.deepEqual(outputs, [Object.keys(shader)[0], "2,4,6", "3,6,9", "2.5,5.5,8.5", "11.5,14.5,17.5"]);
      });

      test(`${language}: feedback goes on across calls, and restarts when its input is bound again`, async (t) => {
        const seen = await run(t, async ({ device }, bundle) => {
          const [before, after] = [
            [1, 2, 3],
            [0, 0, 0],
          ].map((numbers) => device.upload(new Float32Array(numbers)));
          const kernel = await device.kernel({ ...bundle, feedback: "before" });
          kernel.setDispatch([1]).setBinding({ factor: 2, before, after }).setMaxIteration(4);
          // Nothing is awaited between these: they take effect in order.
          const reads = [1, 2, 3, 0, undefined].map((count) => kernel.execute(count) && after.read());
          kernel.setBinding({ before }).execute(2);
          reads.push(kernel.getOutput(), before.read());
          kernel.setBinding({ before: after }).execute(3);
          return (await Promise.all([...reads, after.read()])).map((numbers) => numbers[0]);
        });
        assert.deepEqual(seen, [2, 8, 64, 64, 1024, 4, 1, 32]);
      });

      test(`${language}: one kernel feeds another, and that a sort, at a length that fills no row`, async (t) => {
        const wrong = await run(t, async ({ device }, bundle) => {
          const length = 20_011;
          const make = async () =>
            (await device.kernel({ ...bundle, output: { name: "after", length } })).setDispatch([313]);
          const [first, second, after] = [await make(), await make(), device.upload(new Float32Array(length))];
          first.setBinding({ factor: 2, before: Float32Array.from({ length }, (_, i) => i) }).execute();
          second.setBinding({ factor: -1, before: first, after }).execute();
          const sorted = await (await device.sort(after)).read();
          return sorted.findIndex((number, i) => number !== -2 * (length - 1 - i));
        });
        assert.equal(wrong, -1);
      });

      test(`${language}: a graph's task runs it`, async (t) => {
        const sorted = await run(t, async ({ device, lib }, bundle) => {
          const [before, after] = [new Float32Array([1, 3, 2]), new Float32Array(3)];
          const graph = new lib.TaskGraph("negate")
            .transferToDevice("every", before)
            .task("negate", { op: "kernel", bundle, dispatch: [1], bindings: { factor: -1, before, after } })
            .task("order", { op: "sort", keys: after, out: after })
            .transferToHost("every", after);
          const plan = await device.plan(graph.snapshot());
          await plan.execute();
          before[0] = 7;
          await plan.execute();
          return [...after];
        });
        assert.deepEqual(sorted, [-7, -3, -2]);
      });

      test(`${language}: mistakes are named, and lose nothing`, async (t) => {
        const seen = await run(t, async ({ device, lib, failure }, bundle) => {
          const kernel = (await device.kernel(bundle)).setDispatch([1]).setBinding({ factor: 2 });
          const [key, source] = Object.entries(bundle)[0];
          const broken = await device.kernel({ ...bundle, [key]: source.replace("* factor", "* facter") });
          const gone = device.upload(new Float32Array(3));
          const foreign = (await lib.openDevice()).upload(new Float32Array(3));
          return {
            early: await failure(() => kernel.getOutput()),
            missing: await failure(() => kernel.execute()),
            unknown: await failure(() => kernel.setBinding({ factor: 5, befor: [1] })),
            type: await failure(() => kernel.setBinding("before", new Uint32Array(3))),
            count: await failure(() => kernel.setBinding("factor", [1, 2])),
            syntax: await failure(() => broken.execute()),
            foreign: await failure(() => kernel.setBinding("before", foreign)),
            aliased: await failure(() => kernel.setBinding({ before: gone, after: gone }).execute()),
            gone: await failure(() => gone.destroy() || kernel.execute()),
            output: [...(await (await kernel.setBinding({ before: [1, 2], after: [0, 0] }).execute()).getOutput())],
            destroyed: await failure(() => kernel.destroy() || kernel.execute()),
          };
        });
        const lines = Object.values(shader)[0].split("\n");
        const place = (pattern, word) => {
          const line = lines.findIndex((text) => pattern.test(text));
          return `line ${line + 1}, column ${lines[line].indexOf(word) + 1}`;
        };
        assert.match(seen.early, /^invalid-argument: the kernel is without an output/);
        assert.match(seen.missing, /^invalid-argument: before \(line \d, column \d+\) is not bound/i);
        assert.match(seen.unknown, /^invalid-argument: .*"befor"; expected one of the shader's: .*factor.*OFFSET/);
        assert.match(seen.type, /^invalid-argument: before .* is an array of 3 u32; expected an array of f32/i);
        assert.ok(seen.count.includes(`factor (${place(/factor/, "factor")}) is a list of 2 numbers`), seen.count);
        assert.ok(
          seen.syntax.startsWith(`compile: a shader did not compile: ${place(/\* factor/, "factor")}`),
          seen.syntax,
        );
        assert.match(seen.foreign, /^invalid-argument: before is an array of another device/);
        assert.match(seen.aliased, /^invalid-argument: .* is the same array as/);
        assert.equal(seen.gone.replace("after", "before"), "destroyed: before was destroyed");
        assert.deepEqual(seen.output, [2, 4]);
        assert.equal(seen.destroyed, "destroyed: the kernel was destroyed");
      });
    }

    test("a bundle with no shader for this device is unsupported", async (t) => {
      const message = await inPage(session, t, ({ device, failure, shaders: { wgsl, es300 } }) =>
        failure(() =>
          device.kernel({ ...(device.gpuDevice ? { webgl: es300 } : { wgsl }), output: { name: "after" } }),
        ),
      );
      assert.match(message, /^unsupported: .*the bundle has/);
    });

    if (kind !== "chromium-without-webgpu") return;

    test("WebGL takes integer arrays, matrices, struct members and lengths", async (t) => {
      const output = await inPage(session, t, async ({ device }) => {
        const webgl = `#version 300 es
          precision highp float;
          precision highp int;
          struct Settings { mat2x3 turn; uint base; };
          uniform Settings settings;
          uniform highp isampler2D steps;
          uniform int steps_length;
          uniform float spare;
          out uint sum;
          void main() {
            int step = texelFetch(steps, ivec2(gl_FragCoord.xy), 0).r;
            sum = settings.base + uint(step * steps_length + int(settings.turn[1].x));
          }`;
        const kernel = await device.kernel({ webgl, output: { name: "sum", length: 2 } });
        kernel.setBinding({ turn: [1, 2, 3, 40, 5, 6], base: 2 ** 31, steps: new Int32Array([-1, 3]), spare: 0 });
        const output = await (await kernel.execute()).getOutput();
        return [output.constructor.name, ...output];
      });
      assert.deepEqual(output, ["Uint32Array", 2 ** 31 + 38, 2 ** 31 + 46]);
    });

    test("a lost WebGL context rejects, and the next execution works", async (t) => {
      const seen = await inPage(session, t, async ({ device, failure, intercept, shaders }) => {
        const kernel = await device.kernel({ webgl: shaders.es300, output: { name: "after", length: 1 } });
        const lose = function () {
          this.getExtension("WEBGL_lose_context").loseContext();
        };
        kernel.setBinding({ factor: 2, before: [3] });
        const lost = await intercept(WebGL2RenderingContext.prototype, "drawArrays", lose, () =>
          failure(() => kernel.execute()),
        );
        return [lost, await failure(() => kernel.getOutput()), ...(await (await kernel.execute()).getOutput())];
      });
      assert.deepEqual(seen, [...Array(2).fill("device-lost: the WebGL context was lost"), 6]);
    });
  });
}
