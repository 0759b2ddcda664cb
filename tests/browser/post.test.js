// The compact form, the snippets and the author's saved results, as a post holds them.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useBrowser } from "./support/browser.js";
import {
  appears,
  asProducts,
  assertAccessible,
  assertAllCorrect,
  call,
  copied,
  downloaded,
  inside,
  openEmbed,
  override,
  post,
  press,
  pressOnPage,
  SMALL_PRODUCT,
  savedResults,
  shows,
  textOf,
} from "./support/element.js";
import { serve } from "./support/server.js";

const box = (page, selector) => page.$eval(selector, (found) => found.getBoundingClientRect().toJSON());
const background = (page) => page.$eval(inside(".card"), (card) => getComputedStyle(card).backgroundColor);
const DARK_PAPER = "rgb(22, 27, 36)";

/** Opens the main page at `query`, and gives the snippets that it copies once `prepare` has run. */
async function snippets(session, t, query, prepare = undefined) {
  const page = await session.open(t, `/dist/?${query}`);
  await page.$eval("gpu-crossover", (element) => element.cancel());
  await prepare?.(page);
  const [, script, frame] = await page.$$(".share > button");
  return { page, script: await copied(page, () => script.click()), frame: await copied(page, () => frame.click()) };
}

/** Nothing of the frame needs scrolling to, and the card reaches its foot. */
async function assertFills(frame, when) {
  const { overflow, gap } = await frame.evaluate(() => {
    const { scrollWidth, scrollHeight } = document.documentElement;
    const gap = innerHeight - document.querySelector("gpu-crossover").getBoundingClientRect().bottom;
    return { overflow: [scrollWidth - innerWidth, scrollHeight - innerHeight], gap };
  });
  assert.deepEqual(overflow, [0, 0], when);
  assert.ok(gap < 4, `${gap} px are blank ${when}`);
}

describe("with WebGPU", () => {
  const session = useBrowser();

  test("the compact form has the verdict, four rows and their checks in 720 px, and the rest in a fold", async (t) => {
    const page = await openEmbed(session, t, `<div style="width: 680px">${SMALL_PRODUCT}</div>`);
    assertAllCorrect(await call(page, "run"), 5);
    const { height } = await box(page, "gpu-crossover");
    assert.ok(height <= 720, `${height} px`);
    const front = await textOf(page, ".card");
    const rows = ["Best CPU", "GPU, cold", "GPU, round trip", "GPU, resident"].map((name) => `${name}.*?Correct`);
    assert.match(
      front,
      new RegExp(["software adapter", "read-back, the GPU", "already on it", ...rows].join(".*"), "s"),
    );
    assert.doesNotMatch(front, /Naive kernel|Download JSON/);
    await assertAccessible(page);

    await press(page, "Details");
    for (const text of ["Naive kernel", "Where the GPU's time went", "One thread computes", "Download JSON"]) {
      await shows(page, text);
    }
  });

  test("the iframe snippet is whole and full on a phone, before Run and after a run and a sweep", async (t) => {
    const { frame: snippet } = await snippets(session, t, "job=matmul&size=16&max-size=16");
    session.server.routes["/pasted.html"] = { body: post(snippet) };
    const page = await session.open(t, "/pasted.html");
    const frame = await page.waitForFrame((each) => each.url().includes("embed.html"));
    await shows(frame, "Run races your CPU");
    for (const step of [undefined, "run", "sweep"]) {
      if (step) assert.equal((await call(frame, step)).job, "matmul");
      for (const width of [680, 328]) {
        await page.$eval("iframe", (element, pixels) => element.setAttribute("width", pixels), width);
        await frame.waitForFunction((pixels) => innerWidth === pixels, { polling: 50 }, width);
        await assertFills(frame, `at ${width} px, after ${step}`);
      }
    }
    await shows(frame, "From a cold start, your GPU", ".front");
    await press(frame, "Options");
    await frame.waitForFunction(() => scrollY > 0, { polling: 50 });
  });
});

