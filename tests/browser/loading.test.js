import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useBrowser } from "./support/browser.js";

for (const kind of ["chromium", "chromium-without-webgpu", "firefox"]) {
  describe(kind, () => {
    const session = useBrowser(kind);

    test("importing the library fetches no wasm", async (t) => {
      const page = await session.open(t);
      await page.evaluate(() => import("/dist/crossover.js").then(() => {}));
      assert.ok(session.server.requests.includes("/dist/crossover.js"));
      assert.deepEqual(
        session.server.requests.filter((path) => path.endsWith(".wasm")),
        [],
      );
    });
  });
}

describe("plain loops, under a policy that forbids eval", () => {
  const COMPILER = "/dist/gpu-crossover-loops_bg.wasm";
  // A module of the page's own, since what the debugger evaluates is exempt.
  const script = `import { openDevice } from "/dist/crossover.js";
    const twos = (y) => { for (let i = 0; i < y.length; i++) y[i] = 2; };
    export async function fill(backend, asText) {
      const [device, y] = [await openDevice({ backend }), new Float32Array(2)];
      await new Promise((wake) => setTimeout(wake));
      return device.parallel(asText ? String(twos) : twos).then((loop) => loop(y)).then(() => y.join(), (error) => error.code);
    }`;
  const headers = { "Content-Security-Policy": "script-src 'self' 'wasm-unsafe-eval'" };
  const routes = { "/fill.js": { body: script } };
  const session = useBrowser("chromium", { routes, headers });

  test("the compiler is fetched until it arrives, and only a source on the CPU is refused", async (t) => {
    const page = await session.open(t);
    const fill = (...given) => page.evaluate(async (...given) => (await import("/fill.js")).fill(...given), ...given);
    routes[COMPILER] = { status: 503, body: "" };
    assert.equal(await fill("webgpu", false), "load-failed");
    delete routes[COMPILER];
    assert.equal(await fill("webgpu", true), "2,2");
    assert.equal(await fill("cpu", false), "2,2");
    assert.equal(await fill("cpu", true), "unsupported");
    assert.equal(session.server.requests.filter((path) => path === COMPILER).length, 2);
  });
});
