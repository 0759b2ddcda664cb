// Sends what a script shows. Of a long output only the start and the end are sent, so that it cannot swamp the page.
import type { Profile } from "../../library/graph.ts";
import type { Entry, Tell } from "../protocol.ts";
import { showValue } from "./values.ts";

/** A short line weighs 1. */
const HEAD_WEIGHT = 1000;
const TAIL_WEIGHT = 100;
const TAIL_EVERY_MS = 250;
const MOST_PROFILES = 500;

function weigh(entry: Entry): number {
  if (entry.kind === "profiles") return 1 + 2 * entry.profiles.length;
  return Math.ceil(JSON.stringify(entry).length / 250);
}

export class Log {
  readonly #tell: Tell;
  readonly #tail: { entry: Entry; weight: number }[] = [];
  #headWeight = 0;
  #tailWeight = 0;
  #omitted = 0;
  #sentAt = 0;
  #timer: number | undefined;

  constructor(tell: Tell) {
    this.#tell = tell;
  }

  get isLong(): boolean {
    return this.#headWeight >= HEAD_WEIGHT;
  }

  /** With a `body`, the text is the title of a listing. */
  readonly log = (text: unknown, body?: unknown, ...more: unknown[]): void =>
    this.add(
      body === undefined || more.length > 0
        ? { kind: "text", text: (more.length > 0 ? [text, body, ...more] : [text]).map(showValue).join(" ") }
        : { kind: "listing", title: showValue(text), body: showValue(body) },
    );

  readonly showProfiles = (profiles: Profile[]): void => {
    const isProfile = (profile?: Profile) =>
      [profile?.totalMs, profile?.bytesIn, profile?.bytesOut].every(Number.isFinite) &&
      [profile?.compileMs, profile?.copyInMs, profile?.kernelMs, profile?.copyOutMs].every((ms) =>
        Number.isFinite(ms ?? 0),
      );
    if (!Array.isArray(profiles) || !profiles.every(isProfile)) {
      throw new TypeError(`showProfiles got ${showValue(profiles)}; expected a list of what plan.execute() gives`);
    }
    if (profiles.length > MOST_PROFILES) {
      throw new RangeError(`showProfiles got ${profiles.length} profiles; the limit is ${MOST_PROFILES}`);
    }
    this.add({ kind: "profiles", profiles: structuredClone(profiles) });
  };

  add(entry: Entry): void {
    const weight = weigh(entry);
    if (!this.isLong) {
      this.#headWeight += weight;
      this.#tell({ kind: "entry", entry });
      return;
    }
    this.#tail.push({ entry, weight });
    this.#tailWeight += weight;
    while (this.#tailWeight > TAIL_WEIGHT && this.#tail.length > 1) {
      this.#tailWeight -= this.#tail.shift()?.weight ?? 0;
      this.#omitted++;
    }
    this.#timer ??= setTimeout(() => this.flush(), TAIL_EVERY_MS);
    // A loop that never yields lets no timer fire.
    if (performance.now() - this.#sentAt > TAIL_EVERY_MS) this.flush();
  }

  flush(): void {
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#sentAt = performance.now();
    this.#tell({ kind: "tail", omitted: this.#omitted, entries: this.#tail.map(({ entry }) => entry) });
  }
}
