// Whatever stalls is named after its deadline, and the rest goes on.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useBrowser } from "./support/browser.js";
import { assertAllCorrect, call, FULL_PRODUCT, openEmbed, override, patchWorker, shows } from "./support/element.js";

const twoCores = () => Object.defineProperty(Object.getPrototypeOf(navigator), "hardwareConcurrency", { value: 2 });
const ran = ({ results }) => results.map(({ id }) => id);
const failed = ({ skipped }) => skipped.filter(({ cause }) => cause === "failed").map(({ id, reason }) => [id, reason]);

describe("with WebGPU", () => {
  const session = useBrowser();

  test("a GPU that never opens", async (t) => {
    await patchWorker(session, t, () => {
      GPUAdapter.prototype.requestDevice = () => new Promise(() => {});
    });
    const page = await openEmbed(session, t, FULL_PRODUCT);
    assertAllCorrect(await call(page, "run"), 0);
    await shows(page, "its GPU could not be used: the GPU gave no answer in 15 s.");
  });

  test("a GPU that stalls only while its time is being broken down", async (t) => {
    await patchWorker(session, t, () => {
      const { postMessage } = self;
      const entered = new Set();
      const { resolveQuerySet } = GPUCommandEncoder.prototype;
      self.postMessage = (message, transfer) => {
        entered.add(message.step?.id);
        postMessage(message, transfer);
      };
      // After the last contender has entered, only the breakdown asks for timestamps.
      GPUCommandEncoder.prototype.resolveQuerySet = function (...given) {
        if (entered.has("javascript")) GPUBuffer.prototype.mapAsync = () => new Promise(() => {});
        return resolveQuerySet.apply(this, given);
      };
    });
    const page = await openEmbed(session, t, FULL_PRODUCT);
    assertAllCorrect(await call(page, "run"), 5);
    await shows(page, "could not be measured: the GPU gave no answer in 15 s");
  });

  test("a GPU that stops answering", async (t) => {
    await patchWorker(session, t, () => {
      const { postMessage } = self;
      self.postMessage = (message, transfer) => {
        if (message.step?.id === "gpu-naive") GPUBuffer.prototype.mapAsync = () => new Promise(() => {});
        postMessage(message, transfer);
      };
    });
    const page = await openEmbed(session, t, FULL_PRODUCT);
    const report = await call(page, "run");
    assertAllCorrect(report, 3);
    assert.ok(ran(report).includes("javascript"));
    assert.deepEqual(
      failed(report),
      ["gpu-naive", "gpu-tiled"].map((id) => [id, "the GPU gave no answer in 15 s"]),
    );
    await shows(page, "Left out: the GPU gave no answer");
  });
});

describe("without WebGPU", () => {
  const session = useBrowser("chromium-without-webgpu");

  test("the page starts the team, so a worker need not be able to", async (t) => {
    await patchWorker(session, t, `() => { (${twoCores})(); self.Worker = class { constructor() { for (;;); } } }`);
    const report = await call(await openEmbed(session, t, FULL_PRODUCT), "run");
    assertAllCorrect(report, 0);
    assert.deepEqual(ran(report), ["cpu", "cpu-all-cores", "javascript"]);
  });

  for (const [name, script, reason] of [
    ["cannot be made", "null", /^a worker failed: worker\.js did not start: Error: refused \(/],
    ["throws as it starts", '"throw new Error(`broken`)"', /^a worker failed: worker\.js did not start: .*broken \(/],
    ["never starts", '""', /^a worker.* no answer in 15 s$/],
  ]) {
    test(`a member of the team that ${name}`, async (t) => {
      await patchWorker(session, t, twoCores);
      const page = await openEmbed(session, t, FULL_PRODUCT);
      await page.evaluate(`{
        let started = 0;
        window.Worker = class extends Worker {
          constructor(url, options) {
            const script = ++started === 3 ? ${script} : undefined;
            if (script === null) throw new Error("refused");
            super(script === undefined ? url : URL.createObjectURL(new Blob([script])), script === undefined ? options : {});
          }
        };
        0;
      }`);
      const report = await call(page, "run");
      assert.deepEqual(ran(report), ["cpu", "javascript"]);
      assert.equal(failed(report)[0][0], "cpu-all-cores");
      assert.match(failed(report)[0][1], reason);
      await shows(page, "Left out: a worker");
    });
  }

  test("a contender that hangs the racing worker's thread", async (t) => {
    await patchWorker(session, t, () => {
      Float32Array.prototype.sort = () => {
        for (;;);
      };
    });
    const page = await openEmbed(session, t, '<gpu-crossover size="256"></gpu-crossover>');
    const report = await call(page, "run");
    assertAllCorrect(report, 0);
    assert.ok(ran(report).includes("cpu"));
    assert.deepEqual(failed(report), [["javascript", "the worker hung, and gave no sign of life for 30 s"]]);
  });

  test("a download that stops halfway gives way to the other build", async (t) => {
    override(session, t, "/dist/gpu-crossover-compare-relaxed_bg.wasm", { stalls: true });
    const oneCore = () => Object.defineProperty(WorkerNavigator.prototype, "hardwareConcurrency", { value: 1 });
    await patchWorker(session, t, oneCore);
    const page = await openEmbed(session, t, FULL_PRODUCT);
    assert.equal((await call(page, "run")).relaxedSimd, false);
    await shows(page, "the browser reports no further core");
  });

  test("a download that nothing can replace is named", async (t) => {
    const page = await openEmbed(session, t, FULL_PRODUCT);
    const restore = override(session, t, "/dist/worker.js", { stalls: true });
    assert.equal((await call(page, "run")).code, "load-failed");
    await shows(page, "worker.js did not start: no answer in 15 s");
    restore();
    assertAllCorrect(await call(page, "run"), 0);
  });
});
