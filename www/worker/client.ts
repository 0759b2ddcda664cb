// The calling side of protocol.ts, over a worker or a port to one.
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
  /** Sends what needs no answer. */
  tell(request: Request, transfer?: Transferable[]): void;
  /** Ends the worker, and rejects a pending call with `reason`. */
  stop(reason?: unknown): void;
}

/** `hear` gets every reply, and `end` is called on stopping. */
export function connect(line: Worker | MessagePort, hear: (reply: Reply) => void, end: () => void): WorkerClient {
  let pending: { resolve(value: never): void; reject(reason: unknown): void; options: CallOptions } | undefined;
  let ended: { reason: unknown } | undefined;
  // A worker that imports its script would miss what is sent before that has loaded.
  let unsent: (() => void)[] | undefined = [];

  const tell = (request: Request, transfer: Transferable[] = []): void => {
    if (unsent) unsent.push(() => line.postMessage(request, transfer));
    else line.postMessage(request, transfer);
  };
  const stop = (reason: unknown = cancellation()): void => {
    ended ??= { reason };
    line.onmessage = null;
    end();
    pending?.reject(reason);
  };

  line.onmessage = ({ data }: MessageEvent<Reply>) => {
    hear(data);
    if (data.kind === "ready") {
      for (const post of unsent ?? []) post();
      unsent = undefined;
    } else if (data.kind === "progress") pending?.options.onProgress?.(data.value as never);
    else if (data.kind === "done") pending?.resolve(data.value as never);
    else if (data.kind === "failed") pending?.reject(new CrossoverError(data.code, data.message));
  };

  return {
    call: (name, args, options = {}) =>
      new Promise((resolve, reject) => {
        if (ended) throw ended.reason;
        pending = { resolve, reject, options };
        tell({ name, args }, options.transfer);
      }),
    tell,
    stop,
  };
}
