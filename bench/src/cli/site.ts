// Makes build/: a static folder with the page, the bundled peers and a copy of the library.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { BENCH, BUILD, fromCaller, REPOSITORY } from "./paths.ts";

const PEERS = ["@tensorflow/tfjs-backend-webgpu", "onnxruntime-web", "@jax-js/jax", "playcanvas"];
/** The only one of ONNX Runtime's four wasm files that its WebGPU entry loads. */
const ONNX_WASM = "ort-wasm-simd-threaded.asyncify.wasm";

function revision(): string {
  try {
    return execFileSync("git", ["describe", "--always", "--dirty"], { cwd: REPOSITORY, encoding: "utf8" }).trim();
  } catch {
    return "unknown";
  }
}

/** Builds the library too, unless `dist` names a build of it. */
export async function buildSite(dist?: string): Promise<void> {
  if (!dist) execFileSync(process.execPath, ["scripts/build.js"], { cwd: REPOSITORY, stdio: ["ignore", 2, 2] });
  const library = dist ? fromCaller(dist) : join(REPOSITORY, "dist");
  if (!existsSync(join(library, "crossover.js"))) throw new Error(`--dist: ${library} holds no crossover.js`);

  const versions: Record<string, string> = { "gpu-crossover": revision() };
  for (const peer of PEERS) {
    versions[peer] = JSON.parse(readFileSync(join(BENCH, "node_modules", peer, "package.json"), "utf8")).version;
  }

  rmSync(BUILD, { recursive: true, force: true });
  await build({
    absWorkingDir: BENCH,
    entryPoints: ["src/page/main.ts", "src/page/worker.ts", "src/page/index.html"],
    outdir: BUILD,
    bundle: true,
    splitting: true,
    format: "esm",
    loader: { ".wgsl": "text", ".html": "copy" },
    external: ["node:*"],
    define: { VERSIONS: JSON.stringify(versions) },
    logLevel: "error",
  });
  cpSync(join(BENCH, "node_modules/onnxruntime-web/dist", ONNX_WASM), join(BUILD, ONNX_WASM));
  cpSync(library, join(BUILD, "dist"), { recursive: true });
}
