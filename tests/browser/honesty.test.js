// The page claims no more than it knows, and says what it left out.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useBrowser } from "./support/browser.js";
import {
  appears,
  call,
  copied,
  downloaded,
  FULL_PRODUCT,
  openEmbed,
  patchWorker,
  press,
  SMALL_PRODUCT,
  shows,
  textOf,
} from "./support/element.js";

const IPHONE =
  "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 Version/26.0 Mobile/15E148 Safari/604.1";
const SORT = '<gpu-crossover view="full"></gpu-crossover>';
const reporting = (name, value) => (page) =>
  page.evaluateOnNewDocument(`Object.defineProperty(navigator, "${name}", { value: ${JSON.stringify(value)} })`);

describe("with WebGPU", () => {
  const session = useBrowser();

  test("a GPU that is refused is not called missing", async (t) => {
    await patchWorker(session, t, () => {
      GPUAdapter.prototype.requestDevice = () => Promise.reject(new Error("The <b>driver</b> is blocked."));
    });
    const page = await openEmbed(session, t, SMALL_PRODUCT);
    await call(page, "run");
    const log = await textOf(page, "[role=log]");
    assert.match(log, /could not be used: the WebGPU adapter gave no device: The <b>driver<\/b> is blocked\. The CPU/);
    assert.doesNotMatch(log, /offers no GPU adapter/);
  });
});

describe("without WebGPU", () => {
  const session = useBrowser("chromium-without-webgpu");

  test("with little memory a sweep stops early, and one that is cut short does not replace it", async (t) => {
    const page = await openEmbed(session, t, SORT, reporting("deviceMemory", 0.5));
    await shows(page, "up to 67 MB of memory");
    const whole = await call(page, "sweep");
    const last = whole.reports.at(-1).size;
    assert.ok(whole.cutShort === "memory" && last >= 2 ** 18 && last <= 2 ** 19, `${whole.cutShort} at ${last}`);
    await shows(page, `This sweep stopped at ${last.toLocaleString("en")} keys`);

    await press(page, "Find the crossover");
    await shows(page, "This device (2)");
    await press(page, "Cancel");
    await shows(page, "This sweep was cut short");
    const { sweeps } = JSON.parse(await downloaded(page, "Download JSON"));
    assert.deepEqual(
      sweeps.map(({ cutShort }) => cutShort),
      ["memory", "unfinished"],
    );
    assert.equal(sweeps[0].reports.at(-1).results[0].medianMs, whole.reports.at(-1).results[0].medianMs);
    assert.match(await copied(page, () => press(page, "Copy as Markdown")), /sweep stopped at.*was cut short/s);

    await call(page, "sweep");
    assert.doesNotMatch(await textOf(page, ".sweep"), /cut short|\(2\)/);
  });

  test("on an iPhone the page promises less memory, and doubts the count of cores", async (t) => {
    await patchWorker(session, t, () => Object.defineProperty(navigator, "hardwareConcurrency", { value: 4 }));
    const page = await openEmbed(session, t, FULL_PRODUCT, reporting("userAgent", IPHONE));
    await shows(page, "up to 400 MB of memory");
    await call(page, "run");
    await appears(page, "[data-id=cpu-all-cores]");
    await shows(page, "4 workers, by the browser's count of cores");
    await shows(page, "Safari reports 4 or 8 cores");
  });
});
