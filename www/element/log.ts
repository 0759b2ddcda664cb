// The log: a report as a table, with what its reader must know to believe it.

import { OFFERED } from "../jobs/index.ts";
import { adapterName, advice, allowance, noteOn } from "../results/notes.ts";
import { columns, describe, GROUPS, type Row, rows, verdicts } from "../results/rows.ts";
import type { AnyReport } from "../results/types.ts";
import type { Language } from "../words/language.ts";
import { type Child, h, notice } from "./dom.ts";
import { browser, whyNoGpu } from "./support.ts";

/** A shorter wait is what any GPU costs, and needs no remark. */
const NOTABLE_FLOOR_MS = 1;

export interface Shown {
  report: AnyReport;
  /** Until a report is whole, a faster CPU contender may still come. */
  whole: boolean;
  /** The file that it was opened from. */
  file?: string;
  /** It was measured with other settings than the controls show. */
  isOther?: boolean;
}

export function renderLog(shown: Shown, language: Language): Child[] {
  const { words } = language;
  const { report, file } = shown;
  const { device, waitFloorMs = 0 } = report;
  const adapter = device.backend !== "cpu" && `${words.adapter}: ${adapterName(device, words)} · `;
  const hasTeam = report.results.some(({ id }) => id === "cpu-all-cores");
  return [
    ...headline(shown, false, language),
    table(report, language),
    h("p", { class: "hint" }, adapter, `${words.logBars} ${allowance(report, language)}`),
    hasTeam && file === undefined && coresNotice(language),
    device.portableReason !== undefined && notice("warning", words.portable(device.portableReason)),
    floorNotice(waitFloorMs, file === undefined, language),
  ];
}

/** The verdicts, and what could make them worthless. */
export function headline({ report, whole, file, isOther }: Shown, isBrief: boolean, language: Language): Child[] {
  const { words } = language;
  const { device } = report;
  const tip = whole && advice(report, language);
  return [
    device.backend === "cpu" && file === undefined && notice("warning", whyNoGpu(words, device.reason)),
    device.software && notice("warning", isBrief ? words.softwareBrief : words.software),
    report.results.some((result) => !result.correct) && notice("error", words.someWrong),
    whole && sentenceList(verdicts(report, language), isOther),
    tip && notice("info", tip),
  ];
}

export function sentenceList(sentences: [id: string, sentence: string][], isOther = false): Child {
  const items = sentences.map(([id, sentence]) => h("li", { "data-id": id }, sentence));
  return items.length > 0 && h("ul", { class: isOther ? "verdicts other" : "verdicts" }, ...items);
}

/** Times lie orders of magnitude apart, so a bar is logarithmic, on a scale that holds all the `times`. */
export function bar(time: number, times: number[]): HTMLElement {
  const [least, most] = [Math.min(...times.filter((each) => each > 0)) / 3, Math.max(...times)];
  const view = h("span", { class: "bar" });
  view.style.width = `${100 * Math.max(0, Math.log(time / least) / Math.log(most / least)) || 0}%`;
  return view;
}

export const coresNotice = ({ words }: Language): Child => browser() === "safari" && notice("info", words.safariCores);

/** `here` says that the floor was measured in this browser. */
export function floorNotice(floorMs: number, here: boolean, { words, format }: Language): Child {
  const polls = here && floorMs > 0 && browser() === "firefox";
  if (!polls && floorMs < NOTABLE_FLOOR_MS) return undefined;
  return notice("info", words.waitFloor(format.time(floorMs, 2)), polls && ` ${words.firefoxPolls}`);
}

function table(report: AnyReport, language: Language): HTMLElement {
  const { words } = language;
  const times = report.results.map((result) => result.medianMs);
  const { usesRelaxedSimd, showsError } = OFFERED[report.job];
  const isFused = usesRelaxedSimd && report.relaxedSimd;
  const line = ({ id, name, skipped, measured }: Row): HTMLElement => {
    const ownNote =
      id === "cpu-all-cores" ? words.workers(report.workers) : id === "cpu" && isFused && words.relaxedSimd;
    const note = (measured && ownNote) || noteOn(id, report.job, words);
    const head = h("th", { scope: "row" }, name, note !== undefined && h("small", {}, note));
    if (!measured) return h("tr", { "data-id": id }, head, h("td", { colspan: 4, class: "skipped" }, skipped));
    const { correct, medianMs } = measured.result;
    return h(
      "tr",
      { "data-id": id },
      head,
      h(
        "td",
        { class: "time" },
        h("b", {}, measured.median),
        " ",
        h("small", {}, measured.spread),
        bar(medianMs, times),
      ),
      h("td", { class: "rate", "data-label": showsError ? `${words.error}: ` : "" }, measured.rate),
      h("td", { class: "speedup" }, measured.speedup),
      h("td", { class: correct ? "correct" : "wrong" }, measured.verdict),
    );
  };
  const groups = (Object.keys(GROUPS) as (keyof typeof GROUPS)[]).map((group) => {
    const lines = rows(report, GROUPS[group], language).map(line);
    const head = h("tr", { class: "group" }, h("th", { scope: "rowgroup", colspan: 5 }, words.groups[group]));
    return lines.length > 0 && h("tbody", {}, head, ...lines);
  });
  return h(
    "table",
    { class: "race" },
    h("caption", {}, describe(report, language)),
    h("thead", {}, h("tr", {}, ...columns(report, words).map((column) => h("th", { scope: "col" }, column)))),
    ...groups,
  );
}
