import { cancellation } from "../compare/cancellation.ts";
import { CrossoverError } from "../library/error.ts";
import type { Operations, Reply, Request } from "./protocol.ts";

export interface CallOptions {
  transfer?: Transferable[];
  onProgress?: (progress: never) => void;
}

export interface WorkerClient {
  /** One call at a time. */
  call<Name extends keyof Operations>(
    name: Name,
    args: Parameters<Operations[Name]>,
    options?: CallOptions,
  ): Promise<Awaited<ReturnType<Operations[Name]>>>;
  /** Lets the worker's measuring go on, or holds it. */
  setOpen(open: boolean): void;
  /** Ends the worker, and rejects a pending call with `reason`. */
  stop(reason?: unknown): void;
}

export function startWorker(): WorkerClient {
  const worker = spawn();
  let pending: { resolve(value: never): void; reject(reason: unknown): void; options: CallOptions } | undefined;
  let ended: { reason: unknown } | undefined;
  // A worker that imports its script would miss what is sent before that has loaded.
  let unsent: (() => void)[] | undefined = [];

  const send = (request: Request, transfer: Transferable[] = []): void => {
    if (unsent) unsent.push(() => worker.postMessage(request, transfer));
    else worker.postMessage(request, transfer);
  };
  const stop = (reason: unknown = cancellation()): void => {
    ended ??= { reason };
    worker.onmessage = null;
    worker.terminate();
    pending?.reject(reason);
  };

  worker.onmessage = ({ data }: MessageEvent<Reply>) => {
    if (data.kind === "ready") {
      for (const post of unsent ?? []) post();
      unsent = undefined;
    } else if (data.kind === "progress") pending?.options.onProgress?.(data.value as never);
    else if (data.kind === "done") pending?.resolve(data.value as never);
    else pending?.reject(new CrossoverError(data.code, data.message));
  };
  worker.onerror = (event) => {
    event.preventDefault();
    stop(unsent ? notStarted(event.message) : new CrossoverError("internal", event.message));
  };

  return {
    call: (name, args, options = {}) =>
      new Promise((resolve, reject) => {
        if (ended) throw ended.reason;
        pending = { resolve, reject, options };
        send({ name, args }, options.transfer);
      }),
    setOpen: (open) => send({ open }),
    stop,
  };
}

function notStarted(detail: unknown): CrossoverError {
  return new CrossoverError("load-failed", `worker.js did not start${detail ? `: ${detail}` : ""}`);
}

function spawn(): Worker {
  try {
    // In a variable, or a bundler would inline the script as an asset, without the chunks that it imports.
    const here = import.meta.url;
    const script = new URL("./worker.js", here);
    if (script.origin === self.origin) return new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    // A worker's script cannot come from another origin, but it can import one. Rethrowing reaches `onerror`.
    const source = `import(${JSON.stringify(script)}).catch((error) => setTimeout(() => { throw error }))`;
    // In a sandboxed frame, Chromium counts a blob's worker as insecure, and gives it no WebGPU.
    if (self.origin === "null") return new Worker(`data:text/javascript,${encodeURIComponent(source)}`);
    blobScript ??= URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    return new Worker(blobScript);
  } catch (problem) {
    throw notStarted(problem);
  }
}

let blobScript: string | undefined;
