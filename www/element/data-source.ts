// One box that takes numbers, pasted or dropped, and shows how it read them.
import { isCancellation } from "../compare/cancellation.ts";
import { inWorker } from "../files/in-worker.ts";
import type { Choices, Column, Reading, ReadOptions } from "../files/types.ts";
import { ownWords, sayRemark } from "../files/words/index.ts";
import type { Table } from "../jobs/types.ts";
import type { Language, Phrase } from "../words/language.ts";
import type { WorkerClient } from "../worker/client.ts";
import { renderReading } from "./data-views.ts";
import { button, type Child, field, fileButton, fill, h, notice } from "./dom.ts";

export const MAX_FILE_BYTES = 200_000_000;
/** A text box grows slow with more, so a longer paste is kept like a file. */
const MAX_BOX_LENGTH = 100_000;
const TYPING_PAUSE_MS = 400;

export interface SourceOptions {
  label: Phrase;
  /** Stands in while the box is empty. It is never the box's text, so nothing can be added to it by mistake. */
  example: string;
  matrix: boolean;
  /** The numbers may no longer be what `table()` last gave. */
  onChange(): void;
}

export class DataSource {
  /** The controls, which keep their height whatever is read. */
  readonly controls: HTMLElement;
  readonly report: HTMLElement;
  readonly #language: Language;
  readonly #options: SourceOptions;
  readonly #box: HTMLTextAreaElement;
  readonly #mark: HTMLSelectElement;
  readonly #column = h("select");
  readonly #columnField: HTMLElement;
  readonly #origin = h("div", { role: "status" });
  readonly #outcome = h("div", { role: "status", tabindex: -1 });
  #file: File | undefined;
  /** A file that is being read, and is not yet known to be usable. */
  #trial: { done: Promise<void>; worker?: WorkerClient } | undefined;
  #sayOfTrial: (() => HTMLElement) | undefined;
  #choices: Choices = {};
  #columns: Column[] = [];
  #worker: WorkerClient | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #reading: Promise<Table | undefined> | undefined;
  #describe: () => Child[] = () => [];

