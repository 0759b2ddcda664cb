// The reader's edits, each kept under the loop that it started from, so that no loop replaces another's.
// docs/formats.md describes them.
import { type StoreFailure, storeUnder } from "../store.ts";

const VERSION = 1;
const { load, store, watchStore } = storeUnder("gpu-crossover-loop:");

/** "newer": a later release has kept something there, which this one must leave. */
export type KeepFailure = StoreFailure | "newer";

function stored(key: string): { version?: unknown; text?: unknown } {
  try {
    return Object(JSON.parse(load(key) ?? "null"));
  } catch {
    return {};
  }
}

/** Shared by the elements of a page, which hear no storage events of each other's. */
const unkept = new Map<string, { text: string | undefined; failure: KeepFailure }>();
const changes = new EventTarget();
const announce = (): void => void changes.dispatchEvent(new Event("change"));
watchStore(announce);

export function draftOf(key: string): { text: string | undefined; failure?: KeepFailure } {
  const { version, text } = stored(key);
  return unkept.get(key) ?? { text: version === VERSION && typeof text === "string" ? text : undefined };
}

/** No text removes the draft. One that storage refuses lasts as long as the page. */
export function keepDraft(key: string, text: string | undefined): void {
  const isNewer = Number(stored(key).version) > VERSION;
  const failure = isNewer
    ? "newer"
    : store(key, text === undefined ? null : JSON.stringify({ version: VERSION, text }));
  if (failure) unkept.set(key, { text, failure });
  else unkept.delete(key);
  announce();
}

export const watchDrafts = (onChange: () => void): void => changes.addEventListener("change", onChange);
