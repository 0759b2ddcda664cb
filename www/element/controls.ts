// The job, the size and the folded options. They show the settings, and ask for changes by attribute name.
import { memoryBudget } from "../compare/surroundings.ts";
import type { Mistake } from "../jobs/fields.ts";
import { type AnyJob, hasSource, JOB_NAMES, OFFERED } from "../jobs/index.ts";
import type { Language, Phrase } from "../words/language.ts";
import { button, type Child, field, fill, fold, h, hasFocus, notice } from "./dom.ts";
import { applies, FIELDS, heavyBytes, KEYS, type Key, nameOf, type Settings, sizesOf } from "./settings.ts";

interface Actions {
  /** null removes an attribute. */
  change(attributes: Record<string, string | null>): void;
  run(): void;
  sweep(): void;
}

interface State {
  settings: Settings;
  mistakes: Mistake[];
  /** The device's limit, once a run has found it. */
  maxElements: number;
  /** The largest size of a sweep. */
  reach: number;
  /** Run is a sweep, since there is a chart of the author's for it to join. */
  joinsChart: boolean;
  /** A post about another job gets no editor. */
  offersLoop: boolean;
}

const SQUARE = { m: null, n: null, k: null };

export class Controls {
  readonly view: HTMLElement;
  readonly options: HTMLDetailsElement;
  readonly #language: Language;
  readonly #run: HTMLElement;
  readonly #sweep: HTMLElement;
  readonly #jobs: HTMLInputElement[];
  readonly #size = h("select", { name: "size" });
  readonly #options = new Map<Key, HTMLInputElement | HTMLSelectElement>();
  readonly #notices = h("div", { role: "status" });
  readonly #sweepCost = h("p", { class: "hint", id: "sweep-cost" });
  /** What each field was last given. It is left alone until its setting changes. */
  readonly #written = new Map<Key, string>();
  #state: State | undefined;

