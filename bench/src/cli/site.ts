// Makes build/: a static folder with the page, the bundled peers and copies of the library and of its release.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { ONNX_WASM, PACKED } from "../contenders/onnx-binary.ts";
import { type Entry, RELEASE } from "../work.ts";
import { BENCH, BUILD, fromCaller, RELEASED, REPOSITORY } from "./paths.ts";
import { buildRelease, type Release } from "./release.ts";

const PEERS = [
  "@tensorflow/tfjs-backend-webgpu",
  "@tensorflow/tfjs-backend-wasm",
  "onnxruntime-web",
  "@jax-js/jax",
  "playcanvas",
];
const TFJS_WASM = "tfjs-backend-wasm-simd.wasm";

function revision(): string {
  try {
    return execFileSync("git", ["describe", "--always", "--dirty"], { cwd: REPOSITORY, encoding: "utf8" }).trim();
  } catch {
    return "unknown";
  }
}

function givenBuild(option: string, path: string): string {
  const folder = fromCaller(path);
  if (!existsSync(join(folder, "crossover.js"))) throw new Error(`${option}: ${folder} holds no crossover.js`);
  return folder;
}

function findRelease(entries: Entry[], released?: string): Release {
  if (released) return { dist: givenBuild("--released", released) };
  if (entries.some(({ contender }) => contender === "cpu-released")) return buildRelease(REPOSITORY, RELEASE, RELEASED);
  return { missing: "the build was made with an --only that leaves out the release" };
}

/** Builds the library too, and its release if `entries` need it, unless `dist` and `released` name builds of them. */
export async function buildSite(entries: Entry[], dist?: string, released?: string): Promise<void> {
  const library = dist ? givenBuild("--dist", dist) : join(REPOSITORY, "dist");
  const release = findRelease(entries, released);
  if (!dist) execFileSync(process.execPath, ["scripts/build.js"], { cwd: REPOSITORY, stdio: ["ignore", 2, 2] });

  const versions: Record<string, string> = { "gpu-crossover": revision() };
  for (const peer of PEERS) {
    versions[peer] = JSON.parse(readFileSync(join(BENCH, "node_modules", peer, "package.json"), "utf8")).version;
  }

  rmSync(BUILD, { recursive: true, force: true });
  await build({
    absWorkingDir: BENCH,
    entryPoints: ["src/page/main.ts", "src/page/worker.ts", "src/page/cpu-worker.ts", "src/page/index.html"],
    outdir: BUILD,
    bundle: true,
    splitting: true,
    format: "esm",
    loader: { ".wgsl": "text", ".html": "copy" },
    external: ["node:*"],
    define: {
      VERSIONS: JSON.stringify(versions),
      NO_RELEASE: JSON.stringify("missing" in release ? release.missing : ""),
    },
    logLevel: "error",
  });
  for (const file of Object.values(ONNX_WASM)) {
    const binary = readFileSync(join(BENCH, "node_modules/onnxruntime-web/dist", file));
    writeFileSync(join(BUILD, file + PACKED), gzipSync(binary));
  }
  cpSync(join(BENCH, "node_modules/@tensorflow/tfjs-backend-wasm/dist", TFJS_WASM), join(BUILD, TFJS_WASM));
  cpSync(library, join(BUILD, "dist"), { recursive: true });
  if ("dist" in release) cpSync(release.dist, join(BUILD, "released"), { recursive: true });
}
