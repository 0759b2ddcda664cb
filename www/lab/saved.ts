// One example's files as text, the same in storage and in a download. docs/lab.md describes it.
import type { Phrase } from "./language.ts";
import { type Files, SCRIPT } from "./protocol.ts";

const FORMAT = "gpu-crossover-lab";
const VERSION = 1;
export const MOST_BYTES = 1_000_000;
const MOST_FILES = 20;
const FILE_NAME = /^[\w-][\w.-]{0,54}\.\w{1,8}$/;

export interface Saved {
  example: string;
  files: Files;
}

export class Unreadable extends Error {
  constructor(readonly why: Phrase) {
    super("not the lab's format");
  }
}

export const writeSaved = ({ example, files }: Saved): string =>
  `${JSON.stringify({ format: FORMAT, version: VERSION, example, files }, null, 2)}\n`;

const quote = (value: unknown): string => {
  const text = typeof value === "object" && value !== null ? "{…}" : (JSON.stringify(value) ?? "–");
  return text.length > 70 ? `${text.slice(0, 70)}…` : text;
};

/** Throws `Unreadable`. */
export function readSaved(text: string): Saved {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    throw new Unreadable(({ unreadable }) => unreadable.notJson);
  }
  const { format, version, example, files } = Object(parsed);
  if (format !== FORMAT) throw new Unreadable(({ unreadable }) => unreadable.otherFormat(FORMAT));
  if (version !== VERSION) throw new Unreadable(({ unreadable }) => unreadable.otherVersion(quote(version), VERSION));
  if (typeof example !== "string") throw new Unreadable(({ unreadable }) => unreadable.lacks("example"));
  if (!Object.hasOwn(Object(files), SCRIPT)) throw new Unreadable(({ unreadable }) => unreadable.lacks(SCRIPT));

  const entries = Object.entries(files);
  if (entries.length > MOST_FILES)
    throw new Unreadable(({ unreadable }) => unreadable.files(entries.length, MOST_FILES));
  const checked = entries.map(([name, content]) => {
    if (!FILE_NAME.test(name)) throw new Unreadable(({ unreadable }) => unreadable.name(quote(name)));
    if (typeof content !== "string") throw new Unreadable(({ unreadable }) => unreadable.notText(name));
    // The editor has one kind of line break.
    return [name, content.replace(/\r\n?/g, "\n")];
  });
  return { example, files: Object.fromEntries(checked) };
}

/** Rejects with `Unreadable`. */
export async function openSaved(file: Blob): Promise<Saved> {
  if (file.size > MOST_BYTES) throw new Unreadable(({ unreadable }) => unreadable.tooLarge(file.size, MOST_BYTES));
  const text = await file
    .arrayBuffer()
    .then((bytes) => new TextDecoder("utf-8", { fatal: true }).decode(bytes))
    .catch(() => {
      throw new Unreadable(({ unreadable }) => unreadable.notUtf8);
    });
  return readSaved(text);
}