  constructor(language: Language, actions: Actions, tuning: Child) {
    this.#language = language;
    const text = (phrase: Phrase): Text => language.text(phrase);
    this.#jobs = JOB_NAMES.map((job) => {
      // A press on the job that stands in for a mistaken one changes no radio, and must still mend the mistake.
      const onclick = () => actions.change(job === this.#state?.settings.job ? { job } : { job, size: null });
      return h("input", { type: "radio", name: "job", value: job, onclick });
    });
    const jobs = this.#jobs.map((radio) =>
      h(
        "label",
        {},
        radio,
        h(
          "span",
          {},
          text((words) => words.jobs[radio.value as AnyJob].name),
        ),
      ),
    );
    this.#size.onchange = () => actions.change({ size: this.#size.value, ...SQUARE });
    this.#run = button(
      text((words) => words.run),
      actions.run,
      "primary",
    );
    this.#sweep = button(
      text((words) => words.findCrossover),
      actions.sweep,
    );
    this.#sweep.setAttribute("aria-describedby", this.#sweepCost.id);
    const options = KEYS.filter((key) => key !== "job" && key !== "size").map((key) => this.#option(key, actions));

    this.view = h(
      "div",
      { class: "controls" },
      h(
        "div",
        { class: "row" },
        h(
          "fieldset",
          {},
          h(
            "legend",
            {},
            text((words) => words.job),
          ),
          h("div", { class: "segments" }, ...jobs),
        ),
        field(
          text((words) => words.size),
          this.#size,
        ),
        h("div", { class: "row actions" }, this.#run, this.#sweep),
      ),
      this.#sweepCost,
      this.#notices,
    );
    this.options = fold(
      text((words) => words.options),
      h("div", { class: "row options" }, ...options),
      tuning,
    );
  }

  focus(): void {
    this.#run.focus();
  }

  #option(key: Exclude<Key, "job" | "size">, actions: Actions): HTMLElement {
    const [name, { expected }] = [nameOf(key), FIELDS[key]];
    const language = this.#language;
    const label = language.text((words) => words.optionNames[key]);
    let control: HTMLInputElement | HTMLSelectElement;
    if (expected.kind !== "choice") {
      const step = expected.kind === "whole" ? 1 : "any";
      control = h("input", { type: "number", name, min: expected.least, max: expected.most, step });
    } else if (expected.choices.includes("true")) {
      control = h("input", { type: "checkbox", name });
    } else {
      const choiceName = (value: string): Text => language.text((words) => words.choices[value] ?? value);
      control = h("select", { name }, ...expected.choices.map((value) => h("option", { value }, choiceName(value))));
    }
    this.#options.set(key, control);
    control.onchange = () => {
      const value = control.type === "checkbox" ? control.checked && "true" : control.value;
      actions.change({ [name]: value || null });
    };
    // Catches up with what was held back, and puts the default in a field that was emptied.
    control.onblur = () => {
      this.#written.delete(key);
      if (this.#state) this.#showOption(key, control, this.#state);
    };
    return control.type === "checkbox" ? h("label", { class: "check" }, control, label) : field(label, control);
  }

  show(state: State): void {
    this.#state = state;
    const { words, format } = this.#language;
    const { settings, mistakes, reach, joinsChart } = state;
    const { job, size } = settings;
    const isSquare = (["m", "n", "k"] as const).every((key) => !applies(key, job) || (settings[key] ?? size) === size);
    for (const radio of this.#jobs) {
      radio.checked = radio.value === job;
      (radio.parentElement as HTMLElement).hidden = hasSource(radio.value) && !state.offersLoop;
    }
    this.#showSizes(state, isSquare);
    for (const [key, control] of this.#options) this.#showOption(key, control, state);
    this.#sweep.hidden = (this.#size.parentElement as HTMLElement).hidden = joinsChart;
    this.#run.setAttribute("aria-describedby", joinsChart ? this.#sweepCost.id : "");

    const sweepBytes = Math.min(heavyBytes(job, { size: reach }) ?? 0, memoryBudget());
    fill(
      this.#sweepCost,
      (joinsChart ? words.joinCost : words.sweepCost)(sweepBytes ? format.bytes(sweepBytes) : ""),
      reach < sizesOf(settings).most && ` ${words.capped(format.size(settings, reach))}`,
      !isSquare && h("b", {}, ` ${words.squareOnly}`),
    );
    const bytes = !joinsChart && heavyBytes(job, settings);
    const notices = [
      ...mistakes.map((mistake) => notice("error", format.mistake(mistake))),
      ...(bytes ? [notice("warning", words.heavy(format.bytes(bytes)))] : []),
    ];
    // A screen reader speaks whatever is put there, new or not.
    if (notices.map((each) => each.textContent).join("") !== this.#notices.textContent) fill(this.#notices, ...notices);
  }

  #showSizes({ settings, mistakes, maxElements }: State, isSquare: boolean): void {
    const { words, format } = this.#language;
    const { job, size, m = size, n = size, k = size } = settings;
    const { least, most } = sizesOf(settings);
    const sizes = new Set([size, most]);
    for (let power = least; power <= most; power *= 2) sizes.add(power);
    const choices = [...sizes]
      .sort((a, b) => a - b)
      .map((value) => {
        const bytes = heavyBytes(job, { size: value });
        const label = format.size(settings, value) + (bytes ? ` · ${words.heavySize(format.bytes(bytes))}` : "");
        return h("option", { value, disabled: OFFERED[job].longest(value) > maxElements }, label);
      });
    const other = isSquare ? mistakes.find(({ name }) => name === "size")?.text : format.sides({ m, n, k });
    const next = h("select", {}, ...choices, other !== undefined && h("option", { value: "", disabled: true }, other));
    // New options would close a list that the reader has open.
    if (next.innerHTML !== this.#size.innerHTML) fill(this.#size, ...next.options);
    const value = other === undefined ? String(size) : "";
    if (this.#size.value !== value) this.#size.value = value;
  }

  /** A mistake stays in its field, so that putting the default there is a change that mends it. */
  #showOption(key: Key, control: HTMLInputElement | HTMLSelectElement, { settings, mistakes }: State): void {
    const value = settings[key];
    const mistake = mistakes.find(({ name }) => name === control.name);
    const text = mistake?.text ?? String(value ?? settings.size);
    const isTypedIn = control.type === "number" && hasFocus(control);
    if (typeof value === "boolean") (control as HTMLInputElement).checked = value;
    else if (!isTypedIn && this.#written.get(key) !== text) {
      control.value = text;
      this.#written.set(key, text);
    }
    control.ariaInvalid = mistake ? "true" : null;
    (control.parentElement as HTMLElement).hidden = !applies(key, settings.job);
  }
}
