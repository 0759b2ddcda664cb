type Sentence = (mode: string, gpu: string, from: string, to: string) => string;

export const en = {
  crossoverTitle: "The crossover",
  yourGpu: "your GPU",
  theGpu: "the GPU",
  crossover: {
    from: (mode, gpu, from) => `${mode}, ${gpu} wins from about ${from}.`,
    range: (mode, gpu, from, to) => `${mode}, ${gpu} starts to win somewhere between ${from} and ${to}.`,
    always: (mode, gpu, from) => `${mode}, ${gpu} wins from ${from}, the smallest size measured.`,
    level: (mode, gpu, from, to) =>
      `${mode}, ${gpu} draws level with the CPU at ${from}, but never clearly wins up to ${to}.`,
    never: (mode, gpu, _, to) => `${mode}, ${gpu} never wins, up to ${to}.`,
  } satisfies Record<string, Sentence> as Record<"from" | "range" | "always" | "level" | "never", Sentence>,
  losesAgain: (size: string) => `Past ${size}, the CPU is ahead again.`,
  estimatedFrom: (size: string) => `From ${size} the CPU was too slow to run, so its time there is an estimate.`,
  noFurther: {
    slow: "Beyond that, the GPU was too slow to run.",
    "too-large": "Beyond that, the arrays are past the GPU's limit.",
    cpu: "Beyond that, the CPU was too slow to run, so the GPU may well win there.",
  },
  cutShort: {
    unfinished: (size: string) => `This sweep was cut short, having reached ${size}. Its answers are rough.`,
    slow: (size: string) =>
      `This sweep stopped at ${size}: beyond that, the function itself would take too long to check against.`,
    memoryBrief: (size: string) => `Stopped at ${size}, to spare the device's memory.`,
    memory: (size: string) =>
      `This sweep stopped at ${size}: the device is a phone or reports little memory, and a larger size might end the tab.`,
  },
  leftOut: (contenders: string, size: string, reason: string) =>
    `${contenders}: failed at ${size} (${reason}), and did not run again.`,
  chartAsTable: "The chart as a table",
  notRun: "Skipped",
  failed: "Failed",
  estimate: (time: string) => `${time}, estimated`,
  lineStyles: [
    "Solid lines",
    "Dashed lines",
    "Dotted lines",
    "Dash-dotted lines",
    "Long-dashed lines",
    "Sparsely dotted lines",
    "Short-dashed lines",
    "Dash-dot-dotted lines",
  ],
  chartLabel: "Time against size, on logarithmic axes. The chart as a table has the same figures.",
  thisDevice: "This device",
  name: "Name",
  remove: "Remove",
  removeNamed: (name: string) => `Remove ${name}`,
  whoseAnswers: "Whose answers to show",
  measuring: "Measuring. The answers come when the sweep ends.",
  madeWay: (name: string, limit: number) => `The page holds ${limit} sweeps, so “${name}” was removed for the new one.`,

  otherVersion: (file: string, version: string) =>
    `${file} is of version ${version}, and this page reads versions 1 and 2.`,
  badResults: (file: string, path: string) =>
    `${file} is not a results file of this page: "${path}" is missing or wrong.`,
  tooManySweeps: (file: string, count: number, limit: number) =>
    `${file} was not opened: it would make ${count} sweeps, and the page holds ${limit}. Remove some first.`,
  alreadyShown: (count: number) =>
    count === 1 ? "One sweep in it was already on the chart." : `${count} sweeps in it were already on the chart.`,
  nothingSaved: (file: string) => `${file} holds no results.`,
  notServed: (file: string, status: number) => `${file} could not be loaded: the server answered ${status}.`,
  notReached: (file: string, reason: string) => `${file} could not be loaded (${reason}).`,
  needsCors: "From another origin, it must be served with an Access-Control-Allow-Origin header.",
  endless: (file: string, limit: string) => `${file} is past the limit of ${limit} bytes. It was not read.`,
};

export type SweepWords = typeof en;
