// What the page says about kept work: whether it is stored, what last happened to it, and the copies set aside.
import { button, download, fill, h } from "../element/dom.ts";
import { type Phrase, say } from "./language.ts";
import { part } from "./part.ts";
import type { Copy, Work } from "./work.ts";

export function downloadWork({ example }: Work, text: string): void {
  download(`${example.id}.lab.json`, new Blob([text], { type: "application/json" }));
}

export class WorkView {
  readonly #onChange: (areFilesReplaced: boolean) => void;
  #shown: { event?: Work["event"]; failure?: string; keys?: string } = {};

  /** `onChange` hears that a button has changed the work. */
  constructor(onChange: (areFilesReplaced: boolean) => void) {
    this.#onChange = onChange;
  }

  /** Of something that changed nothing. It stays until the next edit. */
  refuse(why: Phrase | undefined): void {
    fill(part("#refusal"), why && say(why));
  }

  /** Live regions are written only when they change, or a screen reader would repeat them with each key. */
  show(work: Work, all: Work[]): void {
    const unsaved = all.filter(({ failure }) => failure);
    const failure = unsaved.map(({ example, failure }) => example.id + failure).join();
    const { event } = work;
    const keys = work.copyKeys.join();
    if (failure !== this.#shown.failure) fill(part("#unsaved"), unsaved.length > 0 && say(warning(unsaved)));
    if (event !== this.#shown.event) {
      const undo = work.copies.find(({ key }) => key === event?.undo);
      const bringBack = undo && this.#button("bringBack", () => work.restore(undo));
      fill(part("#event"), event && say(event.text), bringBack && " ", bringBack);
    }
    if (keys !== this.#shown.keys) this.#showCopies(work);
    this.#shown = { event, failure, keys };
    part("#kept").hidden = !work.isEdited || work.failure !== undefined;
  }

  #showCopies(work: Work): void {
    const { copies } = work;
    part("#copies").hidden = copies.length === 0;
    fill(
      part("#copies summary"),
      say((words) => words.copies(copies.length)),
    );
    fill(part("#copies ul"), ...copies.map((copy) => this.#copy(work, copy)));
  }

  #copy(work: Work, copy: Copy): Element {
    const { key, text, date, files, unreadable } = copy;
    const changed = Object.keys(files ?? {}).filter((name) => files?.[name] !== work.example.files[name]);
    const title: Phrase = (words) =>
      [date?.toLocaleString(words.code), unreadable?.(words) ?? changed.join(", ")].filter(Boolean).join(" · ");
    return h(
      "li",
      {},
      say(title),
      files && this.#button("restore", () => work.restore(copy)),
      button(
        say((words) => words.download),
        () => downloadWork(work, text),
      ),
      this.#button("discard", () => work.discard(key)),
    );
  }

  /** It goes when it is pressed, so the focus moves to one that stays. */
  #button(label: "bringBack" | "restore" | "discard", change: () => void): HTMLElement {
    return button(
      say((words) => words[label]),
      () => {
        change();
        this.#onChange(label !== "discard");
        part("#reset").focus();
      },
    );
  }
}

function warning(unsaved: Work[]): Phrase {
  return (words) => {
    const titles = unsaved.map(({ example }) => words.examples[example.id].title);
    return words.unsaved[unsaved[0].failure ?? "blocked"](titles.join(", "));
  };
}
