// The lab's examples, its page and its docs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { root } from "../../scripts/shell.js";
import { slow } from "../slow.js";
import { useBrowser } from "./support/browser.js";
import {
  choose,
  openBlank,
  paste,
  press,
  run,
  runScript,
  settled,
  shows,
  start,
  text,
  texts,
  withEmptyStorage,
} from "./support/lab.js";

const PROFILE = "{ totalMs: 9, compileMs: 4, copyInMs: 2, kernelMs: null, copyOutMs: 3, bytesIn: 2e6, bytesOut: 1e6 }";
const read = (path) => readFileSync(join(root, path), "utf8");

async function openLab(session, t) {
  const page = await session.open(t, "/dist/lab.html");
  await settled(page);
  return page;
}

async function assertAccessible(page) {
  await page.setViewport({ width: 360, height: 740 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.addScriptTag({ url: "/node_modules/axe-core/axe.min.js" });
  for (const value of ["light", "dark"]) {
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
    const { violations } = await page.evaluate(() => axe.run());
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      [],
    );
  }
}

/** The example's diffusion, in f64. */
function peakHeat() {
  const at = (x, y) => ((y + 128) % 128) * 128 + ((x + 128) % 128);
  const grid = (cell) => Float64Array.from({ length: 128 * 128 }, (_, i) => cell(i % 128, i >> 7));
  let field = grid(
    (x, y) => Math.abs(Math.hypot(x - 64, y - 52) - 28) < 5 || (Math.abs(y - 104) < 4 && Math.abs(x - 64) < 44),
  );
  for (let step = 0; step < 180; step++) {
    field = grid(
      (x, y) =>
        0.2 * [at(x, y), at(x - 1, y), at(x + 1, y), at(x, y - 1), at(x, y + 1)].reduce((sum, i) => sum + field[i], 0),
    );
  }
  return Math.max(...field);
}

async function diffuses(page, target) {
  const heat = await run(page, "heat");
  const [used, unused] = target === "wgsl" ? ["heat.wgsl (WGSL)", "heat.frag"] : ["heat.frag (WebGL)", "heat.wgsl"];
  assert.equal(await text(page, "#shaders"), `Shader in use: ${used}`);
  await choose(page, "#files", unused);
  assert.equal(await text(page, "#unused"), `The last run did not use ${unused}.`);
  assert.equal(heat.target, target);
  assert.ok(
    Math.abs(heat.peak - peakHeat()) < 1e-4 && Math.abs(heat.end / heat.start - 1) < 1e-4,
    JSON.stringify(heat),
  );
  const reds = await page.$eval("canvas", (canvas) =>
    [
      [0, 0],
      [64, 24],
    ].map(([x, y]) => canvas.getContext("2d").getImageData(x, y, 1, 1).data[0]),
  );
  assert.ok(reds[0] < 10 && reds[1] > 200, `a cold corner and a hot ring, not ${reds}`);
}

async function profilesFiveRuns(page, options) {
  const { first, profiles } = await run(page, "graph", options);
  const terms = Array.from({ length: 512 }, (_, k) => (k % 7) * 0.5 * (((512 * k) % 5) * 0.25));
  assert.equal(
    first,
    terms.reduce((sum, term) => sum + term),
  );
  assert.deepEqual(
    profiles.map(({ bytesIn }) => bytesIn),
    [2 << 20, 0, 0, 0, 0],
  );
  assert.deepEqual([(await page.$$("tbody tr")).length, (await page.$$(".bars div")).length], [5, 5]);
  assert.ok((await text(page, "#results")).includes(`c[0] = ${first}`));
}

describe("with WebGPU", () => {
  const session = withEmptyStorage(useBrowser());

  test("the GLSL product logs its source, its SPIR-V and its result", async (t) => {
    const log = await text(await openLab(session, t), "#results");
    for (const part of ["2,2,19,22,43,50", "#version 450", "07230203 "]) assert.ok(log.includes(part), part);
  });

  test("heat diffuses", async (t) => diffuses(await openBlank(session, t), "wgsl"));

  test("the task graph runs five times", async (t) => profilesFiveRuns(await openBlank(session, t)));

  test("depths are sorted each frame", async (t) => {
    assert.deepEqual(await run(await openBlank(session, t), "depth"), { frames: 60, misplaced: 0 });
  });

  test("ten small tasks give the same as a plan and as calls", async (t) => {
    assert.equal((await run(await openBlank(session, t), "small")).agree, true);
  });

  for (const [file, typed, message] of [
    ["packed.comp", "<b>oops</b>", /^packed.comp:3: a shader did not compile: line 3, column 1/],
    ["main.js", "nothing();", /^main.js:3: nothing is not defined/],
    ["main.js", "let = = 1;", /^main.js:3: /],
  ]) {
    test(`${typed} in ${file} is shown at its line`, async (t) => {
      const page = await openLab(session, t);
      await page.locator(`#files ::-p-text(${file})`).click();
      await page.focus(".cm-content");
      for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
      await page.keyboard.type(typed);
      await page.click("#run");
      await settled(page);
      assert.match(await text(page, "#problem"), message);
      assert.ok((await text(page, ".cm-line:has(.cm-lintRange-error, .cm-lintPoint-error)")).startsWith(typed));
      await page.click("#reset");
      await settled(page);
      assert.match(await text(page, "#results"), /2,2,19,22,43,50/);
    });
  }

  for (const side of [20, 512]) {
    test(`heat counts the steps that ran, at side ${side}`, async (t) => {
      const page = await openBlank(session, t);
      await choose(page, "#examples", "Heat diffusion");
      const script = read("www/lab/examples/heat.lab.js").replace("SIDE = 128", `SIDE = ${side}`);
      await paste(page, "main.js", script.replace("[60, 3]", "[2, 4]"));
      for (const withoutWebGpu of [false, true]) {
        const { start: before, end, target } = await run(page, "heat", { withoutWebGpu });
        assert.ok(before > 0 && Math.abs(end / before - 1) < 1e-4, `${before} became ${end}`);
        assert.equal(target, withoutWebGpu ? "webgl" : "wgsl");
        assert.match(await text(page, "#results"), /^8 steps through/);
      }
    });
  }

  for (const file of ["api.md", "kernels.md", "graphs.md", "lab.md"]) {
    // docs.test.js runs them outside the lab.
    test(`the examples of ${file} run as pasted`, file === "api.md" ? slow : {}, async (t) => {
      const page = await openBlank(session, t);
      const examples = [...read(`docs/${file}`).matchAll(/^```js\n(.*?)^```/gms)];
      assert.ok(examples.length > 0);
      for (const [, code] of examples) {
        const expected = [...code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, printed]) => printed);
        assert.deepEqual([await runScript(page, code), await text(page, "#problem")], [expected, ""]);
      }
    });
  }

  test("everything in the list of what a script gets is given", async (t) => {
    const page = await openBlank(session, t);
    const names = (await texts(page, "#given dt")).map((code) => /^(?:await )?(\w+)/.exec(code)[1]);
    const script = `export default (given) => log(Object.keys(given).filter((name) => given[name] === self[name]).join())`;
    const [given] = await runScript(page, script);
    assert.deepEqual([...given.split(","), "openDevice", "import"].sort(), names.sort());
  });

  test("every link of the docs leads to a page and a heading of the site", async (t) => {
    const page = await openBlank(session, t);
    const { pages, broken } = await page.evaluate(async () => {
      const [pages, broken] = [new Map(), []];
      const links = new Set([...document.querySelectorAll("#docs a")].map(({ href }) => href));
      for (const link of links) {
        const { origin, pathname, hash } = new URL(link);
        const response = origin === location.origin && pathname.startsWith("/dist/") && (await fetch(link));
        if (!response.ok) broken.push(link);
        if (!response.ok || !/docs\/.*html$/.test(pathname)) continue;
        const doc = new DOMParser().parseFromString(await response.text(), "text/html");
        pages.set(pathname, doc);
        if (hash && !doc.getElementById(hash.slice(1))) broken.push(link);
        for (const element of doc.querySelectorAll("[href]:not([href^='https:']), [src]")) {
          links.add(new URL(element.getAttribute("href") ?? element.getAttribute("src"), link).href);
        }
      }
      return { pages: [...pages.keys()], broken };
    });
    assert.deepEqual(broken, []);
    for (const name of ["lab", "api", "kernels", "graphs"]) assert.ok(pages.includes(`/dist/docs/${name}.html`), name);
    await assertAccessible(await session.open(t, "/dist/docs/api.html"));
  });

  test("it fits a phone, and axe finds nothing in light or dark", async (t) => {
    const page = await openBlank(session, t);
    await paste(page, "main.js", "set aside");
    await press(page, "#reset");
    await press(page, "#copies summary");
    await runScript(
      page,
      `showProfiles([${PROFILE}]); console.warn("a"); console.error({}); canvas(8); log("b", "c"); nothing();`,
    );
    await assertAccessible(page);
  });

  test("it speaks Japanese, and a switch of language rewrites what is shown", async (t) => {
    const page = await session.open(t, "/dist/lab.html?lang=ja#blank");
    await start(page, `showProfiles([${PROFILE}]);`);
    await shows(page, "#status", /完了/);
    const worded = () => texts(page, "body [data-worded]:not(#language)");
    assert.deepEqual(
      (await worded()).filter((words) => !/[ぁ-鿿]/.test(words)),
      ["API"],
    );
    assert.equal(await page.$eval("html", ({ lang }) => lang), "ja");
    await press(page, "#language");
    assert.doesNotMatch((await worded()).join(), /[ぁ-鿿]/);
    assert.ok(page.url().endsWith("?lang=en#blank"));
  });
});

describe("in Firefox", () => {
  const session = useBrowser("firefox");

  test("heat diffuses", async (t) => diffuses(await openBlank(session, t), "wgsl"));

  // Headless, it has no WebGL.
  test("the task graph runs without WebGPU", async (t) => {
    const page = await openBlank(session, t);
    await profilesFiveRuns(page, { withoutWebGpu: true });
    await shows(page, "#status", /^Finished without WebGPU/);
  });
});

describe("without WebGPU", () => {
  const session = useBrowser("chromium-without-webgpu");

  test("heat diffuses through WebGL", async (t) => diffuses(await openBlank(session, t), "webgl"));

  test("the task graph runs on the CPU", async (t) => profilesFiveRuns(await openBlank(session, t)));

  test("an example that needs WebGPU says so", async (t) => {
    assert.match(await text(await openLab(session, t), "#problem"), /no WebGPU/);
  });
});
