// Counts what a script has under way, so that the page does not call it finished while a timer or a frame loop runs on.
import type { Script } from "./script.ts";

type Start = (callback: (...args: unknown[]) => void, ...rest: unknown[]) => number;

const TIMERS = [
  { start: "setTimeout", clear: "clearTimeout", ids: "timer", repeats: false },
  { start: "setInterval", clear: "clearInterval", ids: "timer", repeats: true },
  { start: "requestAnimationFrame", clear: "cancelAnimationFrame", ids: "frame", repeats: false },
];

export class Pending {
  readonly #under = new Set<unknown>();
  #onChange: ((isPending: boolean) => void) | undefined;
  #wasPending: boolean | undefined;
  #isCheckDue = false;

  constructor(script: Script) {
    for (const { start, clear, ids, repeats } of TIMERS) {
      const [startTimer, clearTimer]: [Start, (id: number) => void] = [
        Reflect.get(globalThis, start),
        Reflect.get(globalThis, clear),
      ];
      const startWatched: Start = (callback, ...rest) => {
        // The library has timers of its own, which outlast its calls.
        const caller = new Error().stack?.split("\n").filter((frame) => /:\d+:\d+/.test(frame))[1];
        if (typeof callback !== "function" || !script.placeIn(caller)) return startTimer(callback, ...rest);
        const fire = (...args: unknown[]): void => {
          if (!repeats) this.#end(ids + id);
          callback(...args);
        };
        const id = startTimer(fire, ...rest);
        this.#begin(ids + id);
        return id;
      };
      const clearWatched = (id: number): void => {
        clearTimer(id);
        this.#end(ids + id);
      };
      Object.assign(globalThis, { [start]: startWatched, [clear]: clearWatched });
    }
  }

  readonly nextFrame = (): Promise<number> => this.follow(new Promise((wake) => requestAnimationFrame(wake)));

  follow<T>(promise: Promise<T>): Promise<T> {
    this.#begin(promise);
    return promise.finally(() => this.#end(promise));
  }

  /** Calls `onChange` soon, and after each change. */
  watch(onChange: (isPending: boolean) => void): void {
    this.#onChange = onChange;
    this.#checkSoon();
  }

  #begin(work: unknown): void {
    this.#under.add(work);
    if (this.#wasPending === false) this.#check();
  }

  #end(work: unknown): void {
    if (this.#under.delete(work) && this.#under.size === 0) this.#checkSoon();
  }

  /** A task later, since one step of a loop ends just before the next begins. */
  #checkSoon(): void {
    if (!this.#onChange || this.#isCheckDue) return;
    this.#isCheckDue = true;
    setTimeout(() => {
      this.#isCheckDue = false;
      this.#check();
    });
  }

  #check(): void {
    const isPending = this.#under.size > 0;
    if (isPending === this.#wasPending) return;
    this.#wasPending = isPending;
    this.#onChange?.(isPending);
  }
}
