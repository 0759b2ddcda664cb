// The built page, from a sub-path, as its reader uses it.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { slow } from "../slow.js";
import { isSpared, stretchDeadlines } from "./library/patience.js";
import { useBrowser } from "./support/browser.js";
import {
  appears,
  assertAccessible,
  assertAllCorrect,
  call,
  choose,
  copied,
  downloaded,
  FULL_PRODUCT,
  fixture,
  idle,
  inside,
  OPENER,
  openEmbed,
  patchWorker,
  press,
  pressOnPage,
  SMALL_PRODUCT,
  shows,
  textOf,
} from "./support/element.js";

describe("with WebGPU", () => {
  const session = useBrowser();

  test("the page runs its default on load, and again on a change", async (t) => {
    const page = await session.open(t, "/dist/");
    await idle(page);
    const log = await textOf(page, "[role=log]");
    for (const wording of [
      /32,768 keys/,
      /GPU, cold/,
      /GPU, round trip/,
      /GPU, resident/,
      /software adapter/,
      /Adapter: \w/,
      /keys\/s/,
      /\d samples/,
    ]) {
      assert.match(log, wording);
    }
    assert.doesNotMatch(log, /Wrong|would take/);
    await shows(page, "timestamp queries", ".breakdown");
    await press(page, "Why each kernel");
    await press(page, "WGSL:");
    await shows(page, "@compute", ".ladder");

    await page.click(inside("[value=matmul]"));
    assert.equal(
      await page.$eval(inside("select"), (select) => [select.value, select.options[0].value, select.length].join()),
      "1024,16,9",
    );
    await (await page.$(inside("select"))).select("16");
    await shows(page, "Matrix product · 16 × 16");
    await idle(page);
    assert.equal(new URL(page.url()).search, "?v=2&job=matmul&size=16&seed=1");
  });

  test("a tuning is remembered and used, and a bad one is forgotten", async (t) => {
    const page = await openEmbed(session, t, SMALL_PRODUCT);
    const stored = () => page.evaluate(() => localStorage.getItem("gpu-crossover-profile"));
    await page.evaluate(() => localStorage.setItem("gpu-crossover-profile", '{"version":99}'));
    await press(page, "Options");
    assertAllCorrect(await call(page, "run"), 5);
    await shows(page, "could not be used");
    assert.equal(await stored(), null);

    const quickly = (stretch, spares) => {
      stretch();
      const { createShaderModule } = GPUDevice.prototype;
      GPUDevice.prototype.createShaderModule = function (module) {
        const empty = { code: "@compute @workgroup_size(1) fn main() {}" };
        return createShaderModule.call(this, spares(module.code) ? module : empty);
      };
    };
    const patch = slow.skip ? `() => (${quickly})(${stretchDeadlines}, ${isSpared})` : stretchDeadlines;
    await patchWorker(session, t, patch, "tools-worker.js");
    page.setDefaultTimeout(400_000);
    await press(page, "Tune for this GPU");
    await shows(page, "tuned for this GPU");
    assert.equal(JSON.parse(await stored()).version, 1);
    await page.reload();
    assertAllCorrect(await call(page, "run"), 5);
    await press(page, "Options");
    await press(page, "Forget the tuning");
    assert.equal(await stored(), null);
  });
});

describe("in Firefox", () => {
  const session = useBrowser("firefox");

  test("every contender is correct, and the polling is flagged", async (t) => {
    const page = await openEmbed(session, t, FULL_PRODUCT);
    assertAllCorrect(await call(page, "run"), 5);
    await shows(page, "Firefox looks for results only at intervals");
  });
});

