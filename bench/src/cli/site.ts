// Makes build/: a static folder with the page, the bundled peers and copies of the library and of its release.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { ONNX_WASM, PACKED } from "../contenders/onnx-binary.ts";
import { nativeEntries, type Seeds } from "../plan.ts";
import { type Entry, entryId, RELEASE } from "../work.ts";
import { BENCH, BUILD, fromCaller, NATIVE_IDS, RELEASED, REPOSITORY } from "./paths.ts";
import { buildRelease, type Release } from "./release.ts";

const PEERS = [
  "@tensorflow/tfjs-backend-webgpu",
  "@tensorflow/tfjs-backend-wasm",
  "onnxruntime-web",
  "@jax-js/jax",
  "playcanvas",
  "@luma.gl/gpgpu",
  "gpu.js",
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
export async function buildSite(entries: Entry[], seeds: Seeds, dist?: string, released?: string): Promise<void> {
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
    entryPoints: ["main.ts", "worker.ts", "cpu-worker.ts", "cold-worker.ts", "index.html"].map(
      (file) => `src/page/${file}`,
    ),
    outdir: BUILD,
    bundle: true,
    splitting: true,
    format: "esm",
    loader: { ".wgsl": "text", ".html": "copy" },
    external: ["node:*"],
    define: {
      VERSIONS: JSON.stringify(versions),
      SEEDS: JSON.stringify(seeds),
      NO_RELEASE: JSON.stringify("missing" in release ? release.missing : ""),
    },
    logLevel: "error",
  });
  for (const file of Object.values(ONNX_WASM)) {
    const binary = readFileSync(join(BENCH, "node_modules/onnxruntime-web/dist", file));
    writeFileSync(join(BUILD, file + PACKED), gzipSync(binary));
  }
  cpSync(join(BENCH, "node_modules/@tensorflow/tfjs-backend-wasm/dist", TFJS_WASM), join(BUILD, TFJS_WASM));
  const nativeIds = nativeEntries(entries, seeds).map((entry) => `${entryId(entry)}\n`);
  writeFileSync(NATIVE_IDS, nativeIds.join(""));
  cpSync(library, join(BUILD, "dist"), { recursive: true });
  if ("dist" in release) cpSync(release.dist, join(BUILD, "released"), { recursive: true });
}
