// One box that takes numbers, pasted or dropped, and shows how it read them.
import { isCancellation } from "../compare/cancellation.ts";
import type { Column, Reading, ReadOptions } from "../files/types.ts";
import { ownWords, sayRemark } from "../files/words/index.ts";
import type { Table } from "../jobs/types.ts";
import type { Language, Phrase } from "../words/language.ts";
import type { WorkerClient } from "../worker/client.ts";
import type { Operations } from "../worker/protocol.ts";
import { startWorker } from "../worker/start.ts";
import { type Child, field, fileButton, fill, h, notice, scroller } from "./dom.ts";

export const MAX_FILE_BYTES = 200_000_000;
/** A text box grows slow with more, so a longer paste is kept like a file. */
const MAX_BOX_LENGTH = 100_000;
const PREVIEW = { rows: 6, cols: 6, keys: 12 };

/** Runs one call in a worker of its own, which gives all its memory back on ending. */
export async function inWorker<Name extends "readFile" | "writeFile">(
  name: Name,
  args: Parameters<Operations[Name]>,
  onStart?: (worker: WorkerClient) => void,
): Promise<Awaited<ReturnType<Operations[Name]>>> {
  const worker = startWorker();
  onStart?.(worker);
  try {
    return await worker.call(name, args);
  } finally {
    worker.stop();
  }
}

export class DataSource {
  readonly view: HTMLElement;
  readonly #language: Language;
  readonly #matrix: boolean;
  readonly #box: HTMLTextAreaElement;
  readonly #mark: HTMLSelectElement;
  readonly #column = h("select");
  readonly #columnField: HTMLElement;
  readonly #outcome = h("div", { role: "status" });
  #file: File | undefined;
  #columns: Column[] = [];
  #worker: WorkerClient | undefined;
  #reading: Promise<Table | undefined> | undefined;
  #describe: () => Child[] = () => [];

  constructor(language: Language, label: Phrase, example: string, matrix: boolean) {
    this.#language = language;
    this.#matrix = matrix;
    const text = (phrase: Phrase): Text => language.text(phrase);
    this.#box = h("textarea", { rows: 4, spellcheck: "false" }, example);
    this.#box.oninput = () => this.#forget(undefined);
    this.#box.onchange = () => this.table();
    this.#box.onpaste = (event) => {
      const pasted = event.clipboardData?.getData("text") ?? "";
      const file = pasted.length > MAX_BOX_LENGTH ? new File([pasted], ownWords(language).pasted) : undefined;
      if (!file) return;
      event.preventDefault();
      this.#take(file);
    };
    const marks = (["auto", "point", "comma"] as const).map((value) =>
      h(
        "option",
        { value },
        text(() => ownWords(language).marks[value]),
      ),
    );
    this.#mark = h("select", {}, ...marks);
    this.#mark.onchange = () => {
      this.#forget(this.#file);
      this.table();
    };
    this.#column.onchange = () => {
      this.#reading = undefined;
      this.table();
    };
    this.#columnField = field(
      text(() => ownWords(language).column),
      this.#column,
    );

    const choose = fileButton(
      text(() => ownWords(language).chooseFile),
      undefined,
      (file) => this.#take(file),
    );
    const tools = h(
      "div",
      { class: "row" },
      choose,
      field(
        text(() => ownWords(language).mark),
        this.#mark,
      ),
      this.#columnField,
    );
    this.view = h("div", { class: "source" }, field(text(label), this.#box), tools, this.#outcome);
    this.view.ondragover = (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault();
    this.view.ondrop = (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      this.#take(file);
    };
    language.watch(() => this.#show(this.#describe));
  }

  /** The numbers, or nothing if they cannot be read, and the box then says why. */
  table(): Promise<Table | undefined> {
    this.#reading ??= this.#read();
    return this.#reading;
  }

  #take(file: File): void {
    if (file.size > MAX_FILE_BYTES) {
      const language = this.#language;
      const sizes = (): [string, string] => [language.format.count(file.size), language.format.count(MAX_FILE_BYTES)];
      this.#show(() => [notice("error", language.words.fileTooLarge(file.name, ...sizes()))]);
      return;
    }
    this.#box.value = "";
    this.#forget(file);
    this.table();
  }

  #forget(file: File | undefined): void {
    this.#worker?.stop();
    this.#file = file;
    this.#box.placeholder = file?.name ?? "";
    this.#columns = [];
    this.#reading = undefined;
    this.#show(() => []);
  }

  async #read(): Promise<Table | undefined> {
    const language = this.#language;
    const decimalComma = this.#mark.value === "auto" ? undefined : this.#mark.value === "comma";
    const column = this.#columns.length > 0 && this.#column.value ? Number(this.#column.value) : undefined;
    const options: ReadOptions = { matrix: this.#matrix, column, decimalComma };
    this.#worker?.stop();
    this.#show(() => [h("p", { class: "hint" }, language.words.working)]);
    let reading: Reading;
    try {
      reading = await inWorker("readFile", [this.#file ?? new Blob([this.#box.value]), options], (worker) => {
        this.#worker = worker;
      });
    } catch (problem) {
      // A newer reading has taken over.
      if (isCancellation(problem)) return undefined;
      this.#reading = undefined;
      this.#show(() => [notice("error", language.format.failure(problem))]);
      return undefined;
    }

    if (reading.kind === "pickColumn") {
      this.#columns = reading.columns;
      const choices = reading.columns.map(({ index, name }) =>
        h("option", { value: index }, `${index + 1} ${name}`.trim()),
      );
      fill(this.#column, h("option", { value: "", disabled: true, selected: true }, "–"), ...choices);
    }
    this.#show(() => {
      if (reading.kind !== "table")
        return [notice(reading.kind === "pickColumn" ? "info" : "error", sayRemark(language, reading))];
      const notes = reading.notes.map((note) =>
        notice(note.kind === "heading" ? "info" : "warning", sayRemark(language, note)),
      );
      return [...notes, preview(reading, this.#matrix, this.#file?.name ?? ownWords(language).read, language)];
    });
    return reading.kind === "table" ? { rows: reading.rows, cols: reading.cols, data: reading.data } : undefined;
  }

  #show(describe: () => Child[]): void {
    this.#describe = describe;
    this.#columnField.hidden = this.#columns.length === 0;
    fill(this.#outcome, ...describe());
  }
}

/** The first numbers of a list, or the top left corner of a matrix. */
export function preview(
  { rows, cols, data }: Table,
  matrix: boolean,
  title: string,
  { words, format }: Language,
): HTMLElement {
  const [height, width, length] = matrix ? [rows, PREVIEW.cols, cols] : [1, PREVIEW.keys, rows];
  const cell = (value: number): HTMLElement =>
    h("td", {}, data instanceof Float32Array ? format.f32(value) : String(value));
  const lines = Array.from({ length: Math.min(height, PREVIEW.rows) }, (_, row) => {
    const values = data.subarray(row * length, row * length + Math.min(length, width));
    return h("tr", {}, ...Array.from(values, cell), length > width && h("td", {}, "…"));
  });
  const shape = matrix ? `${format.count(rows)} × ${format.count(cols)}` : words.keys(rows, format.count(rows));
  const more = height > PREVIEW.rows && h("tr", {}, h("td", {}, "⋮"));
  return scroller(
    title,
    h("table", { class: "grid preview" }, h("caption", {}, `${title}: ${shape}`), h("tbody", {}, ...lines, more)),
  );
}
