// The words of lab.html that no run and no edit changes.
import { fill, h } from "../element/dom.ts";
import { follow, say, switchLanguage } from "./language.ts";
import { part } from "./part.ts";
import type { Words } from "./words/en.ts";

/** What a script gets, as it is written in code. */
const GIVEN: Record<keyof Words["given"], string> = {
  device: "device",
  files: 'files["shader.wgsl"]',
  log: "log(value), log(title, body)",
  canvas: "canvas(side, label)",
  nextFrame: "await nextFrame()",
  TaskGraph: "TaskGraph",
  showProfiles: "showProfiles(profiles)",
  openDevice: "openDevice(options)",
  imports: 'import { … } from "gpu-crossover"',
};

export function writeLabels(): void {
  type Label = keyof Words["labels"];
  for (const element of document.querySelectorAll<HTMLElement>("[data-text]")) {
    follow(element, ({ labels }) => fill(element, labels[element.dataset.text as Label]));
  }
  for (const element of document.querySelectorAll<HTMLElement>("[data-label]")) {
    follow(element, ({ labels }) => element.setAttribute("aria-label", labels[element.dataset.label as Label]));
  }
  follow(document.documentElement, ({ code, labels }) => {
    document.documentElement.lang = code;
    document.title = `${labels.title} · gpu-crossover`;
    part("#language").lang = code === "en" ? "ja" : "en";
    part("#run").title = labels.runKeys;
    const isChosen = new URLSearchParams(location.search).has("lang");
    part("#home").setAttribute("href", isChosen ? `./?lang=${code}` : "./");
  });
  part("#language").addEventListener("click", switchLanguage);

  const rows = Object.entries(GIVEN).flatMap(([name, code]) => [
    h("dt", {}, h("code", {}, code)),
    h(
      "dd",
      {},
      say(({ given }) => given[name as keyof typeof GIVEN]),
    ),
  ]);
  fill(part("#given"), ...rows);
}
