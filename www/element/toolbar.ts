// Taking results away, and bringing another device's in.
import { toMarkdown } from "../results/markdown.ts";
import { BadResults, MAX_SAVED_BYTES, readSaved, type Saved, writeSaved } from "../results/saved.ts";
import type { Language } from "../words/language.ts";
import { button, copy, download, fileButton, fill, h, notice } from "./dom.ts";

export function toolbar(
  language: Language,
  current: () => Saved,
  show: (saved: Saved, file: string) => Promise<void>,
): { view: HTMLElement; refresh(): void } {
  const status = h("div", { role: "status", class: "hint" });
  const exports = [
    button(
      language.text((words) => words.copyMarkdown),
      () => copy(toMarkdown(current(), language), status, language.words),
    ),
    button(
      language.text((words) => words.downloadJson),
      () => {
        download("gpu-crossover.json", new Blob([writeSaved(current())], { type: "application/json" }));
      },
    ),
  ];

  const open = async (file: File): Promise<void> => {
    const { words, format } = language;
    const refuse = (message: string): void => fill(status, notice("error", message));
    if (file.size > MAX_SAVED_BYTES) {
      return refuse(words.fileTooLarge(file.name, format.count(file.size), format.count(MAX_SAVED_BYTES)));
    }
    try {
      await show(readSaved(await file.text()), file.name);
      fill(status, words.openedFrom(file.name));
    } catch (problem) {
      if (!(problem instanceof BadResults)) refuse(format.failure(problem));
      else if (problem.path === "version") refuse(words.otherVersion(file.name, problem.found));
      else refuse(words.badResults(file.name, problem.path));
    }
  };

  const opener = fileButton(
    language.text((words) => words.openResults),
    ".json,application/json",
    open,
  );
  return {
    view: h("div", { class: "toolbar" }, h("div", { class: "row" }, ...exports, opener), status),
    refresh() {
      const { report, sweeps } = current();
      for (const each of exports) each.disabled = !report && sweeps.length === 0;
    },
  };
}
