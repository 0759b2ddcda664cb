import { en, type Words } from "./en.ts";
import { Format } from "./format.ts";
import { ja } from "./ja.ts";

const TABLES = { en, ja };
export type LanguageCode = keyof typeof TABLES;

/** Something to say, in whichever language is current. */
export type Phrase = (words: Words, format: Format) => string;

/** The language asked for if there is a table for it, else the first of the browser's that has one, else English. */
export function chooseLanguage(asked?: string | null): LanguageCode {
  const codes = [asked ?? "", ...navigator.languages].map((tag) => tag.toLowerCase().split("-")[0]);
  return (codes.find((code) => Object.hasOwn(TABLES, code)) ?? "en") as LanguageCode;
}

/** The current language, and everything that must be written again when it changes. */
export class Language {
  code: LanguageCode;
  words: Words;
  format: Format;
  readonly #watchers: (() => void)[] = [];

  constructor(code: LanguageCode = "en") {
    this.code = code;
    this.words = TABLES[code];
    this.format = new Format(code, this.words);
  }

  set(code: LanguageCode): void {
    if (code === this.code) return;
    Object.assign(this, new Language(code));
    for (const watcher of this.#watchers) watcher();
  }

  /** Calls `watcher` now, and after each change. */
  watch(watcher: () => void): void {
    this.#watchers.push(watcher);
    watcher();
  }

  say(phrase: Phrase): string {
    return phrase(this.words, this.format);
  }

  /** A text node that follows the language. It is never let go, so it is for labels that stay. */
  text(phrase: Phrase): Text {
    const node = new Text();
    this.watch(() => {
      node.data = this.say(phrase);
    });
    return node;
  }
}
