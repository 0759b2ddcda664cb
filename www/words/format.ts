// Numbers and structured messages as text.
import { isCancellation } from "../compare/cancellation.ts";
import type { Result } from "../compare/types.ts";
import type { Mistake } from "../jobs/fields.ts";
import type { AnyJob, Job, Subject } from "../jobs/index.ts";
import type { Sides } from "../jobs/types.ts";
import { CrossoverError } from "../library/error.ts";
import type { Words } from "./en.ts";

type Units = [factor: number, name: string][];
const TIME_UNITS: Units = [
  [1000, "s"],
  [1, "ms"],
  [1e-3, "µs"],
  [1e-6, "ns"],
];
const PREFIXES: Units = [
  [1e12, "T"],
  [1e9, "G"],
  [1e6, "M"],
  [1e3, "k"],
  [1, ""],
];

/** The largest unit in which `value`, once rounded, is at least 1. */
const unitFor = (value: number, units: Units, digits: number): Units[number] =>
  units.find(([factor]) => Number(value.toPrecision(digits)) >= factor) ?? units[units.length - 1];

/** A failure that has words of its own, in whichever language is current. */
export class Refusal extends Error {
  readonly say: () => string;

  constructor(say: () => string) {
    super(say());
    this.say = say;
  }
}

export class Format {
  readonly #code: string;
  readonly #words: Words;

  constructor(code: string, words: Words) {
    this.#code = code;
    this.#words = words;
  }

  #digits(value: number, digits: number): string {
    return value.toLocaleString(this.#code, { maximumSignificantDigits: digits });
  }

  count(value: number): string {
    return value.toLocaleString(this.#code);
  }

  compact(value: number): string {
    return value.toLocaleString(this.#code, { notation: "compact" });
  }

  percent(share: number): string {
    return `${Math.round(100 * share) || 0}%`;
  }

  /** A share that may be tiny, such as 1.2e-7. */
  share(value: number): string {
    return value > 0 && value < 1e-3 ? value.toExponential(1).replace(".0", "") : this.#digits(value, 2);
  }

  /** With two digits, however small it is. */
  finePercent(share: number): string {
    return `${this.#digits(100 * share, 2)}%`;
  }

  ratio(value: number): string {
    const text = value > 0 && value < 0.01 ? `1/${this.#digits(1 / value, 2)}` : this.#digits(value, value < 1 ? 2 : 3);
    return text + this.#words.times;
  }

  time(ms: number, digits = 3): string {
    const [factor, unit] = unitFor(ms, TIME_UNITS, digits);
    return `${this.#digits(ms / factor, digits)} ${unit}`;
  }

  /** In the unit of the median, beside which it stands. */
  timeRange({ minMs, medianMs, maxMs }: Result): string {
    const [factor, unit] = unitFor(medianMs, TIME_UNITS, 3);
    return `${this.#digits(minMs / factor, 3)}–${this.#digits(maxMs / factor, 3)} ${unit}`;
  }

  rate(job: Job, perSecond: number): string {
    const [factor, prefix] = unitFor(perSecond, PREFIXES, 3);
    return `${this.#digits(perSecond / factor, 3)} ${prefix}${this.#words.jobs[job].rateUnit}`;
  }

  bytes(count: number): string {
    const [factor, prefix] = unitFor(count, PREFIXES, 2);
    return `${this.#digits(count / factor, 2)} ${prefix}B`;
  }

  /** The fewest digits that name the same f32. */
  f32(value: number): string {
    if (Object.is(value, -0)) return "-0";
    for (let digits = 1; digits < 9; digits++) {
      const short = Number(value.toPrecision(digits));
      if (Math.fround(short) === Math.fround(value)) return String(short);
    }
    return String(Number(value.toPrecision(9)));
  }

  size({ job, unit }: Subject, size: number): string {
    return unit ? `${this.count(size)} ${unit}` : this.#words.jobs[job].size(size, this.count(size));
  }

  sides({ m, n, k }: Sides): string {
    return m === n && n === k ? `${m} × ${m}` : `m ${m}, n ${n}, k ${k}`;
  }

  contender(id: string, job: AnyJob): string {
    return id === "javascript" ? this.#words.jobs[job].plainJavaScript : (this.#words.contenders[id] ?? id);
  }

  mistake({ name, text, expected }: Mistake): string {
    const words = this.#words;
    const wanted =
      expected.kind === "choice"
        ? words.expected.choice(expected.choices.join(", "))
        : words.expected[expected.kind](this.count(expected.least), this.count(expected.most));
    return words.mistake(name, text, wanted);
  }

  /** What went wrong in the reader's language, then the library's own words. */
  failure(problem: unknown): string {
    if (isCancellation(problem)) return this.#words.cancelled;
    if (problem instanceof Error && "say" in problem) return (problem as Refusal).say();
    const code = problem instanceof CrossoverError ? problem.code : "internal";
    return `${this.#words.failures[code]} (${problem instanceof Error ? problem.message : problem})`;
  }
}
