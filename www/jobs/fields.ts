// What a setting accepts.
export type Expected =
  { kind: "choice"; choices: readonly string[] } | { kind: "whole" | "real"; least: number; most: number };

export interface Field {
  expected: Expected;
  /** The default. A side has none, and follows the size. */
  usual?: string | number | boolean;
  /** What a caption calls a number. */
  symbol?: string;
  /** It shapes only inputs that are made from the seed. */
  isSeeded?: boolean;
}

/** A value that was not understood, and so not used. */
export interface Mistake {
  name: string;
  text: string;
  expected: Expected;
}

export const choice = (...choices: string[]): Expected => ({ kind: "choice", choices });
export const whole = (least: number, most: number): Expected => ({ kind: "whole", least, most });
export const FLAG: Expected = choice("true", "false");
