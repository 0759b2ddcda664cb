import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useBrowser } from "./support/browser.js";

async function openLab(session, t, hash = "") {
  const page = await session.open(t, `/dist/lab.html${hash}`);
  await settled(page);
  return page;
}

const settled = (page) =>
  page.waitForFunction(() => /^(Finished|Failed)/.test(document.querySelector("#status").textContent));
const run = (page, id, options) => page.evaluate((id, options) => lab.run(id, options ?? undefined), id, options);
const text = (page, selector) => page.$eval(selector, (element) => element.textContent);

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

async function profilesFiveRuns(page) {
  const { first, profiles } = await run(page, "graph");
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
  const session = useBrowser();

  test("the GLSL product logs its source, its SPIR-V and its result", async (t) => {
    const log = await text(await openLab(session, t), "#results");
    for (const part of ["2,2,19,22,43,50", "#version 450", "07230203 "]) assert.ok(log.includes(part), part);
  });

  test("heat diffuses", async (t) => diffuses(await openLab(session, t), "wgsl"));

  test("the task graph runs five times", async (t) => profilesFiveRuns(await openLab(session, t)));

  test("depths are sorted each frame", async (t) => {
    assert.deepEqual(await run(await openLab(session, t), "depth"), { frames: 60, misplaced: 0 });
  });

  test("ten small tasks give the same as a plan and as calls", async (t) => {
    assert.equal((await run(await openLab(session, t), "small")).agree, true);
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

  test("it fits a phone, and axe finds nothing in light or dark", async (t) => {
    const page = await openLab(session, t, "#graph");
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
  });
});

describe("without WebGPU", () => {
  const session = useBrowser("chromium-without-webgpu");

  test("heat diffuses through WebGL", async (t) => diffuses(await openLab(session, t), "webgl"));

  test("the task graph runs on the CPU", async (t) => profilesFiveRuns(await openLab(session, t)));

  test("an example that needs WebGPU says so", async (t) => {
    assert.match(await text(await openLab(session, t), "#problem"), /no WebGPU/);
  });
});
