// Runs one CPU contender, on this worker's thread alone.

import type { ContenderId } from "../work.ts";
import { type Contender, Unsupported, untimed } from "./contender.ts";
import type { Turn } from "./interleave.ts";
import { takeTurns } from "./turns.ts";

/** Filled in by the build: why it holds no copy of the release, or "" if it does. */
declare const NO_RELEASE: string;

// Then no contender can start a thread. jax-js has no setting for it, and takes every core of an isolated page.
Object.assign(globalThis, { Worker: undefined });

async function open(id: ContenderId): Promise<Contender> {
  switch (id) {
    case "cpu-crossover":
      return (await import("../contenders/crossover.ts")).openCpu("dist");
    case "cpu-unrelaxed":
      // The library chooses its wasm file by validating a module that uses relaxed SIMD.
      WebAssembly.validate = () => false;
      return (await import("../contenders/crossover.ts")).openCpu("dist");
    case "cpu-released":
      if (NO_RELEASE) throw new Unsupported(NO_RELEASE);
      return (await import("../contenders/crossover.ts")).openCpu("released");
    case "cpu-tfjs":
      return (await import("../contenders/tfjs.ts")).openWasm();
    case "cpu-onnx":
      return (await import("../contenders/onnx-wasm.ts")).open();
    case "cpu-jax":
      return (await import("../contenders/jax.ts")).open("wasm");
    default:
      throw new Error(`${id} does not run on the CPU`);
  }
}

let player: Promise<ReturnType<typeof takeTurns>> | undefined;

self.onmessage = async ({ data: turn }: MessageEvent<Turn>) => {
  player ??= open(turn.contender).then(takeTurns);
  self.postMessage(await player.then((take) => take(turn)).catch(untimed));
};
