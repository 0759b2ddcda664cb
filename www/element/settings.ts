// The settings of a run as text: the element's attributes and a permalink's parameters share these names and rules.
import type { CompareOptions, Job, Sides, Workload } from "../compare/types.ts";

export interface Settings extends Workload, Partial<Sides> {
  job: Job;
  size: number;
  seed: number;
}

export type Expected =
  { kind: "choice"; choices: readonly string[] } | { kind: "whole" | "real"; least: number; most: number };

/** A value that was not understood, and so not used. */
export interface Mistake {
  name: string;
  text: string;
  expected: Expected;
}

/** The size selector offers each power of two from `least` to `most`. */
export const SIZES = {
  sort: { least: 2 ** 8, usual: 2 ** 15, most: 2 ** 24 },
  matmul: { least: 16, usual: 1024, most: 4096 },
} satisfies Record<Job, object>;

const choice = (...choices: string[]): Expected => ({ kind: "choice", choices });
const whole = (least: number, most: number): Expected => ({ kind: "whole", least, most });
const FLAG = choice("true", "false");
const SIDE = whole(1, 65_536);
const FACTOR: Expected = { kind: "real", least: -1e6, most: 1e6 };

/** In order: `job` comes first, because the size's range depends on it. */
export const FIELDS: Record<keyof Settings, { name: string; expected: Expected; only?: Job }> = {
  job: { name: "job", expected: choice("sort", "matmul") },
  size: { name: "size", expected: whole(1, SIZES.sort.most) },
  seed: { name: "seed", expected: whole(0, 2 ** 32 - 1) },
  keys: { name: "keys", expected: choice("f32", "u32", "i32"), only: "sort" },
  distribution: { name: "distribution", expected: choice("random", "sorted", "reversed", "few"), only: "sort" },
  m: { name: "m", expected: SIDE, only: "matmul" },
  n: { name: "n", expected: SIDE, only: "matmul" },
  k: { name: "k", expected: SIDE, only: "matmul" },
  alpha: { name: "alpha", expected: FACTOR, only: "matmul" },
  beta: { name: "beta", expected: FACTOR, only: "matmul" },
  transposeA: { name: "transpose-a", expected: FLAG, only: "matmul" },
  transposeB: { name: "transpose-b", expected: FLAG, only: "matmul" },
  padded: { name: "padded", expected: FLAG, only: "matmul" },
};
export const KEYS = Object.keys(FIELDS) as (keyof Settings)[];

export function defaults(job: Job): Settings {
  const product = { alpha: 1, beta: 0, transposeA: false, transposeB: false, padded: false };
  return { job, size: SIZES[job].usual, seed: 1, keys: "f32", distribution: "random", ...product };
}

export function readSettings(get: (name: string) => string | null): { settings: Settings; mistakes: Mistake[] } {
  let settings = defaults("sort");
  const mistakes: Mistake[] = [];
  for (const key of KEYS) {
    const { name } = FIELDS[key];
    const expected = key === "size" ? whole(1, SIZES[settings.job].most) : FIELDS[key].expected;
    const text = get(name);
    if (text === null) continue;
    const value = parse(text.trim().toLowerCase(), expected);
    if (value === undefined) mistakes.push({ name, text: text.length > 40 ? `${text.slice(0, 40)}…` : text, expected });
    else settings = key === "job" ? defaults(value as Job) : { ...settings, [key]: value };
  }
  return { settings, mistakes };
}

function parse(text: string, expected: Expected): string | number | boolean | undefined {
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
    !FIELDS[key].only || (FIELDS[key].only === settings.job && settings[key] !== usual[key]);
  return KEYS.filter(needed).map((key) => [FIELDS[key].name, String(settings[key])]);
}

/** How much a run takes at its peak, or nothing if that is too little to mention. */
export function heavyBytes({ job, size, m = size, n = size, k = size }: CompareOptions): number | undefined {
  const [elements, shared] = job === "sort" ? [size, size] : [m * k + k * n + m * n, k * n];
  if (elements < 2 ** 22 && (job === "sort" || m * n * k < 2 ** 32)) return undefined;
  // As `Workload::peak_bytes` has it, which cannot be asked before the wasm is fetched.
  const copies = job === "sort" ? 20 : 10;
  return 4 * elements * copies + Math.min(4 * shared * (navigator.hardwareConcurrency || 1), 2 ** 30);
}
