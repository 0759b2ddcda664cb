import type { Remarks } from "../types.ts";

export const en = {
  help: (limit: string) =>
    `Paste numbers, or drop a text or NumPy .npy file of up to ${limit}. Nothing leaves this browser.`,
  chooseFile: "Choose a file…",
  pasted: "Pasted text",
  mark: "Decimal mark",
  marks: { auto: "Detect", point: "Point: 1.5", comma: "Comma: 1,5" },
  column: "Column",
  read: "Read as",
  race: "Run on this data",
  result: "Result",
  download: (extension: string) => `Download ${extension}`,
  mismatch: (cols: number, rows: number) => `A has ${cols} columns and B has ${rows} rows. These must be equal.`,
  noResult: "No contender gave a checked result for this data.",
  remarks: {
    rounded: ({ count, example }) =>
      `Precision is lost: ${count} of the numbers, such as ${example}, were rounded to 32-bit floats.`,
    heading: ({ line }) => `The numbers start on line ${line}. What is above was taken as a heading.`,
    total: ({ line }) => `Line ${line} is labelled as a total, and was left out.`,
    emptyCells: ({ count }) => `Empty cells were left out: ${count}.`,
    textColumn: ({ column }) => `Column ${column} holds text, and was left out.`,
    commasSeparate: ({ line, text }) =>
      `Line ${line}: "${text}" was read as two columns. If it is one number, set the decimal mark to a comma.`,
    noNumbers: () => "There are no numbers here.",
    notText: () => "This is neither text nor an .npy file. Save a spreadsheet as CSV first.",
    pickColumn: ({ columns }) => `There are ${columns.length} columns of numbers. Pick one.`,
    notANumber: ({ line, column, text }) =>
      `Line ${line}, column ${column}: "${text}" cannot be read as a number like the others.`,
    emptyCell: ({ line, column }) => `Line ${line}, column ${column} is empty. A matrix needs every element.`,
    ragged: ({ line, found, expected }) => `Line ${line} has ${found} cells, where the other lines have ${expected}.`,
    ambiguousMark: ({ line, text }) =>
      `Line ${line}: "${text}" means one thing with a decimal point and another with a decimal comma. Choose the decimal mark.`,
    tooMany: ({ count, limit }) => `There are ${count} numbers, past the limit of ${limit}.`,
    npyDamaged: () => "This .npy file is cut short or damaged.",
    npyType: ({ text }) => `This array's type is ${text}. Save it as float32, float64 or integers.`,
    npyDimensions: ({ count }) => `This array has ${count} dimensions, and the limit is 2.`,
  } as { [Kind in keyof Remarks]: (remark: Remarks[Kind]) => string },
};
