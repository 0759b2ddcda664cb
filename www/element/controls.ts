// The job, the size and the folded options. They show the settings, and ask for changes by attribute name.
import { memoryBudget } from "../compare/surroundings.ts";
import type { Mistake } from "../jobs/fields.ts";
import { JOB_NAMES, JOBS, type Job } from "../jobs/index.ts";
import type { Language, Phrase } from "../words/language.ts";
import { button, type Child, field, fill, fold, h, notice } from "./dom.ts";
import { applies, FIELDS, heavyBytes, KEYS, nameOf, type Settings } from "./settings.ts";

interface Actions {
  /** null removes an attribute. */
  change(attributes: Record<string, string | null>): void;
  run(): void;
  sweep(): void;
}

const SQUARE = { m: null, n: null, k: null };

export class Controls {
  readonly view: HTMLElement;
  readonly #language: Language;
  readonly #jobs: HTMLInputElement[];
  readonly #size = h("select", { name: "size" });
  readonly #options = new Map<keyof Settings, HTMLInputElement | HTMLSelectElement>();
  readonly #notices = h("div", { role: "status" });
  readonly #sweepCost = h("p", { class: "hint", id: "sweep-cost" });

  constructor(language: Language, actions: Actions, tuning: Child) {
    this.#language = language;
    const text = (phrase: Phrase): Text => language.text(phrase);
    this.#jobs = JOB_NAMES.map((job) =>
      h("input", { type: "radio", name: "job", value: job, onchange: () => actions.change({ job, size: null }) }),
    );
    const jobs = this.#jobs.map((radio) =>
      h(
        "label",
        {},
        radio,
        h(
          "span",
          {},
          text((words) => words.jobs[radio.value as Job].name),
        ),
      ),
    );
    this.#size.onchange = () => actions.change({ size: this.#size.value, ...SQUARE });
    const sweep = button(
      text((words) => words.findCrossover),
      actions.sweep,
    );
    sweep.setAttribute("aria-describedby", this.#sweepCost.id);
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
        h(
          "div",
          { class: "row actions" },
          button(
            text((words) => words.run),
            actions.run,
            "primary",
          ),
          sweep,
        ),
      ),
      this.#sweepCost,
      fold(
        text((words) => words.options),
        h("div", { class: "row options" }, ...options),
        tuning,
      ),
      this.#notices,
    );
  }

  #option(key: Exclude<keyof Settings, "job" | "size">, actions: Actions): HTMLElement {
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
    return control.type === "checkbox" ? h("label", { class: "check" }, control, label) : field(label, control);
  }

  /** `maxElements` is the device's limit, once a run has found it. */
  show(settings: Settings, mistakes: Mistake[], maxElements: number): void {
    const { words, format } = this.#language;
    const { job, size, m = size, n = size, k = size } = settings;
    for (const radio of this.#jobs) radio.checked = radio.value === job;

    const { least, most } = JOBS[job].sizes;
    const sizes = new Set([size]);
    for (let power = least; power <= most; power *= 2) sizes.add(power);
    const choices = [...sizes]
      .sort((a, b) => a - b)
      .map((value) => {
        const bytes = heavyBytes(job, { size: value });
        const label = format.size(job, value) + (bytes ? ` · ${words.heavySize(format.bytes(bytes))}` : "");
        return h("option", { value, disabled: JOBS[job].longest(value) > maxElements }, label);
      });
    const square = (["m", "n", "k"] as const).every((key) => !applies(key, job) || (settings[key] ?? size) === size);
    fill(this.#size, ...choices, !square && h("option", { value: "", disabled: true }, format.sides({ m, n, k })));
    this.#size.value = square ? String(size) : "";

    for (const [key, control] of this.#options) {
      const value = settings[key];
      if (typeof value === "boolean") (control as HTMLInputElement).checked = value;
      else control.value = String(value ?? size);
      (control.parentElement as HTMLElement).hidden = !applies(key, job);
    }

    const bytes = heavyBytes(job, settings);
    const sweepBytes = Math.min(heavyBytes(job, { size: most }) ?? 0, memoryBudget());
    fill(this.#sweepCost, words.sweepCost(format.bytes(sweepBytes)));
    const notices = [
      ...mistakes.map((mistake) => notice("error", format.mistake(mistake))),
      ...(bytes ? [notice("warning", words.heavy(format.bytes(bytes)))] : []),
    ];
    // A screen reader speaks whatever is put there, new or not.
    if (notices.map((each) => each.textContent).join("") !== this.#notices.textContent) fill(this.#notices, ...notices);
  }
}
