// An element's loop: where it came from, the reader's edits, and what the last run found out about them.
import { CrossoverError } from "../../library/error.ts";
import { fileNameIn } from "../../results/fetch.ts";
import { MAX_LOOP_BYTES } from "../../results/limits.ts";
import type { Refusal } from "../../words/format.ts";
import type { Language } from "../../words/language.ts";
import type { LoopWords } from "../../words/loops/en.ts";
import type { LoopFacts } from "../settings.ts";
import { draftOf, keepDraft, watchDrafts } from "./drafts.ts";
import { type Finding, inspect } from "./inspect.ts";
import { type Origin, originOf, readOrigin } from "./origin.ts";
import { errorFor, type Fault, faultFound, faultThrown } from "./problems.ts";
import { type Learned, LoopRace } from "./race.ts";
import { type Terms, termsFrom, termsIn } from "./terms.ts";
import { LoopView } from "./view.ts";

interface Actions {
  /** null removes an attribute. */
  change(attributes: Record<string, string | null>): void;
  run(): void;
  /** The facts have changed. An edit is no reason to run. */
  update(mayRun: boolean): void;
  fail(problem: unknown): void;
}

/** One text, and what is known of it. */
interface Version extends Learned {
  text: string;
  terms: Terms;
  fault?: Fault;
}

/** As the editor has it. JavaScript means the same by either. */
const withPlainNewlines = (text: string): string => text.replace(/\r\n?/g, "\n");

export class LoopPanel {
  readonly #element: Element;
  readonly #language: Language;
  readonly #actions: Actions;
  readonly #view: LoopView;
  #origin: Origin;
  #loading: Promise<void> | undefined;
  /** The origin's text, once it has loaded. */
  #original: string | undefined;
  #version: Version | undefined;
  #remark: ((words: LoopWords) => string) | undefined;

  constructor(element: Element, box: HTMLElement, language: Language, actions: Actions) {
    this.#element = element;
    this.#language = language;
    this.#actions = actions;
    this.#origin = originOf(element);
    this.#view = new LoopView(element, box, language, {
      ...actions,
      allows: (text) => this.#allows(text),
      edited: (text) => this.#edit(text),
      reset: () => this.#edit(withPlainNewlines(this.#original ?? ""), (words) => words.wasReset),
      mend: (finding) => this.#mend(finding),
    });
    watchDrafts(() => this.#takeText() && actions.update(false));
    this.#load();
  }

  get facts(): LoopFacts | undefined {
    if (!this.#version) return undefined;
    const { text, terms } = this.#version;
    const isExample = this.#origin.attribute === "example" && !this.#isEdited && text !== "";
    return { ...terms, source: text, example: isExample ? this.#origin.value : undefined };
  }

  /** Loads the loop that the attributes name, if that is another. */
  follow(): void {
    const origin = originOf(this.#element);
    if (origin.key === this.#origin.key) return;
    this.#origin = origin;
    this.#original = this.#version = this.#remark = undefined;
    this.#load();
  }

  render(isCompact: boolean): void {
    const { failure } = draftOf(this.#origin.key);
    const remark = failure ? (words: LoopWords) => words.notKept[failure] : this.#remark;
    this.#view.show({ ...this.#version, origin: this.#origin, isEdited: this.#isEdited, remark, isCompact });
  }

  /** The loop as it now stands, ready to race. A function with no export is given one. */
  async take(): Promise<LoopRace> {
    while (!this.#version) await (this.#loading ?? this.#load());
    const bare = this.#findFault()?.finding;
    if (bare?.kind === "bare" && !this.#url) this.#mend(bare);
    const [version, file, url] = [this.#version, this.#file, this.#url];
    const learn = (learned: Partial<Version>): void => {
      Object.assign(version, learned);
      this.#actions.update(false);
    };
    const fault = this.#findFault();
    learn({ fault });
    if (fault) throw errorFor(fault, file, this.#language);
    return new LoopRace({
      module: { text: (url && this.#original) ?? version.text, url },
      source: version.text,
      attributes: new Map([...this.#element.attributes].map(({ name, value }) => [name, value])),
      learn,
      blame: (problem) => {
        const fault = faultThrown(problem);
        if (!fault) return problem;
        learn({ fault });
        return errorFor(fault, file, this.#language);
      },
    });
  }

  get #isEdited(): boolean {
    return this.#version?.text !== (this.#original && withPlainNewlines(this.#original));
  }

  /** Only the author's own module is imported from its address. */
  get #url(): string | undefined {
    return this.#origin.attribute === "src" && !this.#isEdited ? this.#origin.value : undefined;
  }

  get #file(): string | undefined {
    return this.#url && fileNameIn(this.#url);
  }

  #load(): Promise<void> {
    const origin = this.#origin;
    const show = (text: string): void => {
      if (origin !== this.#origin) return;
      this.#original = text;
      this.#takeText();
      const fault = this.#url ? this.#findFault() : undefined;
      Object.assign(this.#version ?? {}, { fault });
      this.#actions.update(true);
      if (fault) this.#actions.fail(errorFor(fault, this.#file, this.#language));
    };
    const fail = ({ message, say }: Refusal): void => {
      if (origin !== this.#origin) return;
      // The next Run tries again.
      this.#loading = undefined;
      this.#actions.update(false);
      throw Object.assign(new CrossoverError("load-failed", message), { say });
    };
    this.#loading = readOrigin(origin, this.#language).then(show, fail);
    this.#loading.catch(this.#actions.fail);
    return this.#loading;
  }

  /** Takes the draft, or else the original. Says whether that is a change. */
  #takeText(): boolean {
    if (this.#original === undefined) return false;
    const text = withPlainNewlines(draftOf(this.#origin.key).text ?? this.#original);
    if (text === this.#version?.text) return false;
    // The sizes stay while a line is half typed.
    this.#version = { text, terms: termsIn(text) ?? this.#version?.terms ?? termsFrom({}) };
    return true;
  }

  #findFault(): Fault | undefined {
    const finding = inspect(this.#version?.text ?? "");
    return finding && !(finding.kind === "imports" && this.#url) ? faultFound(finding) : undefined;
  }

  #allows(text: string): boolean {
    const { size } = new Blob([text]);
    if (size <= MAX_LOOP_BYTES) return true;
    const count = (bytes: number): string => this.#language.format.count(bytes);
    this.#remark = (words) => words.tooLong(count(size), count(MAX_LOOP_BYTES));
    // The editor is in the middle of this change.
    queueMicrotask(() => this.#actions.update(false));
    return false;
  }

  #edit(text: string, remark?: (words: LoopWords) => string): void {
    if (this.#original === undefined) return;
    this.#remark = remark;
    keepDraft(this.#origin.key, text === withPlainNewlines(this.#original) ? undefined : text);
  }

  #mend(finding: Finding): void {
    if (!("mended" in finding) || !this.#allows(finding.mended)) return;
    this.#edit(finding.mended, (words) => words.addedExport(finding.name));
  }
}
