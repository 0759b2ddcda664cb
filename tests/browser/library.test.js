// Runs the suites in library/, which are modules for the browser, one test a case.
import { describe, test } from "node:test";
import { slow } from "../slow.js";
import { useBrowser } from "./support/browser.js";

const EVERY_DEVICE = ["webgpu", "portable", "cpu"];
const GPU = ["webgpu"];

const PLAN = {
  chromium: {
    edges: EVERY_DEVICE,
    // Firefox, which compiles far sooner, draws the same calls with `portable`.
    random: ["webgpu", "cpu"],
    scan: ["webgpu", "cpu"],
    gather: ["webgpu", "cpu"],
    "top-k": ["webgpu", "cpu"],
    wide: ["webgpu", "cpu"],
    counted: ["webgpu", "cpu"],
    views: ["webgpu", "cpu"],
    sharing: GPU,
    "loop-calls": ["webgpu", "cpu"],
    "loop-engine": GPU,
    "loop-numbers": GPU,
    refusals: ["webgpu", "cpu"],
    faults: GPU,
    survival: ["webgpu", "cpu"],
    resources: GPU,
    rows: GPU,
    policies: GPU,
    tuning: GPU,
  },
  firefox: {
    edges: GPU,
    random: slow.skip ? ["portable"] : ["webgpu", "portable"],
    scan: GPU,
    gather: GPU,
    "top-k": GPU,
    wide: GPU,
    sharing: GPU,
    "loop-engine": GPU,
    "loop-numbers": GPU,
    refusals: GPU,
    faults: GPU,
    rows: GPU,
  },
};

const FOLDER = "/tests/browser/library";

for (const [browser, suites] of Object.entries(PLAN)) {
  describe(`the library in ${browser}`, () => {
    const session = useBrowser(browser);
    for (const [suite, devices] of Object.entries(suites)) {
      test(suite, async (t) => {
        const page = await session.open(t);
        const names = await page.evaluate(
          async (url) => Object.keys((await import(url)).cases),
          `${FOLDER}/${suite}.js`,
        );
        const run = async (url, ...which) => (await import(url)).runCase(...which);
        for (const device of devices) {
          for (const name of names) {
            await t.test(`${name} (${device})`, () => page.evaluate(run, `${FOLDER}/harness.js`, suite, name, device));
          }
        }
      });
    }
  });
}
