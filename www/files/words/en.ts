import type { Remarks } from "../types.ts";

export const en = {
  help: (limit: string) =>
    `Paste numbers, or drop a text or NumPy .npy file of up to ${limit}. Nothing leaves this browser.`,
  chooseFile: "Choose a file…",
  pasted: "Pasted text",
  mark: "Decimal mark",
  marks: { auto: "Detect", point: "Point: 1.5", comma: "Comma: 1,5" },
  column: "Column",
  allColumns: "All, as one list",
  read: "Read as",
  race: "Run on this data",
  result: "Result",
  download: (extension: string) => `Download ${extension}`,
  mismatch: (a: string, cols: number, b: string, rows: number) =>
    `${a} has ${cols} columns and ${b} has ${rows} rows. These must be equal.`,
  example: "Example",
  usingFile: (name: string) => `${name} is used, and not the text in the box.`,
  useText: "Use the text instead",
  fileNotUsed: (name: string) => `${name} was not used, and nothing else has changed.`,
  wideKeys: "32 bits would change these keys, so they are sorted as 64-bit numbers.",
  otherReadings: (count: number) =>
    `This text can also be read in ${count === 1 ? "another way" : `${count} other ways`}`,
  useReading: "Read it this way",
  separators: {
    nothing: "One number a line",
    space: "Spaces separate",
    comma: "Commas separate",
    commaAndSpace: "A comma and a space separate",
    semicolon: "Semicolons separate",
    tab: "Tabs separate",
    bar: "Bars separate",
  },
  withMark: { point: "Decimal point", comma: "Decimal comma" },
  header: (isHeader: boolean): string => (isHeader ? "The top row is a heading" : "The top row is data"),
  index: (isIndex: boolean): string => (isIndex ? "One column labels the rows" : "No column of labels"),
  scope: {
    sort: () => "The size and the key type come from your data. The distribution does not apply.",
    matmul: (formula: string) =>
      `Computes ${formula}, with alpha and the transposes from Options. The sides come from your data. Beta and padded rows do not apply.`,
  },
  noResult: "No contender gave a checked result for this data.",
  remarks: {
    rounded: ({ count, example, bits }) =>
      `Precision is lost: ${count} of the numbers, such as ${example}, were rounded to ${bits}-bit floats.`,
    heading: ({ line }) => `The numbers start on line ${line}. What is above was taken as a heading.`,
    total: ({ line }) => `Line ${line} is labelled as a total, and was left out.`,
    emptyCells: ({ count }) => `Empty cells were left out: ${count}.`,
    linesLeftOut: ({ count, line, text }) =>
      `Line ${line}, "${text}", was left out as a heading or a remark${count > 1 ? `, with ${count - 1} more that hold digits` : ""}.`,
    textColumn: ({ column, text }) => `Column ${column} holds text such as "${text}", and was left out.`,
    indexColumn: ({ column }) => `Column ${column} was taken as the rows' labels, and left out.`,
    respelled: ({ line, text, number }) =>
      `Line ${line}: "${text}" was read as ${number}, and any others like it in the same way.`,
    noNumbers: () => "There are no numbers here.",
    notText: () => "This is neither text nor an .npy file. Save a spreadsheet as CSV first.",
    pickColumn: ({ columns }) => `There are ${columns.length} columns of numbers. Pick one, or all as one list.`,
    notANumber: ({ line, column, text }) =>
      `Line ${line}, column ${column}: "${text}" cannot be read as a number like the others.`,
    emptyCell: ({ line, column }) => `Line ${line}, column ${column} is empty. A matrix needs every element.`,
    ragged: ({ line, found, expected }) =>
      `Line ${line} has ${found} ${found === 1 ? "cell" : "cells"}, where the other lines have ${expected}.`,
    ambiguous: () => "This text can be read in more than one way. Choose the one that you mean.",
    mixedSigns: ({ line, text, other }) =>
      `Line ${line}: "${text}" is not in the same unit as "${other}". Give them one unit.`,
    truncated: ({ line }) => `Line ${line}: the printout leaves numbers out here. Save the whole array as CSV or .npy.`,
    openQuote: ({ line }) => `Line ${line}: a quotation mark is not closed, and would hide the lines below.`,
    brackets: ({ line }) => `Line ${line}: the brackets do not pair up, or do not nest as a list or a matrix does.`,
    tightComma: ({ line, text }) =>
      `Line ${line}: "${text}" may be one number or several, since commas also separate here. Write numbers with no thousands separators, and with a decimal point.`,
    tooMany: ({ count, limit }) => `There are ${count} numbers, past the limit of ${limit}.`,
    npyDamaged: () => "This .npy file is cut short or damaged.",
    npyType: ({ text }) => `This array's type is ${text}. Save it as floats, integers or booleans.`,
    dimensions: ({ count }) => `This array has ${count} dimensions longer than 1, and the limit is 2.`,
  } as { [Kind in keyof Remarks]: (remark: Remarks[Kind]) => string },
};
