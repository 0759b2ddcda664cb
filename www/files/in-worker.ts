import type { WorkerClient } from "../worker/client.ts";
import type { Operations } from "../worker/protocol.ts";
import { startWorker } from "../worker/start.ts";

/** Runs one call in a worker of its own, which gives all its memory back on ending. */
export async function inWorker<Name extends "readFile" | "writeFile">(
  name: Name,
  args: Parameters<Operations[Name]>,
  onStart?: (worker: WorkerClient) => void,
): Promise<Awaited<ReturnType<Operations[Name]>>> {
  const worker = startWorker("tools-worker.js");
  onStart?.(worker);
  try {
    return await worker.call(name, args);
  } finally {
    worker.stop();
  }
}