describe("without WebGPU", () => {
  const session = useBrowser("chromium-without-webgpu");

  test("the page says why, and what to do, and still runs the CPU", async (t) => {
    for (const [mock, wording] of [
      [() => {}, /offers no GPU adapter\. .*chrome:\/\//],
      [() => delete Navigator.prototype.gpu, /has no WebGPU API\. .*chrome:\/\//],
      [() => Object.defineProperty(window, "isSecureContext", { value: false }), /secure context.*https/],
    ]) {
      const page = await session.open(t, "/dist/?size=256", (fresh) => fresh.evaluateOnNewDocument(mock));
      await idle(page);
      const log = await textOf(page, "[role=log]");
      assert.match(log, wording);
      assert.match(log, /CPU, one core.*Correct.*Skipped: no WebGPU/s);
    }
  });

  test("the options reach the run, and the link and the snippets restore them", async (t) => {
    const page = await session.open(t, "/dist/?job=matmul&size=16");
    await press(page, "Options");
    for (const [name, value] of Object.entries({ seed: "42", k: "5", beta: "0.5" })) {
      await page.locator(inside(`[name=${name}]`)).fill(value);
      await page.keyboard.press("Tab");
    }
    await page.click(inside("[name=transpose-b]"));
    const caption = "Matrix product · m 16, n 16, k 5 · β = 0.5 · Transpose B · Seed 42";
    await shows(page, caption);

    const link = await copied(page, () => pressOnPage(page, "Copy link"));
    const script = await copied(page, () => pressOnPage(page, "Copy script snippet"));
    const frame = await copied(page, () => pressOnPage(page, "Copy iframe snippet"));
    await shows(await session.open(t, link), caption);
    for (const snippet of [script, frame]) {
      session.server.routes["/pasted.html"] = { body: `<!doctype html><title>Pasted</title>${snippet}` };
      const embed = (await session.open(t, "/pasted.html")).frames().at(-1);
      await press(embed, "Run");
      await shows(embed, caption);
    }
  });

  test("a link of another version is not guessed at", async (t) => {
    const page = await session.open(t, "/dist/?v=3&size=512");
    assert.match(await page.$eval("[role=alert]", (alert) => alert.textContent), /version 3/);
    assert.equal(await page.$eval(inside("select"), (select) => select.value), "32768");
  });

  test("a heavy size says so before it runs", async (t) => {
    const page = await openEmbed(session, t, '<gpu-crossover size="16777216"></gpu-crossover>');
    assert.match(await textOf(page, ".controls"), /16,777,216 keys · slow, [\d.]+ [MG]B.*This size needs about/s);
  });

  test("a sweep draws as it goes, and shares its chart with another device's file", async (t) => {
    const page = await openEmbed(session, t, '<gpu-crossover view="full"></gpu-crossover>');
    await press(page, "Find the crossover");
    await appears(page, ".chart canvas");
    await press(page, "The chart as a table");
    await shows(page, "1,024 keys", ".sweep");
    await press(page, "Cancel");
    await shows(page, "Cancelled");

    await choose(t, page, OPENER, "other.json", await fixture("results-v1.json"));
    await shows(page, "With upload and read-back, the GPU wins from about 41,000 keys.");
    await shows(
      page,
      "With the data already on it, the GPU starts to win somewhere between 1,200 keys and 3,500 keys.",
    );
    await shows(page, "From a cold start, the GPU never wins, up to 65,536 keys.");
    await shows(page, "<b>Example</b> | GPU", ".answer");
    assert.equal(await page.$(inside(".answer b")), null);

    const saved = await downloaded(page, "Download JSON");
    const markdown = await copied(page, () => press(page, "Copy as Markdown"));
    assert.match(markdown, /\\<b\\>Example\\<\/b\\> \\\| GPU/);
    assert.match(markdown, /^\| GPU, resident \| 0?\d+ µs \(.*\) \| .* \| Correct \|$/m);
    const second = await openEmbed(session, t, '<gpu-crossover view="full"></gpu-crossover>');
    await choose(t, second, OPENER, "both.json", saved);
    await shows(second, "No GPU", ".answer");
    await shows(second, "<b>Example</b>", ".answer");
    assert.equal(await textOf(second, ".legend.names"), "both\nother");

    await choose(t, second, OPENER, "later.json", '{"format":"gpu-crossover-results","version":3}');
    await shows(second, "later.json is of version 3");
    await shows(second, "both", ".legend.names");
  });

  test("the language follows lang, then the browser, and can be switched", async (t) => {
    const japanese = (fresh) =>
      fresh.evaluateOnNewDocument(() => Object.defineProperty(navigator, "languages", { value: ["fr", "ja-JP"] }));
    await shows(await openEmbed(session, t, '<gpu-crossover lang="ja"></gpu-crossover>'), "逆転点を探す");
    await shows(await openEmbed(session, t, "<gpu-crossover></gpu-crossover>", japanese), "Find the crossover");
    const page = await session.open(t, "/dist/?size=256", japanese);
    await idle(page);
    await shows(page, "正しい", "[role=log]");
    await pressOnPage(page, "English");
    await shows(page, "Correct", "[role=log]");
    assert.equal(await page.evaluate(() => document.documentElement.lang), "en");
  });

  test("it works by keyboard, and keeps the focus when Cancel goes", async (t) => {
    const page = await openEmbed(session, t, '<gpu-crossover size="256"></gpu-crossover>');
    const keys = async (...names) => {
      for (const name of names) await page.keyboard.press(name);
      return page.$eval("gpu-crossover", (element) => element.shadowRoot.activeElement.textContent);
    };
    assert.equal(await keys("Tab", "ArrowRight", "Tab", "Home", "Tab", "Enter"), "Run");
    await shows(page, "Matrix product · 16 × 16");
    assert.equal(await keys("Tab", "Enter", "Tab"), "Cancel");
    await keys("Enter");
    await shows(page, "Cancelled");
    assert.equal(await keys(), "Run");
  });

  for (const [scheme, width, lang] of [
    ["light", 1200, "en"],
    ["dark", 360, "ja"],
    ["light", 360, "en"],
  ]) {
    test(`axe finds nothing, and nothing overflows: ${scheme}, ${width} px, ${lang}`, async (t) => {
      const page = await session.open(t, `/dist/?job=matmul&size=16&seed=x&lang=${lang}`);
      await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: scheme }]);
      await page.setViewport({ width, height: 900 });
      await idle(page);
      await choose(t, page, OPENER, "other.json", await fixture("results-v1.json"));
      await appears(page, ".chart canvas");
      await page.$$eval(inside("details"), (folds) => {
        for (const fold of folds) fold.open = true;
      });
      await appears(page, ".own .primary");
      await page.click(inside(".own .primary"));
      await appears(page, ".outcome .preview");
      await choose(t, page, OPENER, "other.json", await fixture("results-v1.json"));
      await appears(page, ".stack");

      await assertAccessible(page);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    });
  }
});
