// The compact form of one job's sweeps: all their lines, and the answers of one at a time.
import { RIVALS } from "../../results/rows.ts";
import type { Entry } from "../../results/shelf.ts";
import { sweepTitle } from "../../results/sweeps.ts";
import type { Language } from "../../words/language.ts";
import { sweepWords } from "../../words/sweeps/index.ts";
import { fill, h, notice } from "../dom.ts";
import { Chart } from "./chart.ts";
import { arrange, findings, type Listed, lineSample, perEntry, update } from "./parts.ts";

const CHIP_LETTERS = 12;

export class SweepBrief {
  /** Whose answers are shown, while it is on the chart. */
  chosen: Entry | undefined;
  readonly #language: Language;
  readonly #names = h("div", { class: "names", role: "radiogroup" });
  readonly #answers = h("div", { role: "status" });
  readonly #title = h("p", { class: "hint" });
  readonly #chart: Chart;
  readonly #choice: (entry: Entry) => { view: HTMLElement; radio: HTMLInputElement; label: HTMLElement };

  constructor(box: HTMLElement, language: Language, onChoice: () => void) {
    this.#language = language;
    this.#chart = new Chart(language, RIVALS);
    this.#choice = perEntry((entry) => {
      const onchange = (): void => {
        this.chosen = entry;
        onChoice();
      };
      const [radio, label] = [h("input", { type: "radio", name: "sweep", onchange }), h("span")];
      return { view: h("label", {}, radio, label), radio, label };
    });
    fill(box, this.#names, this.#answers, this.#chart.view, this.#chart.legend, this.#title);
  }

  render(list: Listed[], reach: number, warning: string | undefined): void {
    const language = this.#language;
    const lead = list.find(({ entry }) => entry === this.chosen) ?? list[0];
    const choices = list.map(({ entry, name, style }) => {
      const { view, radio, label } = this.#choice(entry);
      radio.checked = entry === lead.entry;
      update(label, [lineSample(style, language), h("bdi", { title: name }, name)]);
      return view;
    });
    arrange(this.#names, choices);
    this.#names.ariaLabel = sweepWords(language).whoseAnswers;
    this.#names.hidden = !lead;
    const said = lead ? findings(lead, true, language) : [];
    update(this.#answers, [warning && notice("warning", warning), ...said]);
    // Its chip may be too narrow for the whole name.
    const whose = list.length > 1 && lead.name.length > CHIP_LETTERS && h("bdi", {}, `${lead.name} · `);
    fill(this.#title, whose, lead && sweepTitle(lead.entry.sweep, language));
    this.#names.classList.toggle(
      "swept",
      list.some(({ entry }) => entry.origin === "own"),
    );
    this.#chart.show(list, lead, reach);
  }
}
