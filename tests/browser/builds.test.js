// The wasm comes with and without relaxed SIMD, and each browser gets the one that it can run.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useBrowser } from "./support/browser.js";
import { assertAllCorrect, call, openEmbed, override } from "./support/element.js";

const PRODUCT = '<gpu-crossover job="matmul" size="16" m="70"></gpu-crossover>';

/** Runs the CPU's suite, and gives the error of one multiply, which only a fused one keeps. */
async function useTheCpu() {
  const { library } = await import("/tests/browser/library/harness.js");
  const device = await library.openDevice({ backend: "cpu" });
  for (const check of Object.values((await import("/tests/browser/library/cpu.js")).cases)) await check(device);
  const near = 1 + 2 ** -12;
  const a = { rows: 1, cols: 2, data: Float32Array.of(-1, near) };
  const b = { rows: 2, cols: 1, data: Float32Array.of(near * near, near) };
  return (await device.matmul(a, b)).data[0];
}

for (const [kind, relaxed] of [
  ["chromium-without-webgpu", true],
  ["firefox-without-relaxed-simd", false],
]) {
  describe(kind, () => {
    const session = useBrowser(kind);
    const fetched = () => [...new Set(session.server.requests.splice(0).filter((path) => path.endsWith(".wasm")))];
    const suffix = relaxed ? "-relaxed_bg.wasm" : "_bg.wasm";

    test("the CPU backend is exact", async (t) => {
      assert.equal(await (await session.open(t)).evaluate(useTheCpu), relaxed ? 2 ** -24 : 0);
      assert.deepEqual(fetched(), [`/dist/gpu-crossover${suffix}`]);
    });

    test("the race is correct, and says which build it had", async (t) => {
      const report = await call(await openEmbed(session, t, PRODUCT), "run");
      assertAllCorrect(report, 0);
      assert.equal(report.relaxedSimd, relaxed);
      assert.deepEqual(fetched(), [`/dist/gpu-crossover-compare${suffix}`]);
    });

    if (!relaxed) return;
    test("a site that has only the plain file still works", async (t) => {
      override(session, t, `/dist/gpu-crossover-compare${suffix}`, { status: 404, body: "" });
      const report = await call(await openEmbed(session, t, PRODUCT), "run");
      assertAllCorrect(report, 0);
      assert.equal(report.relaxedSimd, false);
    });
  });
}
