// The loading of the file that the `results` attribute names.
import type { AnyReport } from "../results/types.ts";
import type { Language } from "../words/language.ts";
import { fill, h, notice } from "./dom.ts";

export class Published {
  readonly view = h("div", { role: "status" });
  /** The address that is being fetched. */
  loading: { address: string } | undefined;
  /** A run that waits for the file, since that says what to run. */
  next: (() => void) | undefined;
  /** The report that the file held. */
  report: AnyReport | undefined;
  readonly #language: Language;
  #problem: unknown;

  constructor(language: Language) {
    this.#language = language;
    language.watch(() => this.#say(this.#problem));
  }

  /** `fetch` gives a function that shows the file. It is called unless another address has come meanwhile. */
  async load(address: string | null, fetch: (address: string) => Promise<() => AnyReport | undefined>): Promise<void> {
    const loading = address?.trim() ? { address } : undefined;
    this.loading = loading;
    this.#say(undefined);
    try {
      const show = loading && (await fetch(loading.address));
      if (this.loading === loading) this.report = show?.();
    } catch (problem) {
      if (this.loading === loading) this.#say(problem);
    }
    if (this.loading !== loading) return;
    const { next } = this;
    this.loading = this.next = undefined;
    this.#say(this.#problem);
    next?.();
  }

  #say(problem: unknown): void {
    this.#problem = problem;
    const { words, format } = this.#language;
    const waiting = this.loading && h("p", { class: "hint" }, words.loadingResults);
    fill(this.view, problem === undefined ? waiting : notice("error", format.failure(problem)));
  }
}
