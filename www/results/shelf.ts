// The sweeps that a page holds, of any job, oldest first.

import { MAX_NAME_LENGTH, MAX_SWEEPS } from "./limits.ts";
import type { NamedSweep } from "./saved.ts";
import { wholeness } from "./sweep-notes.ts";
import type { AnySweep } from "./types.ts";

export interface Entry {
  sweep: AnySweep;
  /** Measured here, opened by the reader, or named by the element's `results`. */
  origin: "own" | "opened" | "published";
  /** What someone called it. */
  name?: string;
  /** What it is called otherwise, unless it was measured here. */
  stem?: string;
  isRunning?: boolean;
}

export const named = ({ sweep, name, stem }: Entry): NamedSweep => ({ name: name ?? stem, ...sweep });

const setting = ({ job, source, reports }: AnySweep): string =>
  JSON.stringify([job, source, reports[0]?.seed, reports[0]?.workload]);
const figures = ({ job, device, reports }: AnySweep): string =>
  [job, device.adapter, ...reports.flatMap(({ results }) => results.map((result) => result.medianMs))].join();

/** An earlier try at the same sweep, which the reader has not kept by naming it. */
const isEarlierTry = (entry: Entry, sweep: AnySweep): boolean =>
  entry.origin === "own" && !entry.isRunning && !entry.name && setting(entry.sweep) === setting(sweep);

export class Shelf {
  entries: Entry[] = [];

  /** What must go before this sweep can start: at best what it would replace, or what a file still holds. */
  inTheWayOf(sweep: AnySweep): Entry | undefined {
    const { entries } = this;
    if (entries.length < MAX_SWEEPS || entries.some((entry) => entry.isRunning)) return undefined;
    const spare = entries.find((entry) => isEarlierTry(entry, sweep));
    return spare ?? entries.find(({ origin }) => origin !== "own") ?? entries.find(({ name }) => !name) ?? entries[0];
  }

  /** Once it has `ended`, a sweep replaces the earlier tries, apart from any that is more whole. */
  putOwn(sweep: AnySweep, ended: boolean): Entry {
    const entry = this.entries.find((each) => each.isRunning) ?? { sweep, origin: "own" };
    if (ended) this.remove((each) => isEarlierTry(each, sweep) && wholeness(each.sweep) <= wholeness(sweep));
    if (!entry.isRunning) this.entries.push(entry);
    return Object.assign(entry, { sweep, isRunning: !ended });
  }

  /** Entries for those of a file's sweeps that are not here yet. */
  newIn(sweeps: NamedSweep[], file: string, origin: Entry["origin"]): Entry[] {
    const stem = file.replace(/(?<=.)\.json$/i, "").slice(0, MAX_NAME_LENGTH);
    const isHere = ({ sweep, name }: Entry): boolean =>
      this.entries.some((each) => figures(each.sweep) === figures(sweep) && (!name || name === named(each).name));
    return sweeps
      .map(({ name, ...sweep }) => ({ sweep, origin, name: name?.trim() || undefined, stem }))
      .filter((entry) => !isHere(entry));
  }

  remove(goes: (entry: Entry) => boolean): void {
    this.entries = this.entries.filter((entry) => !goes(entry));
  }
}
