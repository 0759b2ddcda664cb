// Trunk's post-build hook: optimises the wasm files, bundles www/ beside them, and holds the size budgets.
import { createHash } from "node:crypto";
import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { checkBudgets } from "./budgets.js";
import { writeDocs } from "./docs.js";
import { flattenImportNames } from "./import-names.js";
import { fail, root, run } from "./shell.js";
import { shield } from "./shield.js";

/** Files of dist/ with fixed names. Every other chunk lies flat beside them, so `import.meta.url` finds the wasm. */
const ENTRIES = {
  crossover: "www/crossover.ts",
  embed: "www/embed.ts",
  worker: "www/worker/main.ts",
  page: "www/page/main.ts",
  frame: "www/page/frame.ts",
};
/** Bundled apart, so that what the lab imports splits no chunk that has a budget. */
const LAB_ENTRIES = { lab: "www/lab/main.ts", "lab-worker": "www/lab/worker/main.ts" };

const WASM_SUFFIX = "_bg.wasm";
// LLVM has already optimised for speed. This pass only shrinks, and inlining no more gzips best.
const WASM_OPT = ["-Oz", "--one-caller-inline-max-function-size=30", "--strip-debug", "--strip-producers"];
// Safari refuses a file that holds relaxed SIMD, so these come with and without it. Each pair shares its glue.
const WITH_A_CPU_SIDE = ["gpu-crossover", "gpu-crossover-compare"];
const WITH_WEBGPU = ["core", "compare"];
const WITHOUT_RELAXED_SIMD = ["--remove-relaxed-simd", "--dce", "--vacuum", "--strip-target-features"];
const staging = process.env.TRUNK_STAGING_DIR ?? fail("This script is a hook of `trunk build`.");
const glue = join(root, "target/glue");
const optimised = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "wasm-opt");

/**
 * Moves wasm-bindgen's output for the crate gpu-crossover-x to where "#wasm/x" finds it.
 * @param {string} crate
 */
function takeGlue(crate) {
  const name = crate.replace("gpu-crossover-", "");
  for (const extension of [".js", ".d.ts"]) move(crate + extension, name + extension);
  flattenImportNames(join(glue, `${name}.js`));
}

/**
 * @param {string} from in the staging folder
 * @param {string} to in the glue folder
 */
function move(from, to) {
  cpSync(join(staging, from), join(glue, to), { recursive: true });
  rmSync(join(staging, from), { recursive: true });
}

/**
 * Runs npm's wasm-opt, so that Trunk need not download one. It is slow, so its results are kept.
 * @param {string} file
 * @param {string[]} passes
 */
function rewrite(file, passes) {
  const hash = createHash("sha256").update(passes.join()).update(readFileSync(file)).digest("hex");
  const kept = join(optimised, `${hash.slice(0, 16)}.wasm`);
  if (!existsSync(kept)) run("wasm-opt", file, ...passes, "-o", kept);
  copyFileSync(kept, file);
}

mkdirSync(optimised, { recursive: true });
for (const file of readdirSync(staging).filter((name) => name.endsWith(WASM_SUFFIX))) {
  takeGlue(file.slice(0, -WASM_SUFFIX.length));
  rewrite(join(staging, file), WASM_OPT);
  flattenImportNames(join(staging, file));
}
renameSync(join(staging, "gpu-crossover-core_bg.wasm"), join(staging, "gpu-crossover_bg.wasm"));
for (const name of WITH_A_CPU_SIDE) {
  copyFileSync(join(staging, name + WASM_SUFFIX), join(staging, `${name}-relaxed${WASM_SUFFIX}`));
  rewrite(join(staging, name + WASM_SUFFIX), WITHOUT_RELAXED_SIMD);
}
for (const path of WITH_WEBGPU.map((name) => join(glue, `${name}.js`))) {
  writeFileSync(path, shield(readFileSync(path, "utf8")));
}
if (existsSync(join(staging, "snippets"))) move("snippets", "snippets");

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
const { metafile } = await build({ ...options, entryPoints: ENTRIES, metafile: true });
// A script logs the library's objects under their classes' names.
await build({ ...options, entryPoints: LAB_ENTRIES, keepNames: true });
writeDocs(staging);
checkBudgets(metafile, staging);
