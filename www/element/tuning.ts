// The "Tune for this GPU" button, and the profile that it remembers.
import { CrossoverError } from "../library/error.ts";
import type { TuningProfile } from "../library/types.ts";
import type { Language, Phrase } from "../words/language.ts";
import { button, fill, h } from "./dom.ts";
import { shown, type Tasks } from "./tasks.ts";

const STORAGE_KEY = "gpu-crossover-profile";

/** Stands in for storage in a sandboxed frame, and where the reader has turned it off. */
let unstored: TuningProfile | undefined;

function remembered(): TuningProfile | undefined {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "null") ?? unstored;
  } catch {
    return unstored;
  }
}

function remember(profile: TuningProfile | undefined): void {
  try {
    if (profile) localStorage.setItem(STORAGE_KEY, JSON.stringify(profile));
    else localStorage.removeItem(STORAGE_KEY);
    unstored = undefined;
  } catch {
    unstored = profile;
  }
}

export class Tuning {
  readonly view: HTMLElement;
  readonly #language: Language;
  readonly #status = h("span", { class: "hint", role: "status" });
  readonly #forget: HTMLButtonElement;
  #refused = false;

  /** `onChange` follows a change of profile that the reader made. */
  constructor(language: Language, tasks: Tasks, onChange: () => void) {
    this.#language = language;
    const change = (profile?: TuningProfile): void => {
      this.#use(profile);
      onChange();
    };
    const tune = button(
      language.text((words) => words.tune),
      () => {
        tasks.run((worker) => worker.call("tune", []), "tools-worker.js").then(change, shown);
      },
    );
    this.#forget = button(
      language.text((words) => words.forgetTuning),
      () => {
        tune.focus();
        change();
      },
    );
    this.view = h("div", { class: "row tuning" }, tune, this.#forget, this.#status);
    language.watch(() => this.#render());
  }

  /** Calls `body` with the profile. If the library refuses that, as it may after an update, forgets it and calls again. */
  async with<T>(body: (profile: TuningProfile | undefined) => Promise<T>): Promise<T> {
    const profile = remembered();
    try {
      return await body(profile);
    } catch (problem) {
      const refused = problem instanceof CrossoverError && problem.code === "invalid-argument";
      if (profile === undefined || !refused || !problem.message.includes("profile")) throw problem;
      this.#use(undefined, true);
      return body(undefined);
    }
  }

  #use(profile: TuningProfile | undefined, refused = false): void {
    remember(profile);
    this.#refused = refused;
    this.#render();
  }

  #render(): void {
    const tuned = remembered() !== undefined;
    const state: Phrase = (words) => (tuned ? words.tuned : this.#refused ? words.tuningRefused : words.untuned);
    this.#forget.hidden = !tuned;
    fill(this.#status, this.#language.say(state));
  }
}
