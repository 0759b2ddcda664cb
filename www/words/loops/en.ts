export const en = {
  startFrom: "Start from",
  examples: {
    saxpy: {
      name: "Saxpy",
      lesson:
        "Each element costs one multiply and one add, which is less than moving it. The GPU can win on data that it already holds, but on a round trip the transfers eat the gain.",
    },
    matmul: {
      name: "Matrix product",
      lesson:
        "The work grows as n³ and the data only as n², so the transfers soon stop mattering. Each element of the result gets a thread, which adds up its own sum.",
    },
    nbody: {
      name: "N bodies",
      lesson:
        "Every body pulls on every other, so a few kilobytes make millions of square roots. Each body gets a thread, and a large GPU needs thousands of them to be busy.",
    },
    mandelbrot: {
      name: "Mandelbrot",
      lesson:
        "Nothing is uploaded, and each pixel loops for as long as it needs. Near the set's edge f32 and f64 part ways, so the job allows 1% of outliers.",
    },
    "black-scholes": {
      name: "Black-Scholes",
      lesson:
        "As in saxpy each element is visited once, but a logarithm, a root and three exponentials help to pay for its trip. The inner helper function is compiled with the loop.",
    },
    blur: {
      name: "Blur",
      lesson:
        "Each pixel is uploaded once and read 49 times. The result goes to a second array, since a blur in place would make each pixel wait for its neighbours.",
    },
    histogram: {
      name: "Histogram",
      lesson:
        "Many iterations add to the same bin, but their order does not matter, so this is a parallel reduction. Every sample is uploaded, and only the 256 bins come back.",
    },
    "running-sum": {
      name: "Running sum (refused)",
      lesson:
        "Each iteration needs the result of the one before, so this loop is refused. A different algorithm does it in parallel, and the library has that as device.scan.",
    },
    blank: {
      name: "A blank page",
      lesson:
        "Paste a function that loops over typed arrays. Run adds an export with inputs for it, which you can edit.",
    },
  },
  shared: "The shared loop",
  foreign:
    "This code came with a link or a file. It runs only when you press Run, in a worker that cannot reach this page, its storage or its cookies.",
  edited: (name: string) => `${name} (edited)`,
  reset: "Discard my edits",
  source: "The source",
  sourceOf: (name: string) => `The source of ${name}`,
  placeholder: "function scale(x, factor) { … }",
  beforeRun: "Edit it, or paste your own. Run marks the loops that are parallel, and shows the WGSL.",
  parallel: "parallel",
  ordered: "in order",
  refused: "stopped here",
  wgsl: (count: number) => (count === 1 ? "The WGSL" : `The WGSL, ${count} shaders`),
  shader: (number: number) => `Shader ${number}`,
  picture: (name: string) => `The result of ${name}`,
  noPicture: (reason: string) => `The picture could not be drawn: ${reason}`,

  wasReset: "Your edits were discarded. Undo in the editor brings them back.",
  addedExport: (name: string) => `An export was added for ${name}. Its inputs are a guess, so check them.`,
  writeExport: (name: string) => `Write a new export for ${name}`,
  tooLong: (size: string, limit: string) =>
    `That edit was not made: it gives ${size} bytes, and the limit is ${limit}.`,
  notKept: {
    full: "This browser's storage is full, so your edits last only until the page is closed.",
    blocked: "This browser keeps nothing for this page, so your edits last only until it is closed.",
    newer: "A later release has kept edits of this loop. They stay, and these last only until the page is closed.",
  },

  yourLoop: "This loop",
  cannotRun: (what: string, line: number | undefined, reason: string) =>
    `${what} cannot be run${line ? `. Line ${line}` : ""}: ${reason}`,
  imports: "only an unedited module named by src can import others",
  empty: "it has no function, and no default export",
  bare: "its default export must be an object with name, run and inputs",
  renamed: (name: string) => `the export runs ${name}, which is not defined`,
  miscounted: (name: string, given: number, taken: number) =>
    `${name} takes ${taken} arguments, and inputs gives ${given}`,
  noExample: (name: string, names: string) => `There is no example "${name}". The examples are ${names}.`,
  linkDamaged: "The loop in this link is damaged. The link may have been cut short.",
  linkTooLarge: (limit: string) => `The loop in this link is past the limit of ${limit} bytes.`,
};

export type LoopWords = typeof en;
