// One example's files, kept in storage. Text that would be replaced is first set aside as a copy.
import type { Example } from "./examples.ts";
import type { Phrase } from "./language.ts";
import type { Files } from "./protocol.ts";
import { readSaved, type Unreadable, writeSaved } from "./saved.ts";
import { load, type StoreFailure, store, storedKeys } from "./store.ts";

export interface Copy {
  key: string;
  text: string;
  /** When it was set aside. */
  date?: Date;
  /** One or the other. */
  files?: Files;
  unreadable?: Phrase;
}

function read(text: string): Pick<Copy, "files" | "unreadable"> {
  try {
    return { files: readSaved(text).files };
  } catch (error) {
    return { unreadable: (error as Unreadable).why };
  }
}

const areSame = (one: Files, other: Files): boolean =>
  Object.keys({ ...one, ...other }).every((name) => one[name] === other[name]);

export class Work {
  readonly example: Example;
  files: Files;
  /** Why the files, or a copy, are only in memory. */
  failure: StoreFailure | undefined;
  /** What last happened to the files, other than typing. `undo` is the key of the copy that it left. */
  event: { text: Phrase; undo?: string; endsWithTyping?: boolean } | undefined;
  /** Whether the user has run these files since they came from elsewhere. */
  hasBeenRun = false;

  /** The stored text, as this tab last read or wrote it. */
  #seen: string | null = null;
  #isSeenUnreadable = false;
  #isUnsaved = false;
  readonly #unsavedCopies = new Map<string, string>();

  constructor(example: Example) {
    this.example = example;
    this.files = example.files;
    this.#take(load(example.id));
  }

  get isEdited(): boolean {
    return !areSame(this.files, this.example.files);
  }

  text(files = this.files): string {
    return writeSaved({ example: this.example.id, files });
  }

  /** The latest first. Unreadable text counts as one, though it stays where it is until that place is needed. */
  get copyKeys(): string[] {
    const { id } = this.example;
    const keys = [...storedKeys().filter((key) => key.startsWith(`${id}:`)), ...this.#unsavedCopies.keys()];
    return [...(this.#isSeenUnreadable ? [id] : []), ...keys.sort().reverse()];
  }

  get copies(): Copy[] {
    return this.copyKeys.map((key) => {
      const text = this.#unsavedCopies.get(key) ?? load(key) ?? "";
      const date = new Date(Number(key.split(":")[1]));
      return { key, text, date: Number.isNaN(date.getTime()) ? undefined : date, ...read(text) };
    });
  }

  edit(name: string, text: string): void {
    if (this.files[name] === text) return;
    this.files = { ...this.files, [name]: text };
    this.#isUnsaved = true;
    if (this.event?.endsWithTyping) this.event = undefined;
    this.save();
  }

  replace(files: Files, text: Phrase): void {
    this.refresh();
    if (areSame(files, this.files)) {
      this.event = { text, endsWithTyping: true };
      return;
    }
    this.event = { text, undo: this.#setOwnAside(), endsWithTyping: true };
    [this.files, this.hasBeenRun, this.#isUnsaved] = [files, false, true];
    this.save();
  }

  restore({ key, files }: Copy): void {
    if (!files) return;
    this.replace(files, (words) => words.restored);
    if (!this.failure) this.discard(key);
  }

  discard(key: string): void {
    this.#unsavedCopies.delete(key);
    store(key, null);
    if (key === this.example.id) [this.#seen, this.#isSeenUnreadable, this.event] = [null, false, undefined];
    if (key === this.event?.undo) this.event = undefined;
    this.save();
  }

  /** Follows another tab. */
  refresh(): void {
    const stored = load(this.example.id);
    if (!this.#isUnsaved && stored !== this.#seen) {
      // A tab that edits builds on this one's text. One that clears storage does not.
      const undo = stored === null || read(stored).unreadable ? this.#setOwnAside() : undefined;
      this.event = { text: (words) => words.changedElsewhere, undo };
      this.#take(stored);
    }
    this.save();
  }

  /** Stores whatever is only in memory. */
  save(): void {
    const { id } = this.example;
    const stored = this.#isUnsaved ? load(id) : null;
    if (stored !== null && (stored !== this.#seen || this.#isSeenUnreadable)) {
      if (stored !== this.#seen) this.event = { text: (words) => words.conflict };
      [this.#seen, this.#isSeenUnreadable] = [stored, false];
      this.#setAside(stored);
    }

    this.failure = undefined;
    for (const [key, text] of this.#unsavedCopies) {
      this.failure = store(key, text);
      // Nothing is overwritten before its copy is safe.
      if (this.failure) return;
      this.#unsavedCopies.delete(key);
    }
    if (!this.#isUnsaved) return;
    const text = this.isEdited ? this.text() : null;
    this.failure = store(id, text);
    if (!this.failure) [this.#seen, this.#isUnsaved] = [text, false];
  }

  #take(stored: string | null): void {
    const { files = this.example.files, unreadable } = stored === null ? {} : read(stored);
    [this.files, this.hasBeenRun] = [files, false];
    [this.#seen, this.#isSeenUnreadable] = [stored, unreadable !== undefined];
    if (unreadable) this.event = { text: (words) => words.storedUnreadable(unreadable(words)) };
  }

  #setOwnAside(): string | undefined {
    return this.isEdited ? this.#setAside(this.text()) : undefined;
  }

  /** Gives the copy's key. */
  #setAside(text: string): string {
    const { id } = this.example;
    const copies = this.copies.filter(({ key }) => key !== id);
    const same = copies.find((copy) => copy.text === text);
    if (same) return same.key;
    const key = `${id}:${Math.max(Date.now(), ...copies.map(({ date }) => (date?.getTime() ?? 0) + 1))}`;
    this.#unsavedCopies.set(key, text);
    return key;
  }
}
