// Reads what a user gave as a CustomJob.
import { CrossoverError } from "../../library/error.ts";
import type { CustomJob, JobTerms } from "./types.ts";

/** Of a size, and of all the inputs' elements. src/compare/workload.rs has the same. */
export const MAX_ELEMENTS = 2 ** 26;
const MAX_TEXT = 100;
const FIELDS = ["name", "run", "inputs", "sizes", "unit", "tolerance", "outliers"];

export interface Job extends Pick<CustomJob, "run" | "inputs"> {
  terms: JobTerms;
  /** Where it gave none, a sweep has the usual ones. */
  sizes?: [number, number];
  /** What the compiler reads. */
  source: string;
}

export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (Array.isArray(value) && value.length <= 4 && value.every((each) => typeof each === "number")) {
    return `[${value.join(", ")}]`;
  }
  return Object(value) === value ? `of type ${Object.prototype.toString.call(value).slice(8, -1)}` : String(value);
}

export const invalid = (name: string, value: unknown, expected: string): CrossoverError =>
  new CrossoverError("invalid-argument", `${name} is ${show(value)}; expected ${expected}`);

const isText = (value: unknown): value is string =>
  typeof value === "string" && value.trim() !== "" && value.length <= MAX_TEXT;

const isSize = (value: unknown): boolean =>
  Number.isInteger(value) && Number(value) >= 1 && Number(value) <= MAX_ELEMENTS;

/** `owner` names it in a message. */
export function readJob(given: unknown, owner = "job"): Job {
  if (typeof given !== "object" || given === null) throw invalid(owner, given, "an object with name, run and inputs");
  const { name, run, inputs, sizes, unit, tolerance = 1e-4, outliers = 0 } = given as CustomJob;
  const refuse = (field: string, value: unknown, expected: string) => invalid(`${owner}'s ${field}`, value, expected);
  const stray = Object.keys(given).find((key) => !FIELDS.includes(key));
  if (stray !== undefined) {
    throw new CrossoverError(
      "invalid-argument",
      `${owner} has the field ${show(stray)}; expected ${FIELDS.join(", ")}`,
    );
  }
  const text = `a text of 1 to ${MAX_TEXT} characters`;
  if (!isText(name)) throw refuse("name", name, text);
  if (unit !== undefined && !isText(unit)) throw refuse("unit", unit, text);
  if (typeof run !== "function") throw refuse("run", run, "a function");
  if (typeof inputs !== "function") throw refuse("inputs", inputs, "a function");
  const isRange = Array.isArray(sizes) && sizes.length === 2 && [...sizes].every(isSize) && sizes[0] <= sizes[1];
  if (sizes !== undefined && !isRange) {
    throw refuse("sizes", sizes, `the least and the greatest size, as whole numbers from 1 to ${MAX_ELEMENTS}`);
  }
  for (const [field, share] of Object.entries({ tolerance, outliers })) {
    const isShare = typeof share === "number" && share >= 0 && share < 1;
    if (!isShare) throw refuse(field, share, "a number from 0 up to, but not including, 1");
  }
  return {
    terms: { name, ...(unit !== undefined && { unit }), tolerance, outliers },
    run,
    inputs: inputs.bind(given),
    sizes: sizes && [sizes[0], sizes[1]],
    source: Function.prototype.toString.call(run),
  };
}
