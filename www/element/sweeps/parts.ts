// What the brief and the full view of sweeps share.
import type { Entry } from "../../results/shelf.ts";
import { sweepNotes } from "../../results/sweep-notes.ts";
import { answers } from "../../results/sweeps.ts";
import type { Language } from "../../words/language.ts";
import { sweepWords } from "../../words/sweeps/index.ts";
import { type Child, h, notice } from "../dom.ts";
import { sentenceList } from "../log.ts";
import { whyNoGpu } from "../support.ts";

/** A sweep as its chart has it. */
export interface Listed {
  entry: Entry;
  name: string;
  /** An index into `DASHES`. */
  style: number;
  /** It was measured with other settings than the controls show. */
  isOther: boolean;
}

/** In the order of `lineStyles` among the words. */
export const DASHES = [[], [8, 5], [2, 4], [10, 4, 2, 4], [18, 5], [2, 9], [4, 2], [8, 3, 2, 3, 2, 3]];

export function lineSample(style: number, language: Language): HTMLElement {
  const sample = h("span", { class: "line", role: "img", "aria-label": sweepWords(language).lineStyles[style] });
  let end = 0;
  const stops = DASHES[style].map((length, index) => {
    end += length;
    return `${index % 2 ? "transparent" : "currentColor"} 0 ${end}px`;
  });
  sample.style.background = end ? `repeating-linear-gradient(90deg, ${stops})` : "currentColor";
  return sample;
}

/** The sentences, after what their reader must know to believe them. */
export function findings({ entry, isOther }: Listed, isBrief: boolean, language: Language): Child[] {
  const { words } = language;
  const { sweep, origin, isRunning } = entry;
  const own = origin === "own";
  return [
    isOther && notice("warning", words.otherSettings),
    own && sweep.device.backend === "cpu" && notice("warning", whyNoGpu(words, sweep.device.reason)),
    sweep.device.software && notice("warning", isBrief ? words.softwareBrief : words.software),
    sweep.reports.some(({ results }) => results.some((result) => !result.correct)) && notice("error", words.someWrong),
    ...(isRunning ? [] : sweepNotes(sweep, language, isBrief)).map((note) => notice("warning", note)),
    isRunning
      ? h("p", { class: "hint" }, sweepWords(language).measuring)
      : sentenceList(answers(sweep, own, language), isOther),
  ];
}

/** Gives `parent` these children. Those that stay are not moved, which would take the focus from them. */
export function arrange(parent: Element, children: Element[]): void {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  for (const [index, child] of children.entries()) {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  }
}

/** Fills a live region, unless it says the same already: a screen reader speaks whatever is put there. */
export function update(region: Element, children: Child[]): void {
  const next = h("div", {}, ...children);
  if (next.innerHTML !== region.innerHTML) region.replaceChildren(...next.childNodes);
}

/** Gives each entry a part that lasts as long as it does. */
export function perEntry<Part>(make: (entry: Entry) => Part): (entry: Entry) => Part {
  const parts = new WeakMap<Entry, Part>();
  return (entry) => {
    const part = parts.get(entry) ?? make(entry);
    parts.set(entry, part);
    return part;
  };
}
