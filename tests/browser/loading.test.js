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
