// The element in someone else's blog post.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, describe, test } from "node:test";
import { slow } from "../slow.js";
import { useBrowser } from "./support/browser.js";
import {
  appears,
  assertAllCorrect,
  call,
  inside,
  openEmbed,
  post,
  press,
  SMALL_PRODUCT,
  shows,
  textOf,
} from "./support/element.js";
import { serve } from "./support/server.js";

/** The policies that docs/embedding.md states: for files on the post's own origin, and on a CDN. */
const [OWN_POLICY, CDN_POLICY] = (await readFile(new URL("../../docs/embedding.md", import.meta.url), "utf8")).match(
  /(?<=^Content-Security-Policy: ).*/gm,
);

for (const kind of ["chromium", "firefox"]) {
  describe(kind, () => {
    const session = useBrowser(kind);
    let cdn;
    before(async () => {
      cdn = await serve({ headers: { "Access-Control-Allow-Origin": "*" } });
    });
    after(() => cdn.close());

    const open = (t, body, headers = {}) => {
      session.server.routes["/blog/post.html"] = { body: post(body), headers };
      return session.open(t, "/blog/post.html");
    };
    const snippet = (origin) => `<script type="module" src="${origin}/dist/embed.js"></script>${SMALL_PRODUCT}`;
    const assertRuns = async (frame) => {
      const report = await call(frame, "run");
      assertAllCorrect(report, 5);
      assert.ok(report.workers < 2 || report.results.some(({ id }) => id === "cpu-all-cores"));
    };

    for (const where of ["its own origin", "a CDN"]) {
      const isRepeat = (kind === "firefox") === (where === "its own origin");
      test(`under the documented policy, from ${where}`, isRepeat ? slow : {}, async (t) => {
        const [origin, policy] =
          where === "a CDN" ? [cdn.origin, CDN_POLICY.replaceAll("https://cdn.example", cdn.origin)] : ["", OWN_POLICY];
        // The image is the post's own icon.
        const page = await open(t, snippet(origin), { "Content-Security-Policy": `${policy}; img-src 'self'` });
        await page.evaluate(() => {
          window.violations = [];
          addEventListener("securitypolicyviolation", (event) => window.violations.push(event.violatedDirective));
        });
        await assertRuns(page);
        await page.$eval("gpu-crossover", (element) => void element.sweep().catch(() => {}));
        await appears(page, ".chart canvas");
        await page.$eval("gpu-crossover", (element) => element.cancel());
        assert.deepEqual(await page.evaluate(() => window.violations), []);
        assert.equal(await page.$eval(inside(".card"), (card) => getComputedStyle(card).fontSize), "15px");
      });
    }

    test("in a sandboxed frame", async (t) => {
      const source = `${cdn.origin}/dist/embed.html?job=matmul&amp;size=16`;
      const page = await open(t, `<iframe sandbox="allow-scripts" width="800" height="900" src="${source}"></iframe>`);
      const frame = await page.waitForFrame((each) => each.url().includes("embed.html"));
      await shows(frame, "Find the crossover");
      assert.equal(await frame.evaluate(() => self.origin), "null");
      await assertRuns(frame);
    });
  });
}

describe("without WebGPU", () => {
  const session = useBrowser("chromium-without-webgpu");

  test("before Run there is no worker and no wasm, and a run fetches neither the chart nor the readers", async (t) => {
    const page = await openEmbed(session, t, SMALL_PRODUCT);
    await shows(page, "Run races your CPU");
    assert.deepEqual(
      session.server.requests.filter((path) => /wasm|worker/.test(path)),
      [],
    );
    await call(page, "run");
    assert.deepEqual(
      [...new Set(session.server.requests.filter((path) => /wasm|sweep|own-data|files/.test(path)))],
      ["/dist/gpu-crossover-compare-relaxed_bg.wasm"],
    );
  });

  test("it neither takes nor leaks styles, apart from its properties", async (t) => {
    const hostile =
      "html { font-size: 40px } * { color: red !important; font: italic 30px serif !important; letter-spacing: 5px; text-transform: uppercase }";
    const looks = (page) =>
      page.$$eval(inside(".card, .card *"), (all) =>
        all.map((each) =>
          ["color", "font", "letterSpacing", "textTransform", "padding"]
            .map((name) => getComputedStyle(each)[name])
            .join(),
        ),
      );
    const plain = await openEmbed(session, t, SMALL_PRODUCT);
    const expected = await looks(plain);
    assert.equal(await plain.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length), 0);
    assert.deepEqual(await looks(await openEmbed(session, t, `<style>${hostile}</style>${SMALL_PRODUCT}`)), expected);

    const themed = await openEmbed(
      session,
      t,
      `<div style="--gpu-crossover-accent: green; --gpu-crossover-scheme: dark">${SMALL_PRODUCT}</div>`,
    );
    const background = (selector) => themed.$eval(inside(selector), (found) => getComputedStyle(found).backgroundColor);
    assert.deepEqual([await background(".primary"), await background(".card")], ["rgb(0, 128, 0)", "rgb(22, 27, 36)"]);
  });

  test("a bad attribute is named, as text", async (t) => {
    const page = await openEmbed(session, t, '<gpu-crossover job="<img src=x>" size="1e9"></gpu-crossover>');
    const text = await textOf(page, ".controls");
    assert.match(text, /job="<img src=x>" is not understood: expected one of sort, matmul/);
    assert.match(text, /size="1e9" is not understood: expected a whole number from 1 to 16,777,216/);
    assert.equal(await page.$(inside("img")), null);
  });

  for (const [name, second] of [
    ["on one page", SMALL_PRODUCT],
    ["in a page and its frame", '<iframe src="/dist/embed.html?job=matmul&amp;size=16"></iframe>'],
  ]) {
    test(`two embeds ${name} take turns`, async (t) => {
      const page = await openEmbed(session, t, SMALL_PRODUCT + second);
      const waiting = await page.evaluate(async () => {
        const all = [document, frames[0]?.document].flatMap((each) => [
          ...(each?.querySelectorAll("gpu-crossover") ?? []),
        ]);
        const runs = all.map((element) => element.run());
        const winner = await Promise.race(runs.map((run, index) => run.then(() => index)));
        const rows = all[1 - winner].shadowRoot.querySelectorAll("[role=log] li").length;
        await Promise.all(runs);
        return rows;
      });
      assert.equal(waiting, 0, "rows that the second had when the first finished");
    });
  }

  test("a hidden tab measures nothing until it is shown again", async (t) => {
    const page = await openEmbed(session, t, '<gpu-crossover job="sort"></gpu-crossover>');
    await press(page, "Find the crossover");
    await appears(page, ".chart canvas");
    const other = await openEmbed(session, t, SMALL_PRODUCT);
    await page.waitForFunction(() => document.hidden, { polling: 50 });
    // This also shows that the hidden tab gave up its turn.
    assertAllCorrect(await call(other, "run"), 0);
    const rows = () => page.$$eval(inside(".sweep tbody tr"), (found) => found.length);
    const before = await rows();
    await call(other, "run");
    assert.equal(await rows(), before);
    await page.bringToFront();
    await appears(page, `.sweep tbody tr:nth-child(${before + 1})`);
  });
});
