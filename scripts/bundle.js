// Trunk's post-build hook: optimises the wasm files, bundles www/ beside them, and holds the size budgets.
import { writeFileSync } from "node:fs";
import { build } from "esbuild";
import { checkBudgets } from "./budgets.js";
import { writeDocs } from "./docs.js";
import { fail, root } from "./shell.js";
import { finishWasm } from "./wasm/index.js";

/** Files of dist/ with fixed names. Every other chunk lies flat beside them, so `import.meta.url` finds the wasm. */
const ENTRIES = {
  crossover: "www/crossover.ts",
  embed: "www/embed.ts",
  page: "www/page/main.ts",
  frame: "www/page/frame.ts",
};
/** Each is one file that imports and exports nothing, so that a user's bundler need only copy it. */
const WORKERS = {
  worker: "www/worker/main.ts",
  "tools-worker": "www/worker/tools.ts",
  "job-worker": "www/worker/custom/main.ts",
};
/** Bundled apart, so that what the lab imports splits no chunk that has a budget. */
const LAB_ENTRIES = { lab: "www/lab/main.ts", "lab-worker": "www/lab/worker/main.ts" };

const staging = process.env.TRUNK_STAGING_DIR ?? fail("This script is a hook of `trunk build`.");
finishWasm(staging);

/** @type {import("esbuild").Plugin} */
const cssAsText = {
  name: "css-as-text",
  setup({ onLoad }) {
    onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { outputFiles } = await build({
        entryPoints: [path],
        bundle: true,
        minify: true,
        charset: "utf8",
        write: false,
      });
      return { contents: outputFiles[0].text, loader: "text" };
    });
  },
};

/** @type {import("esbuild").BuildOptions} */
const options = {
  absWorkingDir: root,
  outdir: staging,
  chunkNames: "[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  target: "es2022",
  charset: "utf8",
  minify: true,
  loader: { ".lab.js": "text", ".wgsl": "text", ".comp": "text", ".frag": "text" },
  plugins: [cssAsText],
  external: ["node:*"],
  logLevel: "warning",
};
const main = await build({ ...options, entryPoints: ENTRIES, metafile: true, write: false });
for (const { path, text } of main.outputFiles) {
  // Users' bundlers warn of an import that they cannot follow, and minifying drops the comments that stop them.
  writeFileSync(path, text.replace(/\bimport\((?=[\w$]+\))/g, "$&/* @vite-ignore */ /* webpackIgnore: true */"));
}
const workers = await build({
  ...options,
  entryPoints: WORKERS,
  metafile: true,
  splitting: false,
  format: "iife",
  define: { "import.meta.url": "location.href" },
});
// A script logs the library's objects under their classes' names.
await build({ ...options, entryPoints: LAB_ENTRIES, keepNames: true });
writeDocs(staging);
checkBudgets({ ...main.metafile.outputs, ...workers.metafile.outputs }, staging);
