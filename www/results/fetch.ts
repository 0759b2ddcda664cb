// Gets a file of a limited size from an address, or says why not.
import { withDeadline } from "../library/deadline.ts";
import { Refusal } from "../words/format.ts";
import type { Language } from "../words/language.ts";
import { sweepWords } from "../words/sweeps/index.ts";
import { MAX_NAME_LENGTH } from "./limits.ts";

/** Gives nothing for a stream that goes past `limit` bytes, and reads it no further. */
export async function readUpTo(
  stream: ReadableStream<Uint8Array<ArrayBuffer>>,
  limit: number,
  onBytes?: () => void,
): Promise<Blob | undefined> {
  const reader = stream.getReader();
  const parts: Uint8Array<ArrayBuffer>[] = [];
  for (let size = 0; size <= limit; ) {
    const { value } = await reader.read();
    if (!value) return new Blob(parts);
    onBytes?.();
    parts.push(value);
    size += value.length;
  }
  reader.cancel().catch(() => {});
  return undefined;
}

/** @throws Refusal */
export function fetchFile(address: string, limit: number, language: Language): Promise<File> {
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
    const content = response.body ? await readUpTo(response.body, limit, onBytes) : "";
    if (content !== undefined) return new File([content], file);
    throw new Refusal(() => sweepWords(language).endless(file, language.format.count(limit)));
  };
  return withDeadline(download).catch((problem: Error) => {
    fetching.abort();
    if (problem instanceof Refusal) throw problem;
    // Browsers do not tell a missing header from a dead connection.
    const advice = (): string => (isForeign ? ` ${sweepWords(language).needsCors}` : "");
    throw new Refusal(() => sweepWords(language).notReached(file, problem.message) + advice());
  });
}

export function fileNameIn(address: string): string {
  const last = address.split(/[?#]/)[0].split("/").at(-1) || address;
  try {
    return decodeURIComponent(last).slice(0, MAX_NAME_LENGTH);
  } catch {
    return last.slice(0, MAX_NAME_LENGTH);
  }
}
