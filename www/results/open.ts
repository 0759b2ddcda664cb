// Gets a results file from the reader's disk or from an address, or says why not.
import { Refusal } from "../words/format.ts";
import type { Language } from "../words/language.ts";
import { sweepWords } from "../words/sweeps/index.ts";
import { fetchFile } from "./fetch.ts";
import { MAX_SAVED_BYTES } from "./limits.ts";
import { BadResults, readSaved, type Saved } from "./saved.ts";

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
  return openFile(await fetchFile(address, MAX_SAVED_BYTES, language), language);
}
