// The page never contradicts itself, or its reader.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./support/browser.js";
import {
  appears,
  asProducts,
  assertAccessible,
  call,
  choose,
  copied,
  downloaded,
  FULL_PRODUCT,
  idle,
  inside,
  OPENER,
  openEmbed,
  press,
  savedResults,
  shows,
  textOf,
} from "./support/element.js";

const session = useBrowser("chromium-without-webgpu");
const SORT = '<gpu-crossover view="full" size="256" max-size="512"></gpu-crossover>';

const saved = async (page) => JSON.parse(await downloaded(page, "Download JSON"));
const names = (page) => page.$$eval(inside(".answer input"), (fields) => fields.map((field) => field.value));
const fieldValue = (page, name) => page.$eval(inside(`[name=${name}]`), (field) => field.value);

/** Types over a field, and then presses Tab if it is to `leave`. */
async function retype(page, selector, text, leave = true) {
  await page.$eval(inside(selector), (field) => {
    field.focus();
    field.select();
  });
  await page.keyboard.type(text);
  if (leave) await page.keyboard.press("Tab");
}

async function open(t, page, file, change) {
  await choose(t, page, OPENER, file, await savedResults(change));
  await shows(page, file, ".toolbar");
}

/** Gives a file of `savedResults` a sweep for each of these adapters. */
const onAdapters =
  (...adapters) =>
  (file) => {
    file.sweeps = adapters.map((adapter) => ({ ...file.sweeps[0], device: { ...file.sweeps[0].device, adapter } }));
  };

test("a run of other settings leaves the page and the download, and comes back with them", async (t) => {
  const page = await openEmbed(session, t, SORT);
  await call(page, "run");
  await page.click(inside("[value=matmul]"));
  await shows(page, "Run races your CPU", "[role=log]");
  await page.$eval("gpu-crossover", (element) => element.setAttribute("max-size", "16"));
  await call(page, "sweep");
  const { report, sweeps } = await saved(page);
  assert.deepEqual([report, sweeps.map(({ job }) => job)], [undefined, ["matmul"]]);
  assert.doesNotMatch(await textOf(page, ".card"), /Sort ·|other settings/);

  await page.click(inside("[value=sort]"));
  await (await page.$(inside("[name=size]"))).select("256");
  await shows(page, "Sort · 256 keys", "[role=log]");
  await shows(page, "Measured with other settings", ".answer");
  await page.$eval("gpu-crossover", (element) => element.setAttribute("distribution", "sorted"));
  await shows(page, "Run races your CPU", "[role=log]");
});

test("a field with the focus is not rewritten when a run ends", async (t) => {
  const page = await session.open(t, "/dist/?job=matmul&size=16");
  await press(page, "Options");
  await retype(page, "[name=m]", "8");
  await page.keyboard.type("1");
  await shows(page, "m 8, n 16, k 16", "[role=log]");
  await idle(page);
  await page.keyboard.type("28");
  assert.equal(await fieldValue(page, "n"), "128");

  await page.keyboard.press("Tab");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Tab");
  assert.equal(await fieldValue(page, "k"), "16");
});

test("an error goes when its field is mended, even to the default", async (t) => {
  const page = await openEmbed(
    session,
    t,
    '<gpu-crossover job="srot" size="x" keys="f16" view="full"></gpu-crossover>',
  );
  const errors = () => page.$$eval(inside(".error"), (all) => all.map((each) => each.textContent.split(/[=.]/)[0]));
  await press(page, "Options");
  await retype(page, "[name=seed]", "-5");
  assert.deepEqual(await errors(), ["job", "size", "seed", "keys"]);
  assert.equal(await fieldValue(page, "seed"), "-5");
  await retype(page, "[name=seed]", "1");
  for (const [name, value] of Object.entries({ size: "32768", keys: "f32" })) {
    assert.equal(await fieldValue(page, name), "");
    await (await page.$(inside(`[name=${name}]`))).select(value);
  }
  await page.click(inside("[value=sort]"));
  await appears(page, ".controls [role=status]:empty");

  await page.click(inside("[value=matmul]"));
  await retype(page, "[name=m]", "65536");
  await retype(page, "[name=n]", "65536");
  await call(page, "run");
  assert.equal((await errors()).length, 1);
  await retype(page, "[name=m]", "4");
  assert.deepEqual(await errors(), []);
});

test("a press that commits a field still lands, though the page then moves", async (t) => {
  const page = await openEmbed(session, t, FULL_PRODUCT);
  await page.setViewport({ width: 800, height: 1600 });
  await call(page, "run");
  await press(page, "Options");
  await retype(page, "[name=alpha]", "2", false);
  await page.click(inside(".more > :last-child > summary"), { delay: 50 });
  await shows(page, "Run on this data");
});

test("the page says that a sweep ignores m, n and k, while they are set", async (t) => {
  const page = await openEmbed(session, t, '<gpu-crossover job="matmul" size="16" k="5"></gpu-crossover>');
  await shows(page, "ignores m, n and k");
  await page.$eval("gpu-crossover", (element) => element.removeAttribute("k"));
  assert.doesNotMatch(await textOf(page, ".card"), /ignores/);
});

