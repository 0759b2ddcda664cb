import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build, createServer, preview } from "vite";
import { root } from "../../scripts/shell.js";
import { useBrowser } from "../browser/support/browser.js";
import { wgsl } from "../browser/support/shaders.js";
import { project, repository, run } from "./support.js";

/** Uses every wasm file of the library. */
const USE = `import { compare, openDevice, TaskGraph } from "gpu-crossover";
export async function use() {
  const device = await openDevice();
  const keys = new Float32Array([3, 1, 2]);
  const graph = new TaskGraph("sort").transferToDevice("every", keys).task("sort", { op: "sort", keys, out: keys });
  await (await device.plan(graph.transferToHost("every", keys).snapshot())).execute();
  const a = { rows: 1, cols: 3, data: await device.sort(keys) };
  const product = await device.matmul(a, a, { transposeB: true });
  const scaled = await device
    .kernel({ wgsl: ${JSON.stringify(wgsl)}, output: { name: "after", length: 3 } })
    .then((kernel) => kernel.setDispatch([1]).setBinding({ factor: 2, before: keys }).execute())
    .then((kernel) => kernel.getOutput(), (error) => error.code);
  const { results } = await compare({ job: "sort", size: 256 });
  return [device.info.backend, keys, product.data, scaled, results.length > 1 && results.every((it) => it.correct)].join(" ");
}`;

const page = (head) => `<!doctype html><title>App</title>${head}<script type="module" src="./main.js"></script>
  <gpu-crossover job="sort" size="256"></gpu-crossover>`;
const PACKAGE = "./node_modules/gpu-crossover/package";
const imports = { "gpu-crossover": `${PACKAGE}/crossover.js`, "gpu-crossover/embed": `${PACKAGE}/embed.js` };

const FILES = {
  "package.json": '{ "type": "module", "private": true }',
  "use.js": USE,
  "node.js": 'import { use } from "./use.js"; console.log(await use());',
  "main.js": 'import "gpu-crossover/embed"; import { use } from "./use.js"; window.use = use;',
  "index.html": page(""),
  "plain.html": page(`<script type="importmap">${JSON.stringify({ imports })}</script>`),
  "typed.ts": `import "gpu-crossover/embed";
    import { type Profile, type Report, openDevice, TaskGraph } from "gpu-crossover";
    const device = await openDevice();
    export const indices: Uint32Array = await device.argsort(new Float32Array(1));
    export const times: BigInt64Array = await device.upload(new BigInt64Array(1)).read();
    export const profile: Profile = await (await device.plan(new TaskGraph("").snapshot())).execute();
    export const report: Report = await document.createElement("gpu-crossover").run();
    // @ts-expect-error: there is no such key type
    device.sort(new Int16Array(1));`,
};
const UNDER_NODE = "cpu 1,2,3 14 unsupported true";

const session = useBrowser();
const app = project("app", FILES);
const vite = { root: app, configFile: false, logLevel: "error", server: { host: "127.0.0.1", port: 0 } };

before(async () => {
  const tarballs = project("tarballs");
  await run(root, "npm", "pack", "--pack-destination", tarballs);
  await run(app, "npm", "install", "--no-audit", join(tarballs, readdirSync(tarballs)[0]));
});

async function works(t, url) {
  const tab = await session.open(t, url);
  await tab.waitForFunction(() => window.use);
  assert.equal(await tab.evaluate(() => window.use()), "webgpu 1,2,3 14 2,4,6 true");
  const { results } = await tab.$eval("gpu-crossover", (element) => element.run());
  assert.ok(results.some(({ on }) => on === "gpu") && results.every(({ correct }) => correct));
}

async function worksWhenServed(t, outDir, path) {
  const server = await preview({ ...vite, build: { outDir }, preview: vite.server });
  t.after(() => server.close());
  await works(t, server.resolvedUrls.local[0] + path);
}

test("Node uses the CPU backend", async () => {
  assert.equal(await run(app, "node", "node.js"), UNDER_NODE);
});

test("the declarations check, under either module resolution", async () => {
  for (const module of ["nodenext", "preserve"]) {
    const options = ["--noEmit", "--strict", "--target", "es2022", "--module", module];
    await run(app, join(root, "node_modules/.bin/tsc"), ...options, "typed.ts");
  }
});

test("a plain page needs no bundler", (t) => worksWhenServed(t, ".", "plain.html"));

test("Vite's dev server needs no plugin", async (t) => {
  const server = await (await createServer(vite)).listen();
  t.after(() => server.close());
  await works(t, server.resolvedUrls.local[0]);
});

test("Vite's build needs no plugin", async (t) => {
  await build(vite);
  await worksWhenServed(t, "dist", "");
});

test("a git URL installs", async () => {
  const folder = project("from-git", FILES);
  await run(folder, "npm", "install", "--no-audit", `git+${pathToFileURL(await repository())}`);
  assert.equal(await run(folder, "node", "node.js"), UNDER_NODE);
});
