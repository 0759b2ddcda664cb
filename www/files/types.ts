// What crates/files gives. Lines and columns count from 1, and `index` from 0.
import type { Table } from "../jobs/types.ts";

export interface ReadOptions {
  matrix: boolean;
  column?: number | "all";
  choices: Choices;
}

/** Answers to what a text may leave open. */
export interface Choices {
  separator?: "nothing" | "space" | "comma" | "commaAndSpace" | "semicolon" | "tab" | "bar";
  mark?: "point" | "comma";
  /** A top row that holds numbers is a heading. */
  header?: boolean;
  /** A column that may label the rows does. */
  index?: boolean;
}

/** One way to read a text. A preview's `data` is the table's top left corner, in rows of `stride`. */
export interface Alternative {
  choices: Choices;
  outcome: ({ kind: "preview"; stride: number } & Table) | Remark;
}

export interface Column {
  index: number;
  name: string;
}

/** The fields of each note and refusal, by its kind. */
export interface Remarks {
  rounded: { count: number; example: string; bits: number };
  heading: { line: number };
  total: { line: number };
  emptyCells: { count: number };
  linesLeftOut: { count: number; line: number; text: string };
  textColumn: { column: number; text: string };
  indexColumn: { column: number };
  respelled: { line: number; text: string; number: string };

  noNumbers: object;
  notText: object;
  pickColumn: { columns: Column[] };
  notANumber: { line: number; column: number; text: string };
  emptyCell: { line: number; column: number };
  ragged: { line: number; found: number; expected: number };
  ambiguous: { readings: Alternative[] };
  mixedSigns: { line: number; text: string; other: string };
  truncated: { line: number };
  openQuote: { line: number };
  brackets: { line: number };
  tightComma: { line: number; text: string };
  tooMany: { count: number; limit: number };
  npyDamaged: object;
  npyType: { text: string };
  dimensions: { count: number };
}

export type Remark<Kind extends keyof Remarks = keyof Remarks> = { [K in Kind]: { kind: K } & Remarks[K] }[Kind];

export type Reading = ({ kind: "table"; notes: Remark[]; others: Alternative[] } & Table) | Remark;
