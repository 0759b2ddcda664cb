// Compute GLSL gives the numbers that its specification says, or is refused by name at its line.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useBrowser } from "./support/browser.js";
import { out } from "./support/glsl/case.js";
import { features } from "./support/glsl/features.js";
import { language } from "./support/glsl/language.js";
import { programs } from "./support/glsl/programs.js";
import { inPage } from "./support/in-page.js";

const CASES = { ...language, ...features, ...programs };

/** Gives each shader's output, or its failure. */
async function runAll({ device }, cases) {
  const outcomes = [];
  for (const { glsl, expected, bindings, dispatch } of cases) {
    try {
      const kernel = await device.kernel({ glsl, output: { name: "o", length: expected.length } });
      await kernel.setDispatch(dispatch).setBinding(bindings).execute();
      outcomes.push([...(await kernel.getOutput())]);
    } catch (error) {
      outcomes.push(`${error.code}: ${error.message}`);
    }
  }
  return outcomes;
}

for (const kind of ["chromium", "firefox"]) {
  describe(kind, () => {
    const session = useBrowser(kind);

    test("GLSL runs", async (t) => {
      const outcomes = await inPage(session, t, runAll, Object.values(CASES));
      for (const [index, [name, { expected }]] of Object.entries(CASES).entries()) {
        await t.test(name, () => {
          const outcome = outcomes[index];
          assert.ok(Array.isArray(outcome), outcome);
          const rounded = outcome.map((number, i) => (Math.abs(number - expected[i]) < 1e-4 ? expected[i] : number));
          assert.deepEqual(rounded, expected);
        });
      }
    });

    if (kind !== "chromium") return;

    test("what is wrong or not supported is named, at its line and column", async (t) => {
      // `@` marks the place.
      const refusals = {
        "void main() { o[0] = @subgroupAdd(1.0); }": "subgroupAdd is not supported",
        "void main() { o[0] = @gl_SubgroupSize; }": "gl_SubgroupSize is not supported",
        "void main() { @atomicOr(o[0], 1.0); }": "atomicOr of float is not supported",
        "void main() { @double d = 1.0; }": "double is not supported",
        "void main() { @uint64_t big; }": "uint64_t is not supported",
        "void main() { o[0] = @1.0lf; }": "the 64-bit literal 1.0lf is not supported",
        "void main() { /* é */ o[0] = @−1; }": "'−' is no character of GLSL",
        '#@include "common.glsl"': "#include is not supported",
        "#@if 1": "has no #endif",
        "#if 1 @/ 0": "1 / 0 has no value",
        "#if 1 @2": "expected an operator, found a number",
        "void main() { o[0] = @5000000000; }": "5000000000 is not a 32-bit integer",
        "void main() { float @big[2048][1024]; }": "big holds 2097152 numbers, past the limit of 1048576",
        "shared vec4 @big[1 << 27];": "big takes 2147483648 bytes, past the limit of 2147483647",
        "layout(@local_size_y = 100000) in;": "is 100000; expected 1 to 16384",
        "layout(@row_major) uniform U { mat4 m; };": "layout(row_major) is not supported",
        "layout(@scalar) buffer B { vec3 v[]; };": "layout(scalar) is not supported",
        "buffer @B { float v[]; } many[2];": "B, an array of blocks, is not supported",
        "layout(binding = 0) buffer @B { uint v[]; }; void main() { o[0] = v[0]; }": "at the binding of Out",
        "uniform image2D @picture; void main() { imageStore(picture, ivec2(0), vec4(0)); }": "is neither a uniform",
        "buffer @B { float v[][]; };": "only the first size may be missing",
        "void f(); void f() { @f(); } void main() { f(); }": "recursive",
        "void main() { float t[@int(o[1])]; }": "an array's size must be a constant integer",
        "void main() { int i = @1.5; }": "expected int, found float",
        "void main() { o[0] = 1.0 @}": "expected `;`, found `}`",
        "void main() { o[0] = @pow(vec2(1), vec3(1)); }": "there is no function pow(vec2, vec3)",
        "void main() { int i; @atomicAdd(i, 1); }": "in a writable buffer or in shared memory",
        "readonly buffer B { float v[]; }; void main() { v[0] @= 1.0; }": "cannot be assigned to",
        "uniform float @gain; void main() { o[0] = gain; }": "is not bound",
      };
      const source = (line) => `\ufeff#version 450\r\n${out("float")}\n${line.replace("@", "")}\n`;
      const cases = Object.keys(refusals).map((line) => ({
        glsl: source(line),
        expected: [0],
        bindings: {},
        dispatch: [1],
      }));
      const outcomes = await inPage(session, t, runAll, cases);
      const wrong = Object.entries(refusals).flatMap(([line, words], index) => {
        const parts = [`line 3, column ${line.indexOf("@") + 1}`, words];
        return parts.every((part) => outcomes[index].includes(part)) ? [] : [[line, outcomes[index]]];
      });
      assert.deepEqual(wrong, []);
    });

    test("a workgroup past the device's limits is refused with the way out, and loses nothing", async (t) => {
      const seen = await inPage(session, t, async ({ lib, failure }) => {
        const device = await lib.openDevice({ portable: true });
        const glsl = `#version 450
          layout(local_size_x_id = 0, local_size_y_id = 1) in; layout(constant_id = 2) const int N = 1;
          shared uint t[N]; buffer Out { uint o[1]; }; void main() { atomicAdd(o[0], atomicExchange(t[0], 0) * 0 + 1); }`;
        const kernel = (await device.kernel({ glsl, output: { name: "o" } })).setDispatch([1]);
        const run = (x, y, N) => kernel.setBinding({ local_size_x: x, local_size_y: y, N }).execute();
        const failures = [];
        for (const sizes of [
          [512, 1, 1],
          [32, 32, 1],
          [1, 1, 4097],
        ])
          failures.push(await failure(() => run(...sizes)));
        return [...failures, (await (await run(16, 16, 4096)).getOutput())[0]];
      });
      assert.match(seen[0], /^compile: .* is 512, .* limit of 256; .*maxComputeWorkgroupSizeX in requiredLimits/);
      assert.match(seen[1], /^compile: .* is 1024, .* limit of 256; .*maxComputeInvocationsPerWorkgroup/);
      assert.match(seen[2], /^compile: .* is 16388, .* limit of 16384; .*maxComputeWorkgroupStorageSize/);
      assert.equal(seen[3], 256);
    });

    test("a device array fills a std430 uniform with no padding in its matrices", async (t) => {
      const output = await inPage(session, t, async ({ device }) => {
        const glsl = `#version 450
          layout(std430, binding = 1) uniform U { mat2 turn; float last; } u;
          buffer Out { float o[2]; }; void main() { o[0] = u.turn[1].x; o[1] = u.last; }`;
        const kernel = (await device.kernel({ glsl, output: { name: "o" } })).setDispatch([1]);
        await kernel.setBinding("u", device.upload(Float32Array.of(1, 2, 3, 4, 5, 0))).execute();
        return [...(await kernel.getOutput())];
      });
      assert.deepEqual(output, [3, 5]);
    });

    test("a specialisation constant resizes a buffer between runs, and a bad one loses nothing", async (t) => {
      const seen = await inPage(session, t, async ({ device, failure }) => {
        const glsl = `#version 450
          layout(constant_id = 0) const uint N = 1; buffer Out { uint o[N]; }; void main() { o[N - 1] = N; }`;
        const kernel = (await device.kernel({ glsl, output: { name: "o" } })).setDispatch([1]);
        const run = async (bindings) => (await (await kernel.setBinding(bindings).execute()).getOutput()).join();
        return [await run({}), await run({ N: 3 }), await failure(() => run({ N: 1.5 })), await run({})];
      });
      assert.deepEqual(seen.toSpliced(2, 1), ["1", "0,0,3", "0,0,3"]);
      assert.match(seen[2], /^invalid-argument: N \(line 2, column \d+\) is 1.5; expected a whole number/);
    });

    test("only barriers that WGSL would refuse are made to run in lockstep", async (t) => {
      const names = await inPage(
        session,
        t,
        async ({ device }, programs) => {
          const names = [];
          for (const [name, { glsl, bindings }] of Object.entries(programs)) {
            const kernel = (await device.kernel({ glsl, output: { name: "o" } })).setBinding(bindings);
            if (kernel.getTranslation().wgsl.includes("_asleep")) names.push(name);
          }
          return names;
        },
        programs,
      );
      assert.deepEqual(names, ["n bodies, in tiles"]);
    });
  });
}
