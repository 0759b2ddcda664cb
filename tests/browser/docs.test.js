// Runs the examples of the API's pages. A `console.log` must print what the comment after it says.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.js";
import { useBrowser } from "./support/browser.js";

const imports = {
  "gpu-crossover": "/dist/crossover.js",
  "three/webgpu": "/node_modules/three/build/three.webgpu.js",
  "three/tsl": "/node_modules/three/build/three.tsl.js",
};
const importMap = JSON.stringify({ imports });
const routes = { "/example.html": { body: `<!doctype html><script type="importmap">${importMap}</script>` } };
const session = useBrowser("chromium", { routes });

for (const file of ["api.md", "kernels.md", "graphs.md", "loops.md", "recipes.md"]) {
  const examples = [...readFileSync(join(root, "docs", file), "utf8").matchAll(/^```js\n(.*?)^```/gms)];
  assert.ok(examples.length > 0, `${file} has no examples`);

  for (const [index, [, code]] of examples.entries()) {
    test(`${file}, example ${index + 1}`, async (t) => {
      const expected = [...code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, printed]) => printed);
      assert.ok(expected.length > 0, "the example shows nothing");
      const page = await session.open(t, "/example.html");
      const printed = await page.evaluate(async (code) => {
        const { openDevice } = await import("gpu-crossover");
        const lines = [];
        Object.assign(globalThis, { openDevice, device: await openDevice() });
        // With no display, Chromium loses a device that presents to a canvas.
        GPUCanvasContext.prototype.getCurrentTexture = function () {
          const { device, format, usage } = this.getConfiguration();
          return device.createTexture({ size: [this.canvas.width, this.canvas.height], format, usage });
        };
        console.error = (...values) => lines.push(`error: ${values.join(" ")}`);
        console.log = (...values) => lines.push(values.join(" "));
        await import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
        return lines;
      }, code);
      assert.deepEqual(printed, expected);
    });
  }
}

test("examples/renderer culls, sorts and draws, and a frame allocates nothing", async (t) => {
  const page = await session.open(t, "/example.html");
  await page.evaluate(async () => (await import("/tests/browser/support/renderer.js")).checkRenderer());
});
