// The settings of a run as text: the element's attributes and a permalink's parameters share these names and rules.
import { LOOP_ATTRIBUTES } from "../jobs/custom.ts";
import { choice, type Expected, type Field, FLAG, type Mistake, whole } from "../jobs/fields.ts";
import { type AnyJob, hasSource, JOB_NAMES, OFFERED, SOURCE_JOB, type Subject } from "../jobs/index.ts";
import type { Setting, Shape, Sides, Sizes, Workload } from "../jobs/types.ts";
import type { AnyReport } from "../results/types.ts";

/** What is known of a loop once it has loaded. */
export interface LoopFacts extends Omit<Subject, "job"> {
  /** Its module's text, with the reader's edits. */
  source?: string;
  /** The example that it is, while that is unedited. */
  example?: string;
  sizes?: Sizes;
}

export interface Settings extends Workload, Partial<Sides>, LoopFacts {
  job: AnyJob;
  size: number;
  seed: number;
}

/** The settings that an attribute gives. */
export type Key = Exclude<keyof Settings, keyof LoopFacts>;

type Value = string | number | boolean | undefined;

const COMMON: Record<Exclude<Key, Setting>, Field> = {
  job: { expected: choice(...JOB_NAMES) },
  size: { expected: whole(1, OFFERED[JOB_NAMES[0]].sizes.most) },
  seed: { expected: whole(0, 2 ** 32 - 1) },
};
/** In order: `job` comes first, because the size's range depends on it. */
export const FIELDS: Record<Key, Field> = Object.assign({}, COMMON, ...JOB_NAMES.map((job) => OFFERED[job].fields));
export const KEYS = Object.keys(FIELDS) as Key[];

export const nameOf = (key: Key): string => key.replace(/[A-Z]/g, "-$&").toLowerCase();
export const applies = (key: Key, job: AnyJob): boolean => key in COMMON || key in OFFERED[job].fields;

export function defaults(job: AnyJob): Settings {
  const workload = KEYS.map((key) => [key, FIELDS[key].usual]).filter(([, usual]) => usual !== undefined);
  return { job, size: OFFERED[job].sizes.usual, seed: 1, ...Object.fromEntries(workload) };
}

export const sizesOf = ({ job, sizes }: Settings): Sizes => sizes ?? OFFERED[job].sizes;

export function readSettings(
  get: (name: string) => string | null,
  loop?: LoopFacts,
): { settings: Settings; mistakes: Mistake[] } {
  const start = (job: AnyJob): Settings => ({
    ...defaults(job),
    ...(hasSource(job) && loop?.sizes && { ...loop, size: loop.sizes.usual }),
  });
  let settings = start(LOOP_ATTRIBUTES.some((name) => get(name) !== null) ? SOURCE_JOB : JOB_NAMES[0]);
  const mistakes: Mistake[] = [];
  for (const key of KEYS) {
    const name = nameOf(key);
    const expected = key === "size" ? whole(1, sizesOf(settings).most) : FIELDS[key].expected;
    // A mistake in another job's setting has no field in which to mend it.
    const value = readAttribute(name, get(name), expected, applies(key, settings.job) ? mistakes : []);
    if (value !== undefined) settings = key === "job" ? start(value as AnyJob) : { ...settings, [key]: value };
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
  const needed = (key: Key): boolean => key in COMMON || (applies(key, settings.job) && settings[key] !== usual[key]);
  return KEYS.filter(needed).map((key) => [nameOf(key), String(settings[key])]);
}

const BEAR_ON_OWN_DATA: (keyof Workload)[] = ["alpha", "transposeA", "transposeB"];

/** Whether the settings that bear on a report, apart from the size, are the ones that it has. */
export function wasMeasuredWith({ job, seed, workload, ownData, source }: AnyReport, settings: Settings): boolean {
  // A report has its factors as f32.
  const stored = (value: Value): Value => (typeof value === "number" ? Math.fround(value) : value);
  const agrees = (key: keyof Workload): boolean =>
    !applies(key, job) || stored(workload[key]) === stored(settings[key]);
  const keys = ownData ? BEAR_ON_OWN_DATA : (Object.keys(workload) as (keyof Workload)[]);
  const isSameJob = job === settings.job && source === settings.source;
  return isSameJob && (ownData || seed === settings.seed) && keys.every(agrees);
}

export function hasSize(
  { sides, ownData, ...report }: AnyReport,
  { size, m = size, n = size, k = size }: Settings,
): boolean {
  return ownData || (sides ? sides.m === m && sides.n === n && sides.k === k : report.size === size);
}

/** How much a run takes at its peak, or nothing if that is too little to mention. */
export function heavyBytes(job: AnyJob, shape: Shape): number | undefined {
  const { elements, copies, shared, isSlow } = OFFERED[job].cost(shape);
  if (elements < 2 ** 22 && !isSlow) return undefined;
  return 4 * elements * copies + Math.min(4 * shared * (navigator.hardwareConcurrency || 1), 2 ** 30);
}