test("a file of the other job stands beside the reader's own sweep, on the page and in the download", async (t) => {
  const page = await openEmbed(session, t, SORT);
  await call(page, "sweep");
  await open(t, page, "products.json", asProducts);
  assert.match(
    await textOf(page, ".sweep"),
    /crossover · Sort.*This device.*crossover · Matrix product.*other settings.*products/s,
  );
  assert.equal((await page.$$(inside(".sweep canvas"))).length, 2);
  assert.deepEqual(
    (await saved(page)).sweeps.map(({ job }) => job),
    ["sort", "matmul"],
  );
  await assertAccessible(page);
});

test("a fifth sweep is shown, and none is dropped or refused without a word", async (t) => {
  const page = await openEmbed(session, t, SORT);
  await open(t, page, "four.json", onAdapters("a", "b", "c", "d"));
  await open(t, page, "fifth.json", onAdapters("d", "e"));
  await shows(page, "One sweep in it was already on the chart");
  assert.deepEqual(await names(page), ["four", "four (2)", "four (3)", "four (4)", "fifth"]);
  await open(t, page, "many.json", onAdapters("f", "g", "h", "i"));
  assert.match(await textOf(page, ".toolbar .error"), /many\.json was not opened: it would make 9 sweeps.* holds 8/);
  await open(t, page, "three.json", onAdapters("f", "g", "h"));
  await call(page, "sweep");
  await shows(page, "so “four” was removed");

  const all = await downloaded(page, "Download JSON");
  const second = await openEmbed(session, t, SORT);
  await choose(t, second, OPENER, "all.json", all);
  await shows(second, "Opened all.json");
  assert.equal((await names(second)).length, 8);
});

test("the first automatic run leaves an opened report alone, and Run replaces it", async (t) => {
  // Holding the embeds' lock keeps that run waiting until the file is open.
  const hold = () =>
    navigator.locks.request("gpu-crossover", () => new Promise((release) => Object.assign(window, { release })));
  const page = await session.open(t, "/dist/?size=256", (fresh) => fresh.evaluateOnNewDocument(hold));
  await open(t, page, "theirs.json");
  await page.evaluate(() => window.release());
  await idle(page);
  assert.match(await textOf(page, "[role=log]"), /Opened theirs\.json\. Measured with other settings.*65,536 keys/s);
  await press(page, "Run");
  await shows(page, "Sort · 256 keys", "[role=log]");
});

test("a sweep's name is text in the legend, the hover, the Markdown and the file, and it can be removed", async (t) => {
  const NAME = "<i>Jo's</i> | *PC*";
  const page = await openEmbed(session, t, SORT);
  await call(page, "sweep");
  await retype(page, ".answer input", NAME);
  await open(t, page, "theirs.json");
  assert.equal(await textOf(page, ".legend.names"), `${NAME}\ntheirs`);
  const plot = await page.$(inside(".sweep .u-over"));
  await plot.scrollIntoView();
  const { x, y } = await plot.boundingBox();
  await page.mouse.move(x + 3, y + 20);
  await shows(page, `256 keys\t${NAME}\ttheirs`, ".hover");
  assert.equal(await page.$(inside("i")), null);
  const markdown = await copied(page, () => press(page, "Copy as Markdown"));
  assert.ok(markdown.startsWith(String.raw`**\<i\>Jo's\</i\> \| \*PC\* · No GPU`), markdown);

  await call(page, "sweep");
  assert.deepEqual(await names(page), [NAME, "theirs", "This device"]);
  await page.click(inside('[aria-label="Remove theirs"]'));
  assert.deepEqual(
    (await saved(page)).sweeps.map(({ name }) => name),
    [NAME, undefined],
  );
});

test("the chart's table keeps the focus as it grows, and shows the GPU's columns on a phone", async (t) => {
  const page = await openEmbed(session, t, '<gpu-crossover view="full"></gpu-crossover>');
  await page.setViewport({ width: 360, height: 800 });
  await press(page, "Find the crossover");
  await appears(page, ".sweep .scroller");
  const rows = await page.$eval(inside(".sweep details"), (fold) => {
    fold.open = true;
    fold.querySelector(".scroller").focus();
    return fold.querySelectorAll("tbody tr").length;
  });
  await appears(page, `.sweep tbody tr:nth-child(${rows + 1})`);
  await page.$eval("gpu-crossover", (element) => element.cancel());
  await shows(page, "cut short");
  assert.ok(await page.$(inside(".sweep .scroller:focus")));

  await open(t, page, "theirs.json");
  const visible = await page.$eval(inside(".sweep .scroller:last-child"), (box) =>
    [...box.querySelectorAll("thead th")]
      .filter((cell) => cell.getBoundingClientRect().right <= box.getBoundingClientRect().right)
      .map((cell) => cell.textContent),
  );
  assert.deepEqual(visible.slice(0, 5), ["Size", "Best CPU", "GPU, cold", "GPU, round trip", "GPU, resident"]);
});