  constructor(language: Language, options: SourceOptions) {
    this.#language = language;
    this.#options = options;
    const text = (say: (words: ReturnType<typeof ownWords>) => string): Text =>
      language.text(() => say(ownWords(language)));

    this.#box = h("textarea", { rows: 4, spellcheck: "false", placeholder: options.example });
    this.#box.oninput = () => {
      this.#use(undefined);
      this.#timer = setTimeout(() => this.table(), TYPING_PAUSE_MS);
    };
    this.#box.onpaste = (event) => {
      const pasted = event.clipboardData?.getData("text") ?? "";
      if (pasted.length <= MAX_BOX_LENGTH) return;
      event.preventDefault();
      this.#try(new File([pasted], ownWords(language).pasted));
    };
    const marks = (["auto", "point", "comma"] as const).map((value) =>
      h(
        "option",
        { value },
        text((words) => words.marks[value]),
      ),
    );
    this.#mark = h("select", {}, ...marks);
    this.#mark.onchange = () => {
      this.#use(this.#file);
      this.table();
    };
    this.#column.onchange = () => {
      this.#forget();
      this.table();
    };
    this.#columnField = field(
      text((words) => words.column),
      this.#column,
    );

    const choose = fileButton(
      text((words) => words.chooseFile),
      undefined,
      (file) => this.#try(file),
    );
    const tools = h(
      "div",
      { class: "row" },
      choose,
      field(
        text((words) => words.mark),
        this.#mark,
      ),
    );
    this.controls = h("div", { class: "source" }, field(language.text(options.label), this.#box), tools);
    const heading = options.matrix && h("p", { class: "label" }, language.text(options.label));
    this.report = h("div", { class: "source reading" }, heading, this.#origin, this.#columnField, this.#outcome);
    for (const view of [this.controls, this.report]) {
      view.ondragover = (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault();
      view.ondrop = (event) => {
        const file = event.dataTransfer?.files[0];
        if (!file) return;
        event.preventDefault();
        this.#try(file);
      };
    }
    language.watch(() => this.#show(this.#describe));
  }

  /** The numbers, or nothing if they cannot be read, and the report then says why. */
  async table(): Promise<Table | undefined> {
    await this.settled();
    this.#reading ??= this.#read();
    return this.#reading;
  }

  /** Waits until a file that was just given has been taken or turned away, and says whether none was turned away. */
  async settled(): Promise<boolean> {
    if (!this.#trial) return true;
    while (this.#trial) await this.#trial.done;
    return !this.#sayOfTrial;
  }

  /** Reads a file, and only then lets it take the place of what was there. */
  #try(file: File): void {
    const language = this.#language;
    const turnAway = (why: () => string): void =>
      this.#tell(() => notice("error", `${why()} ${ownWords(language).fileNotUsed(file.name)}`));
    this.#endTrial();
    if (file.size > MAX_FILE_BYTES) {
      turnAway(() =>
        language.words.fileTooLarge(file.name, language.format.count(file.size), language.format.count(MAX_FILE_BYTES)),
      );
      return;
    }
    const judge = (reading: Reading): void => {
      if (reading.kind === "table" || reading.kind === "pickColumn" || reading.kind === "ambiguous") {
        this.#use(file);
        this.#reading = Promise.resolve(this.#accept(reading));
      } else turnAway(() => sayRemark(language, reading));
    };
    let worker: WorkerClient | undefined;
    const done = inWorker("readFile", [file, this.#readOptions({})], (started) => {
      worker = started;
    })
      .then(judge, (problem) => isCancellation(problem) || turnAway(() => language.format.failure(problem)))
      .then(() => {
        if (this.#trial?.done === done) this.#trial = undefined;
      });
    this.#trial = { done, worker };
    this.#tell(() => h("p", { class: "hint" }, language.words.working));
  }

  #endTrial(): void {
    this.#trial?.worker?.stop();
    this.#trial = undefined;
    this.#sayOfTrial = undefined;
  }

  #tell(say: () => HTMLElement): void {
    this.#sayOfTrial = say;
    this.#show(this.#describe);
  }

  /** Turns to a file, or with none to the box. */
  #use(file: File | undefined): void {
    this.#endTrial();
    this.#file = file;
    this.#choices = {};
    this.#columns = [];
    this.#forget();
  }

  #choose(choices: Choices): void {
    if (choices.mark && this.#mark.value !== "auto") this.#mark.value = choices.mark;
    // Another separator makes other columns.
    if (choices.separator !== this.#choices.separator) this.#columns = [];
    this.#choices = choices;
    this.#forget();
    this.table();
  }

  #forget(): void {
    clearTimeout(this.#timer);
    this.#worker?.stop();
    this.#reading = undefined;
    this.#show(() => []);
    this.#options.onChange();
  }

  #readOptions(choices: Choices, column?: ReadOptions["column"]): ReadOptions {
    const mark = this.#mark.value === "auto" ? choices.mark : (this.#mark.value as Choices["mark"]);
    return { matrix: this.#options.matrix, column, choices: { ...choices, mark } };
  }

  async #read(): Promise<Table | undefined> {
    const language = this.#language;
    const picked = this.#columns.length > 0 ? this.#column.value : "";
    const column = picked === "all" ? picked : picked ? Number(picked) : undefined;
    const content = this.#file ?? new Blob([this.#box.value || this.#options.example]);
    this.#show(() => [h("p", { class: "hint" }, language.words.working)]);
    try {
      const reading = await inWorker("readFile", [content, this.#readOptions(this.#choices, column)], (worker) => {
        this.#worker = worker;
      });
      return this.#accept(reading);
    } catch (problem) {
      // A newer reading has taken over.
      if (isCancellation(problem)) return undefined;
      this.#reading = undefined;
      this.#show(() => [notice("error", language.format.failure(problem))]);
      return undefined;
    }
  }

  #accept(reading: Reading): Table | undefined {
    const language = this.#language;
    if (reading.kind === "pickColumn") {
      this.#columns = reading.columns;
      const options = reading.columns.map(({ index, name }) =>
        h("option", { value: index }, `${index + 1} ${name}`.trim()),
      );
      const all = h("option", { value: "all" }, ownWords(language).allColumns);
      fill(this.#column, h("option", { value: "", disabled: true, selected: true }, "–"), ...options, all);
    }
    const choose = (choices: Choices): void => {
      // The button is about to go, and would take the focus with it.
      this.#outcome.focus({ preventScroll: true });
      this.#choose(choices);
    };
    this.#show(() => {
      const title = this.#file?.name ?? ownWords(language)[this.#box.value ? "read" : "example"];
      return renderReading(reading, { language, matrix: this.#options.matrix, title, choose });
    });
    return reading.kind === "table" ? { rows: reading.rows, cols: reading.cols, data: reading.data } : undefined;
  }

  #show(describe: () => Child[]): void {
    const words = ownWords(this.#language);
    const useText = (): void => {
      this.#box.focus();
      this.#use(undefined);
      this.table();
    };
    const file = this.#file;
    const inUse =
      file &&
      h("div", { class: "row" }, h("p", { class: "hint" }, words.usingFile(file.name)), button(words.useText, useText));
    fill(this.#origin, this.#sayOfTrial?.(), inUse);
    this.#box.classList.toggle("unused", file !== undefined);
    this.#describe = describe;
    this.#columnField.hidden = this.#columns.length === 0;
    fill(this.#outcome, ...describe());
    this.report.hidden = !this.#origin.firstChild && !this.#outcome.firstChild;
  }
}
