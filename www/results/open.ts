// Gets a results file from the reader's disk or from an address, or says why not.
import { withDeadline } from "../library/deadline.ts";
import { Refusal } from "../words/format.ts";
import type { Language } from "../words/language.ts";
import { sweepWords } from "../words/sweeps/index.ts";
import { BadResults, MAX_NAME_LENGTH, MAX_SAVED_BYTES, readSaved, type Saved } from "./saved.ts";

export interface Opened extends Saved {
  file: string;
}

/** @throws Refusal */
export async function openFile(source: File, language: Language): Promise<Opened> {
  const { name: file, size } = source;
  if (size > MAX_SAVED_BYTES) {
    const count = (bytes: number): string => language.format.count(bytes);
    throw new Refusal(() => language.words.fileTooLarge(file, count(size), count(MAX_SAVED_BYTES)));
  }
  let saved: Saved;
  try {
    saved = readSaved(await source.text());
  } catch (problem) {
    if (!(problem instanceof BadResults)) throw problem;
    const { path, found } = problem;
    if (path === "version") throw new Refusal(() => sweepWords(language).otherVersion(file, found));
    throw new Refusal(() => sweepWords(language).badResults(file, path));
  }
  if (!saved.report && saved.sweeps.length === 0) throw new Refusal(() => sweepWords(language).nothingSaved(file));
  return { ...saved, file };
}

/** @throws Refusal */
export async function openAddress(address: string, language: Language): Promise<Opened> {
  const file = fileNameIn(address);
  const fetching = new AbortController();
  let isForeign = false;
  const download = async (onBytes: () => void): Promise<File> => {
    const url = new URL(address, document.baseURI);
    isForeign = url.origin !== self.origin;
    const response = await fetch(url, { signal: fetching.signal });
    isForeign = false;
    if (!response.ok) throw new Refusal(() => sweepWords(language).notServed(file, response.status));
    // A server need not say how much it will send.
    const parts: Uint8Array<ArrayBuffer>[] = [];
    let size = 0;
    const write = (part: Uint8Array<ArrayBuffer>): void => {
      onBytes();
      parts.push(part);
      size += part.length;
      if (size <= MAX_SAVED_BYTES) return;
      throw new Refusal(() => sweepWords(language).endless(file, language.format.count(MAX_SAVED_BYTES)));
    };
    await response.body?.pipeTo(new WritableStream({ write }));
    return new File(parts, file);
  };
  const source = await withDeadline(download).catch((problem: Error) => {
    fetching.abort();
    if (problem instanceof Refusal) throw problem;
    // Browsers do not tell a missing header from a dead connection.
    const advice = (): string => (isForeign ? ` ${sweepWords(language).needsCors}` : "");
    throw new Refusal(() => sweepWords(language).notReached(file, problem.message) + advice());
  });
  return openFile(source, language);
}

function fileNameIn(address: string): string {
  const last = address.split(/[?#]/)[0].split("/").at(-1) || address;
  try {
    return decodeURIComponent(last).slice(0, MAX_NAME_LENGTH);
  } catch {
    return last.slice(0, MAX_NAME_LENGTH);
  }
}
