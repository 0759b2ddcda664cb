// How the reader's own numbers were read, and how else they could be.
import type { Alternative, Choices, Reading, Remark } from "../files/types.ts";
import { ownWords, sayRemark } from "../files/words/index.ts";
import type { Table } from "../jobs/types.ts";
import type { Language } from "../words/language.ts";
import { button, type Child, fold, h, notice, scroller } from "./dom.ts";

const PREVIEW = { rows: 6, cols: 6, keys: 12 };
const HARMLESS: Remark["kind"][] = ["heading", "respelled", "pickColumn", "ambiguous"];

export interface ReadingContext {
  language: Language;
  matrix: boolean;
  title: string;
  choose(choices: Choices): void;
}

export function renderReading(reading: Reading, context: ReadingContext): Child[] {
  const { language, matrix, title } = context;
  const say = (remark: Remark, otherwise: "warning" | "error"): HTMLElement =>
    notice(HARMLESS.includes(remark.kind) ? "info" : otherwise, sayRemark(language, remark));
  if (reading.kind !== "table") {
    return [say(reading, "error"), reading.kind === "ambiguous" && alternatives(reading.readings, context)];
  }
  const { notes, others, data } = reading;
  const words = ownWords(language);
  return [
    preview(reading, matrix, title, language),
    ...notes.map((note) => say(note, "warning")),
    data.BYTES_PER_ELEMENT === 8 && notice("info", words.wideKeys),
    others.length > 0 && fold(words.otherReadings(others.length), alternatives(others, context)),
  ];
}

function alternatives(readings: Alternative[], { language, matrix, choose }: ReadingContext): HTMLElement {
  const words = ownWords(language);
  const card = ({ choices, outcome }: Alternative): HTMLElement => {
    const { separator, mark, header, index } = choices;
    const traits = [
      separator && words.separators[separator],
      mark && words.withMark[mark],
      header !== undefined && words.header(header),
      index !== undefined && words.index(index),
    ];
    const name = traits.filter(Boolean).join(" · ");
    const isReadable = outcome.kind === "preview" || outcome.kind === "pickColumn";
    return h(
      "div",
      { class: "alternative", role: "group", "aria-label": name },
      outcome.kind === "preview"
        ? preview(outcome, matrix || outcome.cols > 1, name, language)
        : h("div", {}, name, notice(isReadable ? "info" : "error", sayRemark(language, outcome))),
      isReadable && button(words.useReading, () => choose(choices)),
    );
  };
  return h("div", { class: "alternatives" }, ...readings.map(card));
}

/** The first numbers of a list, or the top left corner of a matrix. */
export function preview(
  { rows, cols, data, stride = cols }: Table & { stride?: number },
  matrix: boolean,
  title: string,
  { words, format }: Language,
): HTMLElement {
  const [height, width, length] = matrix ? [rows, PREVIEW.cols, cols] : [1, PREVIEW.keys, rows];
  const print = (value: number | bigint): string =>
    data instanceof Float32Array || Object.is(value, -0) ? format.f32(Number(value)) : String(value);
  const lines = Array.from({ length: Math.min(height, PREVIEW.rows) }, (_, row) => {
    const values = [...data.subarray(row * stride, row * stride + Math.min(length, width))];
    return h("tr", {}, ...values.map((value) => h("td", {}, print(value))), length > width && h("td", {}, "…"));
  });
  const shape = matrix ? `${format.count(rows)} × ${format.count(cols)}` : words.keys(rows, format.count(rows));
  const more = height > PREVIEW.rows && h("tr", {}, h("td", {}, "⋮"));
  const caption = `${title}: ${shape}`;
  const table = h("table", { class: "preview", "aria-label": caption }, h("tbody", {}, ...lines, more));
  // A caption of the table's own would be as narrow as its numbers.
  return h("div", {}, h("p", { class: "caption" }, caption), scroller(title, table));
}
