// Runs one GPU contender. A worker of its own can be stopped when it hangs, and frees its device when it ends.

import { CALLS_A_SUBMISSION } from "../contenders/webgpu.ts";
import type { Outcome } from "../results.ts";
import type { ContenderId, Entry } from "../work.ts";
import { type Contender, untimed } from "./contender.ts";
import { measure } from "./measure.ts";
import { openThrottle } from "./throttle.ts";
import { FULL, type Method } from "./timing.ts";

export interface Request extends Entry {
  method: Method;
  deviceOptions?: object;
}

async function open(id: ContenderId, deviceOptions?: object): Promise<Contender> {
  switch (id) {
    case "crossover":
      return (await import("../contenders/crossover.ts")).open({ ...deviceOptions });
    case "crossover-batched":
      return (await import("../contenders/crossover.ts")).open({ ...deviceOptions }, CALLS_A_SUBMISSION);
    case "crossover-portable":
      return (await import("../contenders/crossover.ts")).open({ portable: true });
    case "crossover-allocating":
    case "crossover-kernel":
    case "crossover-graph":
      return (await import("../contenders/crossover-trips.ts")).open(id, { ...deviceOptions });
    case "luma":
      return (await import("../contenders/luma.ts")).open();
    case "bare":
      return (await import("../contenders/bare.ts")).open();
    case "textbook":
      return (await import("../contenders/textbook.ts")).open();
    case "wgsl":
      return (await import("../contenders/hand-written.ts")).open();
    case "gpujs":
      return (await import("../contenders/gpujs.ts")).open();
    case "tfjs":
      return (await import("../contenders/tfjs.ts")).openWebGpu();
    case "onnx":
      return (await import("../contenders/onnx.ts")).open();
    case "jax":
      return (await import("../contenders/jax.ts")).open("webgpu");
    case "playcanvas-portable":
      return (await import("../contenders/playcanvas.ts")).open("portable");
    case "playcanvas-onesweep":
      return (await import("../contenders/playcanvas.ts")).open("onesweep");
    default:
      throw new Error(`${id} does not run in a browser`);
  }
}

let throttle: ReturnType<typeof openThrottle> | undefined;
let contender: Promise<Contender> | undefined;

async function answer(request: Request): Promise<Outcome> {
  try {
    // A rehearsal's figures do not count, and its adapter may be far too slow for the load.
    if (request.method.batchMs === FULL.batchMs) throttle ??= openThrottle();
    const wake = await throttle;
    contender ??= open(request.contender, request.deviceOptions);
    return await measure(await contender, request.work, { ...request.method, wake });
  } catch (error) {
    return untimed(error);
  }
}

self.onmessage = async ({ data }: MessageEvent<Request>) => self.postMessage(await answer(data));
