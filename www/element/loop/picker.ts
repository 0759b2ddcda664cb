// The choice of a loop to start from, and what that one teaches.
import { EXAMPLES, type ExampleName } from "../../jobs/examples/index.ts";
import { fileNameIn } from "../../results/fetch.ts";
import type { Language } from "../../words/language.ts";
import { loopWords } from "../../words/loops/index.ts";
import { button, field, fill, h } from "../dom.ts";
import { draftOf } from "./drafts.ts";
import type { Origin } from "./origin.ts";

interface Actions {
  change(attributes: Record<string, string | null>): void;
  reset(): void;
}

const NAMES = Object.keys(EXAMPLES) as ExampleName[];

export class Picker {
  readonly view: HTMLElement;
  readonly #element: Element;
  readonly #language: Language;
  readonly #select = h("select", { name: "example" });
  readonly #lesson = h("p", { class: "lesson" });
  readonly #reset: HTMLElement;

  constructor(element: Element, language: Language, actions: Actions) {
    this.#element = element;
    this.#language = language;
    const select = this.#select;
    select.onchange = () => {
      const { value } = select;
      const example = value === "code" || value === "src" ? null : value;
      actions.change({ size: null, ...(value === "src" && { code: null }), example });
    };
    this.#reset = button(
      language.text(() => loopWords(language).reset),
      () => {
        select.focus();
        actions.reset();
      },
    );
    const label = language.text(() => loopWords(language).startFrom);
    this.view = h("div", { class: "row picker" }, field(label, select), this.#lesson, this.#reset);
  }

  show({ attribute, value }: Origin, isEdited: boolean): void {
    const words = loopWords(this.#language);
    const chosen = attribute === "example" ? value : attribute;
    const option = (key: string, name: string): HTMLElement => {
      const hasDraft = key === chosen ? isEdited : draftOf(`example:${key}`).text !== undefined;
      return h("option", { value: key }, hasDraft ? words.edited(name) : name);
    };
    const src = this.#element.getAttribute("src");
    const next = h(
      "select",
      {},
      src !== null && option("src", fileNameIn(src)),
      this.#element.hasAttribute("code") && option("code", words.shared),
      ...NAMES.map((name) => option(name, words.examples[name].name)),
    );
    // New options would close a list that the reader has open.
    if (next.innerHTML !== this.#select.innerHTML) fill(this.#select, ...next.options);
    if (this.#select.value !== chosen) this.#select.value = chosen;
    const example = NAMES.find((name) => name === chosen && !isEdited);
    fill(this.#lesson, attribute === "code" ? words.foreign : example && words.examples[example].lesson);
    this.#reset.hidden = !isEdited;
  }
}