describe("without WebGPU", () => {
  const session = useBrowser("chromium-without-webgpu");
  const publish = async (t, change) => override(session, t, "/my-laptop.json", { body: await savedResults(change) });

  test("`results` shows the author's chart with no wasm, and Run adds the reader's lines up to `max-size`", async (t) => {
    await publish(t, ({ sweeps }) => {
      for (const report of sweeps[0].reports) report.workload.keys = "u32";
    });
    session.server.requests.length = 0;
    const markup =
      '<div style="width: 680px"><gpu-crossover results="my-laptop.json" max-size="512"></gpu-crossover></div>';
    const page = await openEmbed(session, t, markup);
    await appears(page, ".front canvas");
    assert.match(await textOf(page, ".front"), /no further than 512 keys.*my-laptop.*the GPU wins from about 41,000/s);
    assert.deepEqual(
      session.server.requests.filter((path) => /wasm|worker/.test(path)),
      [],
    );

    await press(page, "Run");
    await shows(page, "offers no GPU adapter", ".front");
    await appears(page, ".running[hidden]");
    assert.equal(await textOf(page, ".front .names"), "my-laptop\nThis device");
    assert.ok((await box(page, "gpu-crossover")).height <= 720);
    await assertAccessible(page);
    await page.click(inside(".front .names input"));
    await shows(page, "the GPU wins from about 41,000", ".front");

    await press(page, "Details");
    const [, own] = JSON.parse(await downloaded(page, "Download JSON")).sweeps;
    assert.deepEqual(
      own.reports.map(({ size, workload }) => [size, workload.keys]),
      [
        [256, "u32"],
        [512, "u32"],
      ],
    );
    await page.$eval("gpu-crossover", (element) => element.removeAttribute("results"));
    assert.equal(await textOf(page, ".front .names"), "This device");
  });

  test("the other job shows nothing of the author's", async (t) => {
    await publish(t);
    const page = await openEmbed(session, t, '<gpu-crossover results="my-laptop.json"></gpu-crossover>');
    await appears(page, ".front canvas");
    await page.$eval("gpu-crossover", (element) => element.setAttribute("job", "matmul"));
    await shows(page, "Run races your CPU", ".front");
    assert.doesNotMatch(await textOf(page, ".front"), /my-laptop/);
  });

  test("`results` brings its job to an iframe, and its report outlasts an automatic run", async (t) => {
    // Every warning and rider that a phone's sweep is likely to have.
    await publish(t, (file) => {
      asProducts(file);
      const [sweep] = file.sweeps;
      Object.assign(sweep, { cutShort: "memory", device: { ...sweep.device, software: true } });
      for (const crossover of sweep.crossovers) crossover.estimatedFrom = 256;
    });
    const frame = await session.open(t, "/dist/embed.html?job=sort&size=32768&results=/my-laptop.json&lang=ja");
    await frame.setViewport({ width: 360, height: 720 });
    await appears(frame, ".front canvas");
    assert.match(await textOf(frame, ".front"), /my-laptop.*このGPUは.*行列積/s);
    await assertFills(frame, "in Japanese");
    await frame.$eval("gpu-crossover", (element) => element.setAttribute("lang", "en"));
    assert.doesNotMatch(await textOf(frame, ".front"), /other settings/);
    await assertFills(frame, "in English");

    await publish(t, (file) => Object.assign(file, { sweeps: [], report: file.sweeps[0].reports[0] }));
    const page = await openEmbed(session, t, '<gpu-crossover results="my-laptop.json" autorun></gpu-crossover>');
    await shows(page, "Opened my-laptop.json.");
    await appears(page, ".running[hidden]");
    assert.match(await textOf(page, "[role=log]"), /256 keys.*<b>Example<\/b>/s);
    await press(page, "Close");
    await shows(page, "Skipped: no WebGPU", "[role=log]");
  });

  test("a `results` file that cannot be had or read is named, and the element still runs", async (t) => {
    const elsewhere = await serve({ routes: { "/theirs.json": { body: await savedResults() } } });
    t.after(() => elsewhere.close());
    for (const [name, body] of Object.entries({
      huge: " ".repeat(2_000_001),
      page: "<!doctype html>",
      damaged: await savedResults((file) => delete file.sweeps[0].device),
      empty: await savedResults((file) => Object.assign(file, { report: undefined, sweeps: [] })),
    })) {
      override(session, t, `/${name}.json`, { body });
    }
    const page = await openEmbed(session, t, SMALL_PRODUCT);
    for (const [address, wording] of [
      ["<i>gone.json", /<i>gone\.json could not be loaded: the server answered 404/],
      ["huge.json", /huge\.json is past the limit of 2,000,000 bytes/],
      ["page.json", /page\.json is not a results file/],
      ["damaged.json", /"sweeps\[0\]\.device" is missing or wrong/],
      ["empty.json", /empty\.json holds no results/],
      [`${elsewhere.origin}/theirs.json`, /theirs\.json could not be loaded.*Access-Control-Allow-Origin/],
    ]) {
      await page.$eval("gpu-crossover", (element, value) => element.setAttribute("results", value), address);
      await appears(page, ".front .error");
      assert.match(await textOf(page, ".front .error"), wording);
    }
    await press(page, "Run");
    await shows(page, "Correct", "[role=log]");
  });

  test("it fills a wrapper that centres it, and overflows none", async (t) => {
    const wrappers = [
      "display: flex; justify-content: center",
      "display: flex; flex-direction: column; align-items: center",
      "display: grid; place-items: center",
    ];
    const markup = wrappers.flatMap((style) =>
      [SMALL_PRODUCT, `<div>${SMALL_PRODUCT}</div>`].map((child) => `<div style="${style}">${child}</div>`),
    );
    const page = await openEmbed(session, t, `<style>body { margin: 0 }</style>${markup.join("")}`);
    for (const width of [680, 360]) {
      await page.setViewport({ width, height: 800 });
      const widths = await page.$$eval("gpu-crossover", (all) => all.map((each) => each.offsetWidth));
      assert.deepEqual(widths, Array(6).fill(width));
    }
  });

  test("colours that are given without a scheme stay readable, also when they change", async (t) => {
    await publish(t, (file) => Object.assign(file, { sweeps: [] }));
    const page = await openEmbed(session, t, '<gpu-crossover results="my-laptop.json"></gpu-crossover>');
    await shows(page, "Correct");
    for (const [system, style, scheme] of [
      ["light", "--gpu-crossover-background: #111; --gpu-crossover-text: #eee", "dark"],
      ["dark", "--gpu-crossover-background: ivory", "light"],
      ["light", "--gpu-crossover-background: oklch(0.2 0.03 260)", "dark"],
      ["dark", "--gpu-crossover-text: #222", "light"],
      ["light", "--gpu-crossover-background: transparent; background: #111; color: #eee", "dark"],
    ]) {
      await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: system }]);
      await page.$eval("main", (main, text) => main.setAttribute("style", text), style);
      await appears(page, `[data-scheme=${scheme}]`);
      await assertAccessible(page);
    }
  });

  test("the snippets carry the language and the scheme", async (t) => {
    const { script, frame } = await snippets(session, t, "size=256", async (page) => {
      await pressOnPage(page, "日本語");
      await page.select(".share select", "dark");
    });
    for (const snippet of [script, frame]) {
      session.server.routes["/pasted.html"] = { body: post(snippet) };
      const embed = (await session.open(t, "/pasted.html")).frames().at(-1);
      await shows(embed, "逆転点を探す");
      assert.equal(await background(embed), DARK_PAPER);
    }
  });

  test("from a host with no CORS header, the script snippet shows a link, as the share box warns", async (t) => {
    const { page, script } = await snippets(session, t, "size=512");
    assert.match(await page.$eval(".share", (share) => share.textContent), /must send the header Access-Control-Allow/);
    const blog = await serve({ routes: { "/post.html": { body: post(script) } } });
    t.after(() => blog.close());
    const reader = await session.open(t, `${blog.origin}/post.html`);
    await Promise.all([reader.waitForNavigation(), reader.click("a::-p-text(does your GPU beat your CPU)")]);
    await shows(reader, "Sort · 512 keys");
  });
});
