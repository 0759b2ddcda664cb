// Starts worker.js, watches that it stays alive, and starts the workers that it asks for.
// In Firefox a worker that starts another by itself now and then hangs for good.
import type { Step } from "../compare/surroundings.ts";
import { DEADLINE_SECONDS, type Deadline, deadline } from "../library/deadline.ts";
import { CrossoverError } from "../library/error.ts";
import { connect, type WorkerClient } from "./client.ts";
import { type Reply, WATCHED } from "./protocol.ts";

/** Longer than the worker's own deadlines, which can say more. */
const SILENCE_SECONDS = 2 * DEADLINE_SECONDS;

/** The worker's thread stopped answering. */
export class Hang extends CrossoverError {
  /** What it had last announced. */
  readonly step: Step | undefined;

  constructor(step: Step | undefined) {
    super("internal", `the worker hung, and gave no sign of life for ${SILENCE_SECONDS} s`);
    this.step = step;
  }
}

/** `onStart` hears that the worker is ready, or why it will never be. */
export function startWorker(onStart?: (problem?: CrossoverError) => void): WorkerClient {
  const worker = spawn();
  const team: WorkerClient[] = [];
  let isReady = false;
  let step: Step | undefined;
  let silence: Deadline | undefined;

  const fail = (problem: CrossoverError): void => {
    client.stop(problem);
    if (!isReady) onStart?.(problem);
  };
  const starting = deadline(() => fail(notStarted(`no answer in ${DEADLINE_SECONDS} s`)));
  const dismiss = (): void => {
    for (const member of team.splice(0)) member.stop();
  };
  const hear = (reply: Reply): void => {
    silence?.renew();
    if (reply.kind === "ready") {
      isReady = true;
      starting.clear();
      onStart?.();
    } else if (reply.kind === "alive") step = reply.step ?? step;
    else if (reply.kind === "hire") hire(reply.port, team);
    else if (reply.kind === "dismiss") dismiss();
  };
  const client = connect(worker, hear, () => {
    starting.clear();
    worker.terminate();
    dismiss();
  });
  worker.onerror = (event) => {
    event.preventDefault();
    fail(isReady ? new CrossoverError("internal", event.message) : notStarted(event.message));
  };

  return {
    ...client,
    call(name, args, options) {
      if (!WATCHED.includes(name)) return client.call(name, args, options);
      silence = deadline(() => fail(new Hang(step)), SILENCE_SECONDS);
      return client.call(name, args, options).finally(silence.clear);
    },
  };
}

/** A worker's side of `hire`. */
export function askForMember(reply: (message: Reply, transfer: Transferable[]) => void): WorkerClient {
  const { port1, port2 } = new MessageChannel();
  reply({ kind: "hire", port: port2 }, [port2]);
  return connect(
    port1,
    () => {},
    () => port1.close(),
  );
}

/** Gives `port` to a new member of `team`, or says through it why there is none. */
export function hire(port: MessagePort, team: WorkerClient[]): void {
  const refuse = ({ code, message }: CrossoverError): void => port.postMessage({ kind: "failed", code, message });
  try {
    const member = startWorker((problem) => (problem ? refuse(problem) : member.tell({ port }, [port])));
    team.push(member);
  } catch (problem) {
    refuse(problem as CrossoverError);
  }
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
