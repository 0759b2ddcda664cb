// Runs the element's work, one task at a time, and shows how it is going.

import { cancellation, isCancellation } from "../compare/cancellation.ts";
import type { Progress } from "../compare/types.ts";
import type { Subject } from "../jobs/index.ts";
import type { Language, Phrase } from "../words/language.ts";
import type { WorkerClient } from "../worker/client.ts";
import { type Conditions, conditionsHere, type Script } from "../worker/protocol.ts";
import { Hang, startWorker } from "../worker/start.ts";
import { button, fill, h, notice } from "./dom.ts";
import { takeTurns } from "./turns.ts";

/** A loop, which starts a worker of its own kind. */
interface Spawner {
  spawn(): WorkerClient;
}

export class Tasks {
  readonly view: HTMLElement;
  readonly #language: Language;
  readonly #bar = h("progress");
  readonly #step = h("span", { class: "step" });
  readonly #running: HTMLElement;
  readonly #status = h("div", { role: "status" });
  #current: AbortController | undefined;
  #stepPhrase: Phrase | undefined;
  #outcome: { kind: "info" | "error"; phrase: Phrase } | undefined;

  constructor(language: Language) {
    this.#language = language;
    const cancel = button(
      language.text((words) => words.cancel),
      () => this.cancel(),
    );
    this.#running = h("div", { class: "running", hidden: true }, this.#bar, this.#step, cancel);
    this.view = h("div", { class: "tasks" }, this.#running, this.#status);
    language.watch(() => this.#render());
  }

  /**
   * Cancels the task before it, waits for this element's turn, and gives `body` a worker.
   * The worker ends with the task, and takes its device and its memory with it.
   * If it hangs, `body` starts over in another, without the step that hung.
   */
  async run<T>(
    body: (worker: WorkerClient) => Promise<T>,
    script: Script | Promise<Spawner> = "worker.js",
  ): Promise<T> {
    this.cancel();
    const task = new AbortController();
    const { signal } = task;
    this.#current = task;
    this.#outcome = undefined;
    this.#bar.removeAttribute("value");
    this.#say(waiting);
    let worker: WorkerClient | undefined;
    try {
      return await new Promise<T>((resolve, reject) => {
        signal.onabort = () => {
          worker?.stop();
          reject(cancellation());
        };
        let open = true;
        let source: Script | Spawner;
        const start = async (barred: Conditions["barred"]): Promise<T> => {
          worker = typeof source === "string" ? startWorker(source) : source.spawn();
          worker.tell({ conditions: conditionsHere(barred) });
          worker.tell({ open });
          return body(worker).catch((problem) => {
            const step = problem instanceof Hang && !signal.aborted && problem.step;
            if (!step || barred.some(({ id }) => id === step.id)) throw problem;
            return start([...barred, { ...step, reason: problem.message }]);
          });
        };
        const onTurn = (mine: boolean): void => {
          open = mine;
          this.#say(mine ? (words) => words.working : waiting);
          if (worker) worker.tell({ open });
          else start([]).then(resolve, reject);
        };
        Promise.resolve(script).then((ready) => {
          source = ready;
          takeTurns(signal, onTurn);
        }, reject);
      });
    } catch (problem) {
      if (this.#current === task) this.report(problem);
      throw problem;
    } finally {
      task.abort();
      if (this.#current === task) {
        this.#current = undefined;
        this.#say(undefined);
      }
    }
  }

  /** The running task's, which aborts when that ends. */
  get signal(): AbortSignal | undefined {
    return this.#current?.signal;
  }

  cancel(): void {
    this.#current?.abort();
  }

  progress(subject: Subject, { fraction, next, size }: Progress<unknown>): void {
    this.#bar.value = fraction;
    this.#say((words, format) => words.measuring(format.contender(next, subject.job), format.size(subject, size)));
  }

  /** Says why something did not finish. */
  report(problem: unknown): void {
    this.#outcome = {
      kind: isCancellation(problem) ? "info" : "error",
      phrase: (_, format) => format.failure(problem),
    };
    this.#render();
  }

  /** For when the settings that it was about have changed. */
  forgetOutcome(): void {
    this.#outcome = undefined;
    this.#render();
  }

  #say(step: Phrase | undefined): void {
    this.#stepPhrase = step;
    this.#render();
  }

  #render(): void {
    const language = this.#language;
    const outcome = this.#outcome;
    // Hiding the button that has the focus would send a keyboard back to the top of the page.
    if (!this.#stepPhrase && this.#running.matches(":focus-within")) {
      this.view.parentElement?.querySelector<HTMLElement>(".primary")?.focus();
    }
    this.#running.hidden = !this.#stepPhrase;
    this.#bar.ariaLabel = language.words.progress;
    fill(this.#step, this.#stepPhrase && language.say(this.#stepPhrase));
    fill(this.#status, outcome && notice(outcome.kind, language.say(outcome.phrase)));
  }
}

const waiting: Phrase = (words) => (document.hidden ? words.paused : words.waiting);

/** For a task that a control started: `Tasks` has already shown its failure. */
export const shown = (): void => {};
