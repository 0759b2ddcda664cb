// What a reader downloads, gzipped, against what the project allows itself.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { fail } from "./shell.js";

/** `modules` are the entry points and lazy imports that get loaded; the chunks that they import statically count too. */
const BUDGETS = [
  { name: "an embed before Run", kilobytes: 30, modules: ["www/embed.ts"], wasm: [] },
  {
    name: "an embed's first sort or product",
    kilobytes: 250,
    modules: ["www/embed.ts", "www/worker/main.ts"],
    wasm: ["gpu-crossover-compare-relaxed_bg.wasm"],
  },
  {
    name: "the library's first sort or product",
    kilobytes: 250,
    modules: ["www/crossover.ts", "target/glue/core.js"],
    wasm: ["gpu-crossover-relaxed_bg.wasm"],
  },
  { name: "the compiler of loops", kilobytes: 400, modules: [], wasm: ["gpu-crossover-loops_bg.wasm"] },
];

/**
 * @param {import("esbuild").Metafile["outputs"]} outputs
 * @param {string} folder where the built files are
 */
export function checkBudgets(outputs, folder) {
  let exceeded = false;
  for (const { name, kilobytes, modules, wasm } of BUDGETS) {
    const chunks = new Set(Object.keys(outputs).filter((path) => modules.includes(outputs[path].entryPoint ?? "")));
    for (const chunk of chunks) {
      for (const { path, kind } of outputs[chunk].imports) if (kind === "import-statement") chunks.add(path);
    }
    const sizes = [...chunks, ...wasm].map((path) => gzipSync(readFileSync(join(folder, basename(path)))).length);
    const total = sizes.reduce((sum, size) => sum + size) / 1000;
    console.log(`Gzipped, ${name}: ${total.toFixed(1)} KB of ${kilobytes} KB`);
    exceeded ||= total > kilobytes;
  }
  if (exceeded) fail("The build is over a size budget.");
}
