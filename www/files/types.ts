// What crates/files gives. Lines and columns count from 1, and `index` from 0.
import type { Table } from "../jobs/types.ts";

export interface ReadOptions {
  matrix: boolean;
  column?: number;
  /** Absent: the text must show which mark it uses. */
  decimalComma?: boolean;
}

export interface Column {
  index: number;
  name: string;
}

/** The fields of each note and refusal, by its kind. */
export interface Remarks {
  rounded: { count: number; example: string };
  heading: { line: number };
  total: { line: number };
  emptyCells: { count: number };
  textColumn: { column: number };
  commasSeparate: { line: number; text: string };

  noNumbers: object;
  notText: object;
  pickColumn: { columns: Column[] };
  notANumber: { line: number; column: number; text: string };
  emptyCell: { line: number; column: number };
  ragged: { line: number; found: number; expected: number };
  ambiguousMark: { line: number; text: string };
  tooMany: { count: number; limit: number };
  npyDamaged: object;
  npyType: { text: string };
  npyDimensions: { count: number };
}

export type Remark<Kind extends keyof Remarks = keyof Remarks> = { [K in Kind]: { kind: K } & Remarks[K] }[Kind];

export type Reading = ({ kind: "table"; notes: Remark[] } & Table) | Remark;
