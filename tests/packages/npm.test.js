// The packed package, in projects outside the checkout.
import assert from "node:assert/strict";
import { chmodSync, cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as esbuild from "esbuild";
import { build, createServer, preview } from "vite";
import { root } from "../../scripts/shell.js";
import { useBrowser } from "../browser/support/browser.js";
import { appears, call, inside, press, shows } from "../browser/support/element.js";
import { slow } from "../slow.js";
import { ASTRO, JSX, NEXT, PLAIN, TYPED, WEBPACK } from "./apps.js";
import { listening, project, repository, run } from "./support.js";

const MANIFEST = { "package.json": '{ "type": "module", "private": true }' };
/** With exact versions of the tools, this pins what they depend on. */
const PINNED = "--before=2026-12-26";
const REACT = ["react@19.3.1", "react-dom@19.3.1"];
const UNDER_NODE = "cpu 1,2,3 14 unsupported 0,1,4 true";
const LOOPBACK = { host: "127.0.0.1", port: 0 };

const session = useBrowser();
let tarball;
let plain;

before(async () => {
  const folder = project("tarballs");
  await run(root, "npm", "pack", "--pack-destination", folder);
  tarball = join(folder, readdirSync(folder)[0]);
  plain = await install("plain", { ...PLAIN, "typed.ts": TYPED });
});

async function install(name, files, ...tools) {
  const folder = project(name, { ...MANIFEST, ...files });
  await run(folder, "npm", "install", "--no-audit", "--prefer-offline", PINNED, tarball, ...tools);
  return folder;
}

async function open(t, url) {
  const tab = await session.open(t, url);
  await tab.waitForFunction(() => window.use);
  return tab;
}

/** Fetches each kind of file: the wasm, both workers and the lazy scripts. */
async function works(tab) {
  assert.equal(await tab.evaluate(() => window.use()), "webgpu 1,2,3 14 2,4,6 0,1,4 true");
  await press(tab, "Use your own data");
  await appears(tab, ".source");
  await tab.locator(inside(".source textarea")).fill("1.23e2 4\n5 6");
  await shows(tab, "123", ".preview");
  const { results } = await call(tab, "run");
  for (const id of ["cpu-all-cores", "gpu-round-trip"]) assert.ok(results.find((it) => it.id === id)?.correct, id);
  if (!slow.skip) assert.ok((await call(tab, "sweep")).reports.length > 0);
}

/** Serves a folder under a base path, and gives its address. */
async function served(t, folder) {
  const options = { configFile: false, logLevel: "error", appType: "mpa", base: "/base/", preview: LOOPBACK };
  const server = await preview({ ...options, root: folder, build: { outDir: "." } });
  t.after(() => server.close());
  return server.resolvedUrls.local[0];
}

const typeCheck = (folder, ...args) =>
  run(folder, join(root, "node_modules/.bin/tsc"), "--noEmit", "--strict", "--target", "es2022", ...args);

test("the package has no script that an install runs or warns of", () => {
  const { scripts } = JSON.parse(readFileSync(join(plain, "node_modules/gpu-crossover/package.json"), "utf8"));
  for (const name of ["preinstall", "install", "postinstall", "prepare"]) assert.equal(scripts[name], undefined, name);
});

test("Node imports every entry, and uses the CPU backend", async () => {
  assert.equal(await run(plain, "node", "node.js"), UNDER_NODE);
});

test("the declarations check with no framework, under either module resolution", async () => {
  for (const module of ["nodenext", "preserve"]) await typeCheck(plain, "--module", module, "typed.ts");
});

for (const [source, types, options] of [
  ["react", "@types/react@19.3.4", {}],
  ["react", "@types/react@18.3.33", {}],
  ["preact", "preact@10.27.2", slow],
  ["preact", "preact@11.3.0", slow],
  ["solid-js", "solid-js@1.9.21", slow],
]) {
  test(`the element has JSX types with ${types}`, options, async () => {
    const folder = await install(types.replace(/\W/g, ""), { "app.tsx": JSX }, types);
    await typeCheck(folder, "--module", "preserve", "--jsx", "preserve", "--jsxImportSource", source, "app.tsx");
  });
}

test("a plain page needs no bundler", async (t) => works(await open(t, `${await served(t, plain)}plain.html`)));

describe("Vite", () => {
  const options = () => ({ root: plain, configFile: false, logLevel: "error", base: "/base/", server: LOOPBACK });

  test("development", async (t) => {
    const server = await (await createServer(options())).listen();
    t.after(() => server.close());
    await works(await open(t, server.resolvedUrls.local[0]));
  });

  test("build", async (t) => {
    await build(options());
    await works(await open(t, await served(t, join(plain, "dist"))));
  });
});

for (const [format, when] of [
  ["esm", {}],
  ["iife", slow],
]) {
  test(`esbuild's ${format} is told where the files are, and errors say how`, when, async (t) => {
    const outdir = join(plain, "esbuild");
    await esbuild.build({ entryPoints: [join(plain, "located.js")], bundle: true, format, outdir, logLevel: "error" });
    cpSync(join(plain, "node_modules/gpu-crossover/package"), join(outdir, "vendor"), { recursive: true });
    const tab = await open(t, await served(t, outdir));
    const useFails = () => window.use().catch(({ code, message }) => ({ code, message }));
    for (const { code, message } of [await tab.evaluate(useFails), await call(tab, "run")]) {
      assert.equal(code, "load-failed");
      assert.match(message, /setFilesUrl/);
    }
    await assert.rejects(
      tab.evaluate(() => window.setFilesUrl({})),
      /folder is of type object; expected the URL of a folder/,
    );
    await tab.evaluate(() => window.setFilesUrl("vendor"));
    await works(tab);
  });
}

describe("webpack 5", () => {
  let folder;
  before(async () => {
    folder = await install("webpack", WEBPACK, "webpack@5.114.3", "webpack-cli@7.3.4");
  });

  for (const [mode, when] of [
    ["production", {}],
    ["development", slow],
  ]) {
    test(mode, when, async (t) => {
      await run(folder, "npx", "webpack", "--mode", mode, "--no-performance", "--fail-on-warnings");
      await works(await open(t, await served(t, join(folder, "dist"))));
    });
  }
});

describe("Next.js", () => {
  let folder;
  before(async () => {
    folder = await install("next", NEXT, "next@16.5.3", ...REACT);
  });
  const worksWith = async (t, ...args) =>
    works(await open(t, `${await listening(t, folder, "next", ...args, "--hostname", LOOPBACK.host)}/base`));

  for (const bundler of ["turbopack", "webpack"]) {
    test(`${bundler}, build`, bundler === "webpack" ? slow : {}, async (t) => {
      assert.doesNotMatch(await run(folder, "npx", "next", "build", `--${bundler}`), /warning/i);
      await worksWith(t, "start");
    });
    test(`${bundler}, development`, slow, (t) => worksWith(t, "dev", `--${bundler}`));
  }
});

// Astro 5 has Vite 6, whose dev server moves the package's scripts. Astro 7 needs a later Node than the project does.
for (const [name, tools, when] of [
  ["Astro 5", ["astro@5.18.2"], {}],
  ["Astro 7", ["astro@7.5.1", "node@22.24.0"], slow],
]) {
  describe(name, when, () => {
    let folder;
    before(async () => {
      folder = await install(name.replace(" ", ""), ASTRO, ...tools);
    });

    test("development", async (t) => {
      await works(await open(t, `${await listening(t, folder, "astro", "dev", "--host", LOOPBACK.host)}/base/`));
    });

    test("build", slow, async (t) => {
      await run(folder, "npx", "astro", "build");
      await works(await open(t, await served(t, join(folder, "dist"))));
    });
  });
}

test("a git URL installs", async () => {
  const folder = project("from-git", { ...MANIFEST, ...PLAIN });
  // Cargo goes by the files' times. Backdated, npm's clone reuses what packing has just compiled from the same sources.
  const template = project("git-template", {
    "hooks/post-checkout": "#!/bin/sh\ngit ls-files -z | xargs -0 touch -t 200001010000\n",
  });
  chmodSync(join(template, "hooks/post-checkout"), 0o755);
  const url = `git+${pathToFileURL(await repository())}`;
  await run(folder, "env", `GIT_TEMPLATE_DIR=${template}`, "npm", "install", "--no-audit", url);
  assert.equal(await run(folder, "node", "node.js"), UNDER_NODE);
});
