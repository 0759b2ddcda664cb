// The worker in which the element runs a job's module: what its code can reach, and what is said of a broken one.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { useBrowser } from "./support/browser.js";
import { bundleSource } from "./support/source.js";

const policyIn = (page) =>
  readFileSync(new URL(`../../docs/${page}`, import.meta.url), "utf8").match(/(?<=^Content-Security-Policy: ).*/m)[0];
const [POST_POLICY, SANDBOX_POLICY] = ["embedding.md", "measuring.md"].map(policyIn);
const START = await bundleSource("worker/custom/start");

const jobText = (fields = "") => `// Doubles.
export default {
  name: "twice",
  run(x) {
    for (let i = 0; i < x.length; i++) x[i] *= 2;
  },
  inputs: (n, random) => [new Float32Array(n).map(random)],
  sizes: [16, 16],
  ${fields}
};`;

/** A page with `ask(module, name, ...args)`, which gives a new worker's answer or its failure. */
async function open(session, t, policy) {
  // The image is the post's own icon.
  const headers = policy ? { "Content-Security-Policy": `${policy}; img-src 'self'` } : {};
  Object.assign(session.server.routes, {
    "/post.html": { body: '<!doctype html><script type="module" src="/dist/start.js"></script>', headers },
    "/dist/start.js": { body: `${START}; globalThis.start = startJobWorker;` },
    "/dist/job-worker.js": { headers },
  });
  const page = await session.open(t, "/post.html");
  const ask = (...given) =>
    page.evaluate(
      async (module, name, ...args) => {
        const worker = start(module);
        return worker
          .call(name, args)
          .catch(({ code, message }) => `${code}: ${message}`)
          .finally(() => worker.stop());
      },
      ...given,
    );
  return { page, ask };
}

const correctIn = ({ results }) => results.flatMap(({ id, correct }) => (correct ? id : []));

for (const kind of ["chromium", "firefox"]) {
  describe(kind, () => {
    const session = useBrowser(kind);

    test("text is raced in the sandbox under its documented policy, and leaves no frame", async (t) => {
      const { page, ask } = await open(session, t, SANDBOX_POLICY);
      const swept = await ask({ text: jobText() }, "sweepJob", {});
      assert.ok(swept.reports, swept);
      const [report] = swept.reports;
      const team = report.workers > 1 ? ["cpu-all-cores"] : [];
      assert.deepEqual(correctIn(report), ["javascript", ...team, "gpu-cold", "gpu-round-trip", "gpu-resident"]);
      assert.equal(await page.$$eval("iframe", (frames) => frames.length), 0);
    });

    test("text reaches neither the page's origin, its storage nor its server, as a module by address does", async (t) => {
      const { page, ask } = await open(session, t);
      // Firefox logs each request that a policy stops as an error of the page.
      if (kind === "firefox") page.removeAllListeners("pageerror");
      await page.evaluate(async () => void (await caches.open("the page's")));
      const text = `
        const address = "${session.server.origin}/secret.js";
        const tries = {
          origin: () => self.origin !== "null",
          storage: () => caches.has("the page's"),
          database: () => indexedDB.open("any"),
          fetch: () => fetch(address, { mode: "no-cors", credentials: "include" }),
          request() {
            const request = new XMLHttpRequest();
            request.open("GET", address, false);
            request.send();
            return request.status;
          },
          import: () => import(address),
        };
        const reached = [];
        for (const [name, attempt] of Object.entries(tries)) {
          try {
            if (await attempt()) reached.push(name);
          } catch {}
        }
        ${jobText("unit: JSON.stringify(reached)")}`;
      Object.assign(session.server.routes, {
        "/secret.js": { body: "", headers: { "Access-Control-Allow-Origin": "*" } },
        "/probe.js": { body: text },
      });
      assert.equal((await ask({ text }, "describeJob")).unit, "[]");
      assert.ok(!session.server.requests.includes("/secret.js"));
      const trusted = await ask({ text, url: "/probe.js" }, "describeJob");
      assert.deepEqual(JSON.parse(trusted.unit), ["origin", "storage", "database", "fetch", "request", "import"]);
    });
  });
}

describe("without WebGPU", () => {
  const session = useBrowser("chromium-without-webgpu");

  test("under a post's policy a module by address runs, with a note for all cores, and text is refused", async (t) => {
    const { ask } = await open(session, t, POST_POLICY);
    session.server.routes["/twice.js"] = { body: jobText() };
    const [report] = (await ask({ text: jobText(), url: "twice.js" }, "sweepJob", {})).reports;
    assert.deepEqual(correctIn(report), ["javascript"]);
    assert.equal(report.skipped[0].cause, report.workers > 1 ? "forbidden" : "no-workers");
    assert.match(await ask({ text: jobText() }, "describeJob"), /^load-failed: the sandbox .* Content-Security-Policy/);
  });

  test("an endless loop is cancelled", async (t) => {
    const { page } = await open(session, t);
    const text = jobText("run(x) { for (let i = 0; i < x.length; i++) while (x[i] < 2) x[i] *= 1; }");
    const ending = await page.evaluate(async (text) => {
      const worker = start({ text });
      const onProgress = () => worker.stop();
      const { name } = await worker.call("compareJob", [{ size: 16 }], { onProgress }).catch((error) => error);
      return [name, document.querySelectorAll("iframe").length];
    }, text);
    assert.deepEqual(ending, ["AbortError", 0]);
  });

  test("lines are the module's, and a picture is drawn from a run", async (t) => {
    const { page, ask } = await open(session, t);
    const { loops } = await ask({ text: jobText() }, "explainJob", { size: 16 });
    assert.deepEqual(loops, [{ line: 5, parallel: true }]);
    const text = `${jobText("inputs: () => [Float32Array.of(1, 2, 3, 4)]")}
      export const picture = (x) => new ImageData(Uint8ClampedArray.from(x), 1);`;
    const draw = async (text) => [...(await start({ text }).call("pictureJob", [{ size: 4 }])).data];
    assert.deepEqual(await page.evaluate(draw, text), [2, 4, 6, 8]);
  });

  test("a broken module is refused with its line", async (t) => {
    const { ask } = await open(session, t);
    for (const [module, expected] of [
      [{ text: jobText("unit: ,") }, /^compile: line 9: Unexpected token/],
      [{ text: jobText("unit: missing") }, /^invalid-argument: line 9: the module threw ReferenceError: missing/],
      [{ text: jobText("inputs: (n) => n.no()") }, /^invalid-argument: line 9: inputs\(16\) threw TypeError/],
      [{ text: jobText("run(x) { for (let i = 1; i < 9; i++) x[i] += x[i - 1]; }") }, /^compile: line 9: /],
      [{ text: `\nimport "./other.js";` }, /^invalid-argument: line 2: .* can import nothing/],
      [{ text: "export const job = {};" }, /^invalid-argument: the default export is undefined; expected an object/],
      [{ text: "", url: "/missing.js" }, /^load-failed: the module did not load: .*missing\.js/],
    ]) {
      assert.match(await ask(module, "explainJob", { size: 16 }), expected);
    }
  });
});
