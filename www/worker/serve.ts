// A worker's side of protocol.ts.
import { asCrossoverError } from "../library/error.ts";
import { adopt } from "../library/files.ts";
import { type Notice, type Operations, type Reply, type Request, WATCHED } from "./protocol.ts";

/** Whoever is being served: the page, or the worker whose team this one is in. */
let caller: Pick<MessagePort, "postMessage" | "onmessage"> = self as unknown as MessagePort;

export const reply = (message: Reply, transfer: Transferable[] = []): void => caller.postMessage(message, transfer);

function fail(thrown: unknown): void {
  const { code, message } = asCrossoverError(thrown);
  reply({ kind: "failed", code, message });
}

const buffersOf = (value: unknown): Transferable[] =>
  [value].flat().flatMap((each) => (each instanceof Uint32Array ? [each.buffer] : []));

export function serve(operations: Partial<Operations>, onNotice?: (notice: Notice) => void): void {
  function handle({ data }: MessageEvent<Request>): void {
    if ("files" in data) adopt(data.files);
    else if ("port" in data) listen(data.port);
    else if ("name" in data) {
      const pulse = WATCHED.includes(data.name) ? setInterval(() => reply({ kind: "alive" }), 1000) : undefined;
      const operation = operations[data.name] as (...args: unknown[]) => Promise<unknown>;
      operation(...data.args)
        .then((value) => reply({ kind: "done", value }, buffersOf(value)))
        .catch(fail)
        .finally(() => clearInterval(pulse));
    } else onNotice?.(data);
  }

  function listen(line: typeof caller): void {
    caller = line;
    line.onmessage = handle;
    reply({ kind: "ready" });
  }

  // A trap in the wasm comes this way, and leaves its call pending for ever.
  addEventListener("unhandledrejection", (event) => fail(event.reason));
  listen(caller);
}
