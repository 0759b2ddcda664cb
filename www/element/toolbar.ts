// Taking results away, and bringing another device's in.
import type { Saved } from "../results/saved.ts";
import type { Language, Phrase } from "../words/language.ts";
import { button, copy, download, fileButton, fill, h, notice } from "./dom.ts";
import { loadSweeps } from "./sweeps/load.ts";

/** `open` gives what to tell the reader. */
export function toolbar(
  language: Language,
  current: () => Saved,
  open: (file: File) => Promise<string>,
): { view: HTMLElement; refresh(): void } {
  const status = h("div", { role: "status", class: "hint" });
  const fail = (problem: unknown): void => fill(status, notice("error", language.format.failure(problem)));
  const exporter = (label: Phrase, use: (tools: Awaited<ReturnType<typeof loadSweeps>>) => unknown) => {
    const control = button(language.text(label), () => loadSweeps().then(use).catch(fail));
    // Safari opens its clipboard only for a moment after the press, too short for a download.
    control.onpointerenter = control.onfocus = () => loadSweeps().catch(() => {});
    return control;
  };
  const exports = [
    exporter(
      (words) => words.copyMarkdown,
      ({ toMarkdown }) => copy(toMarkdown(current(), language), status, language.words),
    ),
    exporter(
      (words) => words.downloadJson,
      ({ writeSaved }) =>
        download("gpu-crossover.json", new Blob([writeSaved(current())], { type: "application/json" })),
    ),
  ];
  const opener = fileButton(
    language.text((words) => words.openResults),
    ".json,application/json",
    (file) => open(file).then((outcome) => fill(status, outcome), fail),
  );
  let sweepCount = 0;
  return {
    view: h("div", { class: "toolbar" }, h("div", { class: "row" }, ...exports, opener), status),
    refresh() {
      const { report, sweeps } = current();
      // A refusal may have asked for just that.
      if (sweeps.length < sweepCount) fill(status);
      sweepCount = sweeps.length;
      for (const each of exports) each.disabled = !report && sweeps.length === 0;
    },
  };
}
