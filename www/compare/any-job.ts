// Tells a custom job from a named one, and fetches its race on first use.
import { copyArgument } from "../library/copy.ts";
import { loadModule } from "../library/load-module.ts";
import type { CustomCompareOptions, CustomReport, CustomSweep, CustomSweepOptions } from "./custom/types.ts";
import { compareOn, sweepIn } from "./index.ts";
import type { Surroundings } from "./surroundings.ts";
import type { CompareOptions, Report, Sweep, SweepOptions } from "./types.ts";

const loadRace = () => loadModule("the race of a custom job", import("./custom/race.ts"));

function isCustom<C extends { job: object }>(options: C | { job: string }): options is C {
  return Object(options?.job) === options?.job;
}

export async function compareAny(
  options: CompareOptions | CustomCompareOptions,
  surroundings: Surroundings,
): Promise<Report | CustomReport> {
  if (!isCustom(options)) return (await compareOn(options, undefined, surroundings)).report;
  const read = copyArgument(options);
  return (await loadRace()).compareCustom(read, surroundings);
}

export async function sweepAny(
  options: SweepOptions | CustomSweepOptions,
  surroundings: Surroundings,
): Promise<Sweep | CustomSweep> {
  if (!isCustom(options)) return sweepIn(options, surroundings);
  const read = copyArgument(options);
  return (await loadRace()).sweepCustom(read, surroundings);
}
