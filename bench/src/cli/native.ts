// The rivals that run on CUDA. A failure of one program costs only its own rows.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseRuns, type Run } from "../results.ts";
import { BENCH, NATIVE_IDS, OUT } from "./paths.ts";

function runsOf(program: string, ...args: string[]): Run[] {
  const stdio = ["ignore", "pipe", 2] as const;
  return parseRuns(
    execFileSync(program, [...args, NATIVE_IDS], { encoding: "utf8", stdio: [...stdio], timeout: 600_000 }),
  );
}

function runCuda(): Run[] {
  const program = join(OUT, "cuda-bench");
  mkdirSync(OUT, { recursive: true });
  const flags = ["-O2", "-std=c++17", "-arch=native", join(BENCH, "cuda/main.cu"), "-lcublas", "-o", program];
  execFileSync("nvcc", flags, { stdio: ["ignore", 2, 2] });
  return runsOf(program);
}

function attempt(rivals: string, tool: string, run: () => Run[]): Run[] {
  if (spawnSync(tool, ["--version"]).error) {
    console.error(`No ${tool} on PATH, so no rows of ${rivals}.`);
    return [];
  }
  try {
    return run();
  } catch (error) {
    console.error(`No rows of ${rivals}: ${error}`);
    process.exitCode = 1;
    return [];
  }
}

export function runNative(): Run[] {
  return [
    ...attempt("cuBLAS and CUB", "nvcc", runCuda),
    ...attempt("PyTorch", "python3", () => runsOf("python3", join(BENCH, "pytorch/top_k.py"))),
  ];
}
