// `compare` and `sweep`, as the library exports them.
import assert from "node:assert/strict";
import { availableParallelism } from "node:os";
import { describe, test } from "node:test";
import { useBrowser } from "./support/browser.js";
import { assertAllCorrect } from "./support/element.js";

const compare = (page, options) =>
  page.evaluate(async (given) => {
    const { compare } = await import("/dist/crossover.js");
    return compare(given).catch(({ code, message }) => ({ code, message }));
  }, options);

const AWKWARD = { job: "matmul", size: 1, m: 37, n: 21, k: 50, alpha: -0.5, beta: 3, transposeA: true, padded: true };

describe("with WebGPU", () => {
  const session = useBrowser();

  test("a sort's report has every contender, checked and with consistent figures", async (t) => {
    const report = await compare(await session.open(t), { job: "sort", size: 1000, seed: 7 });
    assertAllCorrect(report, 5);
    assert.deepEqual([report.version, report.job, report.size, report.seed], [1, "sort", 1000, 7]);
    assert.deepEqual(
      report.results.filter(({ id }) => id !== "cpu-all-cores").map(({ id, on, mode }) => [id, on, mode].join()),
      [
        "cpu,cpu,",
        "gpu-cold,gpu,cold",
        "gpu-round-trip,gpu,round-trip",
        "gpu-resident,gpu,resident",
        "gpu-bitonic,gpu,resident",
        "gpu-radix,gpu,resident",
        "javascript,cpu,",
      ],
    );
    const best = Math.min(...report.results.filter(({ on }) => on === "cpu").map(({ medianMs }) => medianMs));
    for (const { minMs, medianMs, maxMs, runs, rate, speedup } of report.results) {
      assert.ok(minMs > 0 && minMs <= medianMs && medianMs <= maxMs && runs >= 1);
      assert.deepEqual([rate, speedup], [1e6 / medianMs, best / medianMs]);
    }
    assert.equal(report.breakdown.timestamps, true);
    assert.notDeepEqual(report.shaders["gpu-bitonic"], report.shaders["gpu-radix"]);
    assert.match(report.shaders["gpu-radix"][0].wgsl, /@compute/);
  });

  test("a product with every option is correct for every contender", async (t) => {
    assertAllCorrect(await compare(await session.open(t), AWKWARD), 5);
  });

  test("a GPU that runs no kernels is wrong, and wins nothing", async (t) => {
    const page = await session.open(t);
    await page.evaluate(() => {
      GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {};
    });
    const { results } = await compare(page, { job: "matmul", size: 16 });
    assert.equal(results.filter(({ on }) => on === "gpu").length, 5);
    for (const { id, on, correct, speedup } of results) {
      assert.deepEqual([correct, speedup !== undefined], [on === "cpu", on === "cpu"], id);
    }
  });

  test("a sweep reports as it goes, and ends with a crossover for each mode", async (t) => {
    const page = await session.open(t);
    const { sweep, counts } = await page.evaluate(async () => {
      const counts = new Set();
      const onProgress = ({ partial }) => counts.add(partial.reports.length);
      const sweep = await (await import("/dist/crossover.js")).sweep({ job: "matmul", maxSize: 64, onProgress });
      return { sweep, counts: [...counts] };
    });
    assert.deepEqual(counts, [0, 1, 2]);
    assert.deepEqual(
      sweep.reports.map(({ size }) => size),
      [16, 32, 64],
    );
    assert.deepEqual(
      sweep.crossovers.map(({ mode }) => mode),
      ["cold", "round-trip", "resident"],
    );
  });

  test("an abort rejects at once, and every device is then destroyed", async (t) => {
    const page = await session.open(t);
    const name = await page.evaluate(async () => {
      const { requestDevice } = GPUAdapter.prototype;
      const devices = [];
      GPUAdapter.prototype.requestDevice = async function (options) {
        devices.push(await requestDevice.call(this, options));
        return devices.at(-1);
      };
      const controller = new AbortController();
      const onProgress = ({ next }) => next === "gpu-round-trip" && controller.abort();
      const { compare } = await import("/dist/crossover.js");
      const error = await compare({ job: "matmul", size: 16, signal: controller.signal, onProgress }).catch(
        (thrown) => thrown,
      );
      await Promise.all(devices.map((device) => device.lost));
      return devices.length > 1 && error.name;
    });
    assert.equal(name, "AbortError");
  });
});

describe("without WebGPU", () => {
  const session = useBrowser("chromium-without-webgpu");

  test("the CPU contenders agree on every type and distribution, and the GPU's are skipped", async (t) => {
    const page = await session.open(t);
    for (const options of [
      { job: "sort", size: 5000, keys: "i32", distribution: "few" },
      { job: "sort", size: 5000, keys: "u32", distribution: "reversed" },
      { job: "sort", size: 0 },
      { ...AWKWARD, transposeA: false, transposeB: true },
    ]) {
      const report = await compare(page, options);
      assertAllCorrect(report, 0);
      assert.equal(report.results.length, availableParallelism() > 1 ? 3 : 2);
      assert.equal(report.skipped.filter(({ cause }) => cause === "no-gpu").length, 5);
    }
  });

  test("another frame's signal is accepted, and aborts with its reason", async (t) => {
    const page = await session.open(t);
    const outcomes = await page.evaluate(async () => {
      const { compare, sweep } = await import("/dist/crossover.js");
      const frame = document.body.appendChild(document.createElement("iframe")).contentWindow;
      const aborted = (call, options) => {
        const controller = new frame.AbortController();
        const { signal } = controller;
        return call({ job: "sort", ...options, signal, onProgress: () => controller.abort() }).then(
          () => "finished",
          (thrown) => (thrown === signal.reason ? thrown.name : String(thrown)),
        );
      };
      const { size } = await compare({ job: "sort", size: 16, signal: new frame.AbortController().signal });
      return [size, await aborted(compare, { size: 16 }), await aborted(sweep, { maxSize: 512 })];
    });
    assert.deepEqual(outcomes, [16, "AbortError", "AbortError"]);
  });

  test("bad options are named", async (t) => {
    const page = await session.open(t);
    for (const [options, code, wording] of [
      [{ job: "sort", size: 2 ** 40 }, "too-large", /size is 1099511627776.*67108864/],
      [{ job: "matmul", size: 8193 }, "too-large", /size is 8193.*8192/],
      [{ job: "sort", size: -1 }, "invalid-argument", /size is -1/],
      [{ job: "sort", size: 1.5 }, "invalid-argument", /size is 1.5/],
      [{ job: "fft", size: 4 }, "invalid-argument", /job is "fft"/],
      [{ size: 4 }, "invalid-argument", /job is undefined/],
      [{ job: "sort", size: 4, sede: 1 }, "invalid-argument", /"sede"/],
      [{ job: "sort", size: 4, signal: 1 }, "invalid-argument", /signal/],
      [{ job: "sort", size: 4, signal: { aborted: false } }, "invalid-argument", /signal/],
      [{ job: "matmul", size: 4, alpha: 1e30 }, "invalid-argument", /alpha is 1e\+30/],
      [null, "invalid-argument", /options is null/],
    ]) {
      const error = await compare(page, options);
      assert.equal(error.code, code, error.message);
      assert.match(error.message, wording);
    }
  });
});
