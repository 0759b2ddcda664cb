import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseRuns, type Run } from "../results.ts";
import { BENCH, OUT } from "./paths.ts";

/** Compiles and runs cuBLAS and CUB where nvcc exists. A failure costs only their rows. */
export function runCuda(): Run[] {
  if (spawnSync("nvcc", ["--version"]).error) {
    console.error("No nvcc on PATH: cuBLAS and CUB are left out.");
    return [];
  }
  const program = join(OUT, "cuda-bench");
  mkdirSync(OUT, { recursive: true });
  try {
    const flags = ["-O2", "-std=c++17", "-arch=native", join(BENCH, "cuda/main.cu"), "-lcublas", "-o", program];
    execFileSync("nvcc", flags, { stdio: ["ignore", 2, 2] });
    return parseRuns(execFileSync(program, { encoding: "utf8", stdio: ["ignore", "pipe", 2], timeout: 300_000 }));
  } catch (error) {
    console.error(`cuBLAS and CUB are left out: ${error}`);
    process.exitCode = 1;
    return [];
  }
}
