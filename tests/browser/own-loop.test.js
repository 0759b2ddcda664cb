// "Your own loop": the editor, the examples, modules of a post's, and loops from links and files.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { describe, test } from "node:test";
import { useBrowser } from "./support/browser.js";
import {
  appears,
  assertAccessible,
  assertAllCorrect,
  call,
  choose,
  copied,
  downloaded,
  fixture,
  idle,
  inside,
  OPENER,
  openEmbed,
  override,
  post,
  press,
  pressOnPage,
  shows,
  textOf,
} from "./support/element.js";
import { importSource } from "./support/source.js";

const { pack } = await importSource("results/pack");
const read = (path) => readFile(new URL(`../../${path}`, import.meta.url), "utf8");
const [OWN_POLICY] = (await read("docs/embedding.md")).match(/(?<=^Content-Security-Policy: ).*/m);

const HALVE = "function halve(x) {\n  for (let i = 0; i < x.length; i++) x[i] /= 2;\n}\n";
const moduleOf = (name, inputs = "(n, random) => [new Float32Array(n).map(random)]") =>
  `${HALVE}export default { name: ${name}, run: halve, inputs: ${inputs}, sizes: [16, 64] };\n`;

const sourceOf = (page) => page.$eval("gpu-crossover", (element) => element.settings.source);
const marksOf = (page) =>
  page.$$eval(inside(".mark"), (marks) => marks.map((mark) => `${mark.dataset.line} ${mark.textContent}`));
const isRunning = (page) => page.$eval(inside(".running"), (running) => !running.hidden);

/** Replaces the editor's text. */
async function paste(page, text) {
  await appears(page, ".cm-content");
  await page.focus(inside(".cm-content"));
  await page.keyboard.down("Control");
  await page.keyboard.press("a");
  await page.keyboard.up("Control");
  await page.$eval(
    inside(".cm-content"),
    (content, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      content.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    },
    text,
  );
}

