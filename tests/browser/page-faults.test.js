// The element says what happened, keeps what it has, and works again.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { useBrowser } from "./support/browser.js";
import {
  assertAllCorrect,
  call,
  openEmbed,
  override,
  patchWorker,
  press,
  SMALL_PRODUCT,
  shows,
  textOf,
} from "./support/element.js";

const WASM = ["/dist/gpu-crossover-compare_bg.wasm", "/dist/gpu-crossover-compare-relaxed_bg.wasm"];

async function workersEnd(page, limitMs = 30_000) {
  for (let waited = 0; page.workers().length > 0; waited += 50) {
    assert.ok(waited < limitMs, `${page.workers().length} workers are left`);
    await sleep(50);
  }
}

describe("with WebGPU", () => {
  const session = useBrowser();

  test("a lost device", async (t) => {
    const restore = await patchWorker(session, t, () => {
      const { createComputePipeline } = GPUDevice.prototype;
      const first = new Set();
      // The second device to compile anything is the one that outlives the cold runs.
      GPUDevice.prototype.createComputePipeline = function (descriptor) {
        if (first.add(this).size > 1) this.destroy();
        return createComputePipeline.call(this, descriptor);
      };
    });
    const page = await openEmbed(session, t, SMALL_PRODUCT);
    assert.equal((await call(page, "run")).code, "device-lost");
    await shows(page, "The GPU was lost");
    assert.match(await textOf(page, "[role=log]"), /Best CPU.*Correct/s);
    restore();
    assertAllCorrect(await call(page, "run"), 5);
    assert.equal(await textOf(page, ".tasks"), "");
  });

  test("a wrong result, on a device with no timestamp queries", async (t) => {
    await patchWorker(session, t, () => {
      if (!self.GPUAdapter) return;
      GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {};
      Object.defineProperty(GPUAdapter.prototype, "features", { value: new Set() });
    });
    const page = await openEmbed(session, t, SMALL_PRODUCT);
    await call(page, "run");
    const log = await textOf(page, "[role=log]");
    assert.match(log, /A result was wrong.*GPU, resident.*Wrong/s);
    assert.doesNotMatch(log, /as fast/);
    await press(page, "Details");
    await shows(page, "gave no timestamp queries");
  });

  test("removing an embed ends its run and its workers, and with them its device", async (t) => {
    const page = await openEmbed(session, t, "<gpu-crossover></gpu-crossover>");
    await page.evaluate(() => {
      window.running = new Set();
      window.Worker = class extends Worker {
        constructor(...given) {
          super(...given);
          window.running.add(this);
        }
        terminate() {
          window.running.delete(this);
          super.terminate();
        }
      };
    });
    const running = () => page.evaluate(() => window.running.size);
    const outcome = call(page, "run");
    await shows(page, "GPU, cold", ".step");
    assert.ok(page.workers().length > 0);
    assert.ok((await running()) > 0);
    await page.$eval("gpu-crossover", (element) => element.remove());
    assert.equal((await outcome).name, "AbortError");
    assert.equal(await running(), 0);
    // Chromium keeps a terminated worker while its shaders compile, which takes a software adapter many seconds.
    await workersEnd(page, page.getDefaultTimeout());
  });
});

describe("without WebGPU", () => {
  const session = useBrowser("chromium-without-webgpu");

  test("cancelling does not wait for the work in hand", async (t) => {
    const page = await openEmbed(session, t, '<gpu-crossover job="matmul" size="2048"></gpu-crossover>');
    await page.$eval("gpu-crossover", (element) => {
      window.outcome = element.run().catch((error) => error.name);
    });
    await shows(page, "CPU, one core", ".step");
    const outcome = await page.$eval("gpu-crossover", (element) => {
      element.cancel();
      return Promise.race([window.outcome, new Promise((resolve) => setTimeout(resolve, 0, "still pending"))]);
    });
    assert.equal(outcome, "AbortError");
    await shows(page, "Cancelled");
    await workersEnd(page);
    await page.$eval("gpu-crossover", (element) => element.setAttribute("size", "16"));
    assertAllCorrect(await call(page, "run"), 0);
    await workersEnd(page);
  });

  for (const [name, paths, route] of [
    ["a missing wasm file", WASM, { status: 404, body: "" }],
    ["a page in the wasm file's place", WASM, { body: "<!doctype html>" }],
    ["a missing worker script", ["/dist/worker.js"], { status: 404, body: "" }],
  ]) {
    test(name, async (t) => {
      const restorers = paths.map((path) => override(session, t, path, route));
      const page = await openEmbed(session, t, SMALL_PRODUCT);
      assert.equal((await call(page, "run")).code, "load-failed");
      await shows(page, "did not load");
      await shows(page, paths[0].replace("/dist/", ""));
      for (const restore of restorers) restore();
      assertAllCorrect(await call(page, "run"), 0);
    });
  }

  test("a wasm file served with the wrong type still works", async (t) => {
    for (const path of WASM) override(session, t, path, { headers: { "Content-Type": "text/plain" } });
    assertAllCorrect(await call(await openEmbed(session, t, SMALL_PRODUCT), "run"), 0);
  });
});
