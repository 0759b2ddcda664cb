// The settings of a run as text: the element's attributes and a permalink's parameters share these names and rules.
import type { Report } from "../compare/types.ts";
import { choice, type Expected, type Field, FLAG, type Mistake, whole } from "../jobs/fields.ts";
import { JOB_NAMES, JOBS, type Job } from "../jobs/index.ts";
import type { Setting, Shape, Sides, Workload } from "../jobs/types.ts";

export interface Settings extends Workload, Partial<Sides> {
  job: Job;
  size: number;
  seed: number;
}

type Value = string | number | boolean | undefined;

const COMMON: Record<Exclude<keyof Settings, Setting>, Field> = {
  job: { expected: choice(...JOB_NAMES) },
  size: { expected: whole(1, JOBS[JOB_NAMES[0]].sizes.most) },
  seed: { expected: whole(0, 2 ** 32 - 1) },
};
/** In order: `job` comes first, because the size's range depends on it. */
export const FIELDS: Record<keyof Settings, Field> = Object.assign(
  {},
  COMMON,
  ...JOB_NAMES.map((job) => JOBS[job].fields),
);
export const KEYS = Object.keys(FIELDS) as (keyof Settings)[];

export const nameOf = (key: keyof Settings): string => key.replace(/[A-Z]/g, "-$&").toLowerCase();
export const applies = (key: keyof Settings, job: Job): boolean => key in COMMON || key in JOBS[job].fields;

export function defaults(job: Job): Settings {
  const workload = KEYS.map((key) => [key, FIELDS[key].usual]).filter(([, usual]) => usual !== undefined);
  return { job, size: JOBS[job].sizes.usual, seed: 1, ...Object.fromEntries(workload) };
}

export function readSettings(get: (name: string) => string | null): { settings: Settings; mistakes: Mistake[] } {
  let settings = defaults(JOB_NAMES[0]);
  const mistakes: Mistake[] = [];
  for (const key of KEYS) {
    const name = nameOf(key);
    const expected = key === "size" ? whole(1, JOBS[settings.job].sizes.most) : FIELDS[key].expected;
    // A mistake in another job's setting has no field in which to mend it.
    const value = readAttribute(name, get(name), expected, applies(key, settings.job) ? mistakes : []);
    if (value !== undefined) settings = key === "job" ? defaults(value as Job) : { ...settings, [key]: value };
  }
  return { settings, mistakes };
}

/** Gives nothing for an attribute that is absent, or for one that it adds to `mistakes`. */
export function readAttribute(name: string, text: string | null, expected: Expected, mistakes: Mistake[]): Value {
  if (text === null) return undefined;
  const value = parse(text.trim().toLowerCase(), expected);
  if (value === undefined) mistakes.push({ name, text: text.length > 40 ? `${text.slice(0, 40)}…` : text, expected });
  return value;
}

function parse(text: string, expected: Expected): Value {
  // As in HTML, an attribute that is merely present is true.
  if (expected === FLAG) return ["", "true", "false"].includes(text) ? text !== "false" : undefined;
  if (expected.kind === "choice") return expected.choices.find((known) => known === text);
  const number = text === "" ? Number.NaN : Number(text) + 0;
  const fits = number >= expected.least && number <= expected.most;
  return fits && (expected.kind === "real" || Number.isInteger(number)) ? number : undefined;
}

/** The names and values that restore `settings`. Job, size and seed are always there, in case the defaults change. */
export function writeSettings(settings: Settings): [name: string, text: string][] {
  const usual = defaults(settings.job);
  const needed = (key: keyof Settings): boolean =>
    key in COMMON || (applies(key, settings.job) && settings[key] !== usual[key]);
  return KEYS.filter(needed).map((key) => [nameOf(key), String(settings[key])]);
}

const BEAR_ON_OWN_DATA: (keyof Workload)[] = ["alpha", "transposeA", "transposeB"];

/** Whether the settings that bear on a report, apart from the size, are the ones that it has. */
export function wasMeasuredWith({ job, seed, workload, ownData }: Report, settings: Settings): boolean {
  // A report has its factors as f32.
  const stored = (value: Value): Value => (typeof value === "number" ? Math.fround(value) : value);
  const agrees = (key: keyof Workload): boolean =>
    !applies(key, job) || stored(workload[key]) === stored(settings[key]);
  const keys = ownData ? BEAR_ON_OWN_DATA : (Object.keys(workload) as (keyof Workload)[]);
  return job === settings.job && (ownData || seed === settings.seed) && keys.every(agrees);
}

export function hasSize(
  { sides, ownData, ...report }: Report,
  { size, m = size, n = size, k = size }: Settings,
): boolean {
  return ownData || (sides ? sides.m === m && sides.n === n && sides.k === k : report.size === size);
}

/** How much a run takes at its peak, or nothing if that is too little to mention. */
export function heavyBytes(job: Job, shape: Shape): number | undefined {
  const { elements, copies, shared, isSlow } = JOBS[job].cost(shape);
  if (elements < 2 ** 22 && !isSlow) return undefined;
  return 4 * elements * copies + Math.min(4 * shared * (navigator.hardwareConcurrency || 1), 2 ** 30);
}
