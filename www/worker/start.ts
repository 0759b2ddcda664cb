// Starts a worker, watches that it stays alive, and starts the workers that it asks for.
// In Firefox a worker that starts another by itself now and then hangs for good.
import type { Step } from "../compare/surroundings.ts";
import { DEADLINE_SECONDS, type Deadline, deadline } from "../library/deadline.ts";
import { CrossoverError } from "../library/error.ts";
import { FILES_HINT, locate, locateAll } from "../library/files.ts";
import { connect, type WorkerClient } from "./client.ts";
import { type Hiring, type Reply, type Script, WATCHED } from "./protocol.ts";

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

/** A worker, or a port that stands for one. */
export type Spawned = (Worker | MessagePort) & Pick<Worker, "terminate" | "onerror">;

/** `onStart` hears that the worker is ready, or why it will never be. `open` makes it, and those that it hires. */
export function startWorker(
  script: Script,
  onStart?: (problem?: CrossoverError) => void,
  open: (script: Script) => Spawned = spawn,
): WorkerClient {
  const worker = open(script);
  const team: WorkerClient[] = [];
  let isReady = false;
  let step: Step | undefined;
  let silence: Deadline | undefined;

  const fail = (problem: CrossoverError): void => {
    client.stop(problem);
    if (!isReady) onStart?.(problem);
  };
  const starting = deadline(() => fail(notStarted(script, `no answer in ${DEADLINE_SECONDS} s`)));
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
    else if (reply.kind === "hire") hire(reply, team, open);
    else if (reply.kind === "dismiss") dismiss();
  };
  const client = connect(worker, hear, () => {
    starting.clear();
    worker.terminate();
    dismiss();
  });
  client.tell({ files: locateAll() });
  worker.onerror = (event) => {
    event.preventDefault();
    if (event.error instanceof CrossoverError) fail(event.error);
    else fail(isReady ? new CrossoverError("internal", event.message) : notStarted(script, event.message));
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
export function askForMember(
  script: Hiring["script"],
  reply: (message: Reply, transfer: Transferable[]) => void,
): WorkerClient {
  const { port1, port2 } = new MessageChannel();
  reply({ kind: "hire", script, port: port2 }, [port2]);
  return connect(
    port1,
    () => {},
    () => port1.close(),
  );
}

/** Gives `port` to a new member of `team`, or says through it why there is none. */
export function hire({ script, port }: Hiring, team: WorkerClient[], open?: (script: Script) => Spawned): void {
  const refuse = ({ code, message }: CrossoverError): void => port.postMessage({ kind: "failed", code, message });
  try {
    const member = startWorker(script, (problem) => (problem ? refuse(problem) : member.tell({ port }, [port])), open);
    team.push(member);
  } catch (problem) {
    refuse(problem as CrossoverError);
  }
}

function notStarted(script: Script, detail: unknown): CrossoverError {
  return new CrossoverError("load-failed", `${script} did not start${detail ? `: ${detail}` : ""} ${FILES_HINT}`);
}

const blobs: Record<string, string> = {};

function spawn(script: Script): Worker {
  try {
    const url = locate(script);
    if (url.origin === self.origin) return new Worker(url, { type: "module" });
    // A worker's script cannot come from another origin, but it can import one. Rethrowing reaches `onerror`.
    const source = `import(${JSON.stringify(url)}).catch((error) => setTimeout(() => { throw error }))`;
    // In a sandboxed frame, Chromium counts a blob's worker as insecure, and gives it no WebGPU.
    if (self.origin === "null") return new Worker(`data:text/javascript,${encodeURIComponent(source)}`);
    blobs[source] ??= URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    return new Worker(blobs[source]);
  } catch (problem) {
    throw notStarted(script, problem);
  }
}