for (const kind of ["chromium", "firefox"]) {
  describe(kind, () => {
    const session = useBrowser(kind);

    test("a post's module runs under the documented policy, and its editor comes on demand", async (t) => {
      override(session, t, "/blog/nbody.js", {
        body: (await read("www/jobs/examples/nbody.job.js")).replaceAll("\n", "\r\n"),
      });
      override(session, t, "/blog/post.html", {
        body: post(
          '<script type="module" src="/dist/embed.js"></script><gpu-crossover src="nbody.js" size="32" autorun></gpu-crossover>',
        ),
        headers: { "Content-Security-Policy": `${OWN_POLICY}; img-src 'self'` },
      });
      const page = await session.open(t, "/blog/post.html");
      await appears(page, "[name=size] [value='32768']:last-child");
      assert.equal(await page.$eval(inside("[name=size] :checked"), (option) => option.text), "32 bodies");
      assert.equal(await isRunning(page), false);
      assertAllCorrect(await call(page, "run"), 3);
      assert.ok(!session.server.requests.some((path) => path.includes("/editor-")));
      await press(page, "The source of nbody.js");
      await appears(page, ".mark");
      assert.deepEqual(await marksOf(page), ["4 parallel", "9 in order"]);
    });

    test("a link's code waits for Run, and then has no origin", async (t) => {
      const name = '(() => { try { indexedDB.open("a"); } catch { return origin + ", no storage"; } })()';
      const page = await session.open(t, `/dist/?v=2&job=custom&size=16#code=${await pack(moduleOf(name))}`);
      await shows(page, "function halve", ".source");
      await shows(page, "runs only when you press Run");
      assert.equal(await isRunning(page), false);
      await press(page, "Run");
      await shows(page, "null, no storage · size 16");
    });

    if (kind === "firefox") return;

    test("on a phone, where the headers are hidden, a row names its error", async (t) => {
      const page = await session.open(t, `/dist/?v=2&job=custom&size=16#code=${await pack(moduleOf('"Halve"'))}`);
      await press(page, "Run");
      await appears(page, ".rate");
      const label = () => page.$eval(inside(".rate"), (cell) => getComputedStyle(cell, "::before").content);
      assert.equal(await label(), "none");
      await page.setViewport({ width: 390, height: 800 });
      assert.equal(await label(), '"Greatest error: "');
    });

    /** The main page, with no edits from an earlier test. */
    async function openPage(t, query) {
      const blank = await session.open(t);
      await blank.evaluate(() => localStorage.clear());
      return session.open(t, `/dist/?${query}`);
    }

    test("every example is planned, and the running sum is refused", async (t) => {
      const page = await openPage(t, "example=mandelbrot&size=32");
      await idle(page);
      assert.deepEqual(await marksOf(page), ["2 parallel", "3 parallel", "7 in order"]);
      assert.doesNotMatch(await textOf(page, ".race"), /Wrong|Left out/);
      const [corner, centre] = await page.$eval(inside(".picture"), (canvas) =>
        [0, 16].map((at) => [...canvas.getContext("2d").getImageData(at + 4, at, 1, 1).data]),
      );
      assert.deepEqual(centre, [0, 0, 40, 255]);
      assert.notDeepEqual(corner, centre);
      await press(page, "The WGSL");
      await shows(page, "@group(0)", ".wgsl");
      await assertAccessible(page);

      const pick = async (name, mark) => {
        await page.select(inside("[name=example]"), name);
        await page.waitForFunction((wanted) => location.search.includes(`example=${wanted}`), {}, name);
        await appears(page, mark);
      };
      for (const name of ["saxpy", "matmul", "nbody", "black-scholes", "blur", "histogram"])
        await pick(name, ".mark.parallel");
      await pick("running-sum", ".mark.refused");
      assert.deepEqual(await marksOf(page), ["2 stopped here"]);
      assert.match(await textOf(page, ".tasks"), /This loop cannot be run\. Line 2: .*scan/);
      await pressOnPage(page, "日本語");
      await shows(page, "2行目", ".tasks");
    });

    test("a reason quotes the reader's text whole", async (t) => {
      const page = await openPage(t, "example=blank");
      const text = '"run `ls` <u>now"';
      await paste(page, HALVE.replace("/= 2", `= ${text}`));
      await press(page, "Run");
      await appears(page, ".reason.refused");
      assert.ok((await textOf(page, ".reason.refused")).includes(text));
    });

    test("a pasted function is swept, shared and saved", async (t) => {
      const page = await openPage(t, "example=blank&max-size=512");
      await paste(page, HALVE);
      await press(page, "Find the crossover");
      await shows(page, "An export was added for halve");
      await shows(page, "With upload and read-back");
      const source = await sourceOf(page);
      const link = await copied(page, () => pressOnPage(page, "Copy link"));
      const saved = await downloaded(page, "Download JSON");
      await paste(page, "x".repeat(50_001));
      await shows(page, "50,001 bytes, and the limit is 50,000");
      assert.equal(await sourceOf(page), source);

      const linked = await session.open(t, link);
      await shows(linked, "function halve", ".source");
      assert.equal(await sourceOf(linked), source);
      const opened = await openEmbed(session, t, '<gpu-crossover view="full"></gpu-crossover>');
      await choose(t, opened, OPENER, "mine.json", saved);
      await shows(opened, "function halve", ".source");
      await shows(opened, "With upload and read-back");
      assert.equal(await sourceOf(opened), source);
    });

    test("an endless loop is cancelled, and its text survives that and a reload", async (t) => {
      const page = await openPage(t, "example=blank");
      const endless = moduleOf('"End" + "less"', "() => { for (;;); }");
      await paste(page, endless);
      await press(page, "Run");
      // Only the worker can work the name out, and its next request is the inputs.
      await page.waitForFunction(() => document.querySelector("gpu-crossover").settings.name === "Endless", {
        polling: 50,
      });
      await press(page, "Cancel");
      await shows(page, "Cancelled");
      assert.equal(await sourceOf(page), endless);
      await page.reload();
      await shows(page, "for (;;)", ".source");
      assert.deepEqual([await sourceOf(page), await isRunning(page)], [endless, false]);
      await press(page, "Discard my edits");
      assert.equal(await sourceOf(page), "");
      await page.focus(inside(".cm-content"));
      await page.keyboard.down("Control");
      await page.keyboard.press("z");
      assert.equal(await sourceOf(page), endless);
    });

    test("a results file's loop is shown as text, and is not run", async (t) => {
      override(session, t, "/mine.json", { body: await fixture("results-v2.json") });
      const page = await openPage(t, "results=/mine.json");
      await shows(page, "function halve", ".source");
      await shows(page, "<i>Halve</i>", ".sweep");
      await shows(page, "the GPU wins from about 450 cells");
      assert.deepEqual([await page.$(inside("i")), await isRunning(page)], [null, false]);
    });

    test("a broken module is named", async (t) => {
      for (const [route, wording] of [
        [{ status: 404, body: "" }, /broken\.js.*404/],
        [{ body: `${HALVE}}` }, /broken\.js cannot be run\. Line 4: Unexpected token/],
        [{ body: HALVE }, /broken\.js cannot be run: its default export/],
        [{ body: " ".repeat(50_001) }, /broken\.js.*50,000/],
        [
          { body: `${moduleOf('"A"')}throw new Error("<b>no</b>");` },
          /broken\.js cannot be run\. Line 5: .*<b>no<\/b>/,
        ],
      ]) {
        override(session, t, "/broken.js", route);
        const page = await openEmbed(session, t, '<gpu-crossover src="broken.js"></gpu-crossover>');
        const { name, message } = await call(page, "run");
        assert.equal(name, "CrossoverError");
        for (const text of [message, await textOf(page, ".tasks")]) assert.match(text, wording);
      }
    });
  });
}
