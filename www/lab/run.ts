// The page's side of one run, which has a worker of its own.
import { CrossoverError } from "../library/error.ts";
import type { WorkerClient } from "../worker/client.ts";
import { hire } from "../worker/start.ts";
import type { News, Notice, Order, Problem } from "./protocol.ts";

const ERRORS: Record<string, ErrorConstructor> = { RangeError, ReferenceError, SyntaxError, TypeError };

function asError({ name, code, message }: Problem): Error {
  if (code) return new CrossoverError(code, message);
  return Object.hasOwn(ERRORS, name) ? new ERRORS[name](message) : Object.assign(new Error(message), { name });
}

export class Run {
  /** What the script returns or throws. The worker outlives a return, as the script may have left timers. */
  readonly result: Promise<unknown>;
  readonly #worker = new Worker(new URL("./lab-worker.js", import.meta.url), { type: "module" });
  readonly #port: MessagePort;
  readonly #team: WorkerClient[] = [];
  #reject: (reason: Error) => void = () => {};

  constructor(order: Order, hear: (news: News) => void) {
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    this.result = new Promise((resolve, reject) => {
      this.#reject = reject;
      const handle = (news: News): void => {
        if (news.kind === "hire") hire(news, this.#team);
        else if (news.kind === "dismiss") this.#dismiss();
        else if (news.kind === "pixels") requestAnimationFrame(() => this.#notify({ shown: news.id }));
        else if (news.kind === "returned") resolve(news.value);
        else if (news.kind === "threw") this.stop(asError(news.problem));
        hear(news);
      };
      port1.onmessage = ({ data }) => handle(data);
      // The worker reports a script's errors itself, so this one is about loading.
      this.#worker.onerror = (event) => {
        event.preventDefault();
        const message = `lab-worker.js did not start${event.message ? `: ${event.message}` : ""}`;
        handle({ kind: "threw", problem: { name: "CrossoverError", code: "load-failed", message, places: [] } });
      };
    });
    this.#worker.postMessage(order, [port2]);
    document.addEventListener("visibilitychange", this.#followVisibility);
    this.#followVisibility();
  }

  /** A comparison pauses while its tab is hidden. */
  readonly #followVisibility = (): void => this.#notify({ isVisible: !document.hidden });

  #notify(notice: Notice): void {
    this.#port.postMessage(notice);
  }

  /** Nothing more is heard of the run, whatever it was doing. */
  stop(reason: Error = new CrossoverError("destroyed", "the run was stopped")): void {
    document.removeEventListener("visibilitychange", this.#followVisibility);
    this.#port.onmessage = null;
    this.#worker.onerror = null;
    this.#port.close();
    this.#worker.terminate();
    this.#dismiss();
    this.#reject(reason);
  }

  #dismiss(): void {
    for (const member of this.#team.splice(0)) member.stop();
  }
}
