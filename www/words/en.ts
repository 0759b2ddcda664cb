type Names = Record<string, string | undefined>;

const keys = (count: number, text: string): string => `${text} ${count === 1 ? "key" : "keys"}`;

export const en = {
  job: "Job",
  size: "Size",
  keys,
  times: "×",
  run: "Run",
  cancel: "Cancel",
  findCrossover: "Find the crossover",
  invitation: "Run races your CPU against your GPU, and checks each result. Nothing leaves this browser.",
  heavySize: (memory: string) => `slow, ${memory}`,
  heavy: (memory: string) => `This size needs about ${memory} of memory, and can take tens of seconds.`,
  sweepCost: (memory: string) =>
    `Finding the crossover takes about 20 seconds${memory && `, and up to ${memory} of memory`}.`,
  joinCost: (memory: string) =>
    `Run adds your device's lines. That takes about 20 seconds${memory && `, and up to ${memory} of memory`}.`,
  capped: (size: string) => `It goes no further than ${size}.`,
  squareOnly: "It uses square matrices, and ignores m, n and k.",

  options: "Options",
  optionNames: {
    seed: "Seed",
    keys: "Key type",
    distribution: "Distribution",
    m: "m (rows)",
    n: "n (columns)",
    k: "k (inner)",
    alpha: "alpha",
    beta: "beta",
    transposeA: "Transpose A",
    transposeB: "Transpose B",
    padded: "Padded rows",
  },
  choices: { random: "Random", sorted: "Sorted", reversed: "Reversed", few: "Few distinct" } as Names,
  mistake: (name: string, text: string, expected: string) =>
    `${name}="${text}" is not understood: expected ${expected}. The default is used.`,
  expected: {
    choice: (choices: string) => `one of ${choices}`,
    whole: (least: string, most: string) => `a whole number from ${least} to ${most}`,
    real: (least: string, most: string) => `a number from ${least} to ${most}`,
  },
  tune: "Tune for this GPU",
  forgetTuning: "Forget the tuning",
  untuned: "Tries each shape of kernel for a few seconds, and remembers the fastest.",
  tuned: "Runs use the kernels tuned for this GPU.",
  tuningRefused: "The remembered tuning could not be used, and was forgotten.",

  progress: "Progress",
  working: "Working…",
  waiting: "Waiting for another measurement to finish…",
  paused: "Paused while this tab is hidden.",
  measuring: (contender: string, size: string) => `${contender}, ${size}`,
  cancelled: "Cancelled.",
  failures: {
    unsupported: "This browser cannot do that.",
    "invalid-argument": "These settings cannot be run.",
    "too-large": "That is too large for this device.",
    compile: "A shader did not compile on this GPU.",
    "out-of-memory": "Memory ran out. The results so far are kept; try a smaller size.",
    "device-lost": "The GPU was lost. The results so far are kept; press Run to try again.",
    destroyed: "The device was closed. Press Run to try again.",
    "load-failed": "A part of this page did not load. Check the connection, then try again or reload.",
    internal: "Something went wrong. The results so far are kept; press Run to try again.",
  },
  noGpu: {
    insecure: "WebGPU needs a secure context, and this page is not in one. Open it through https:// or localhost.",
    noApi: "This browser has no WebGPU API.",
    noAdapter: "This browser has WebGPU, but it offers no GPU adapter.",
    unusable: (reason: string) => `This browser has WebGPU, but its GPU could not be used: ${reason}.`,
    cpuStillRuns: "The CPU still runs.",
    advice: {
      chromium:
        "Update the browser, turn on graphics acceleration in its settings, and look for the cause at chrome://gpu.",
      chromiumLinux:
        "On Linux, turn on chrome://flags/#enable-unsafe-webgpu and #enable-vulkan, then restart the browser.",
      firefox: "Update Firefox, or turn on dom.webgpu.enabled in about:config.",
      safari: "Update to Safari 26 or later, or turn on WebGPU among its feature flags.",
    },
  },

  columns: ["Contender", "Median time", "Rate", "vs best CPU", "Check"],
  groups: { cpu: "CPU", gpu: "GPU", ladder: "GPU by algorithm, resident" },
  contenders: {
    "best-cpu": "Best CPU",
    cpu: "CPU, one core",
    "cpu-all-cores": "CPU, all cores",
    "gpu-cold": "GPU, cold",
    "gpu-round-trip": "GPU, round trip",
    "gpu-resident": "GPU, resident",
    "gpu-bitonic": "Bitonic sort",
    "gpu-radix": "Radix sort",
    "gpu-naive": "Naive kernel",
    "gpu-tiled": "Tiled kernel",
  } as Names,
  contenderNotes: {
    "best-cpu": "The fastest of Rust and JavaScript",
    cpu: "Rust, wasm and SIMD",
    javascript: "As anyone would write it",
    "gpu-cold": "With set-up and compiling",
    "gpu-round-trip": "With upload and read-back",
    "gpu-resident": "Data stays on the GPU, calls batched",
  } as Names,
  workers: (count: number) => `Split over ${count} workers, by the browser's count of cores`,
  relaxedSimd: "Rust, wasm and relaxed SIMD",
  safariCores: "Safari reports 4 or 8 cores whatever there are, so the CPU may have more to give.",
  spread: (range: string, runs: number): string => (runs === 1 ? "1 sample" : `${range}, ${runs} samples`),
  correct: "Correct",
  wrong: "Wrong",
  skipped: {
    slow: (time: string) => `Skipped: one run would take about ${time}`,
    "no-gpu": (): string => "Skipped: no WebGPU device",
    "too-large": (): string => "Skipped: past this device's limit",
    "no-workers": (): string => "Skipped: the browser reports no further core",
    failed: (_: string, reason: string) => `Left out: ${reason}`,
    unneeded: (): string => "Skipped: not needed at this size",
    forbidden: (): string => "Skipped: this page's Content-Security-Policy forbids it",
  },
  gpuSkipped: {
    slow: "The GPU would be too slow at this size, so there is no verdict. Try a smaller size, or Find the crossover.",
    "too-large": "This size is past the GPU's limit, so there is no verdict. Try a smaller size.",
    failed: "The GPU stopped answering. Press Run to try again, and if that fails too, restart the browser.",
  },
  cpuSkipped: (time: string) =>
    `The CPU would take about ${time} a run at this size, and was skipped. For a measured verdict, try a smaller size.`,
  adapter: "Adapter",
  unnamedAdapter: "not named by the browser",
  makerOnly: (maker: string) => `${maker} (the browser gives no model)`,
  cpuOnly: "No GPU",
  yourData: "Your data",
  softwareTag: "software adapter",
  software: "This is a software adapter: the CPU is imitating a GPU, so these times say nothing about a real one.",
  someWrong: "A result was wrong. Its time counts for nothing.",
  waitFloor: (time: string) =>
    `Reading back even one number takes ${time} here. Cold and round-trip times include that wait, which is the browser's and the driver's, and not the GPU's work.`,
  firefoxPolls: "Firefox looks for results only at intervals. This page prompts it to look sooner, but a part remains.",
  portable: (reason: string) =>
    `The plainest kernels are in use, because faster ones failed a check on this GPU (${reason}).`,
  logBars: "Bars are logarithmic.",

  question: "Which is faster, your CPU or your GPU?",
  briefKey: "× is speed against the best CPU.",
  softwareBrief: "A software adapter: these times say nothing about a real GPU.",
  details: "Details",
  otherSettings: "Measured with other settings than those chosen.",
  close: "Close",

  modes: {
    cold: "From a cold start",
    "round-trip": "With upload and read-back",
    resident: "With the data already on it",
  },
  gpuWon: (mode: string, ratio: string) => `${mode}, the GPU is ${ratio} as fast as the best CPU contender.`,
  cpuWon: (mode: string, ratio: string) => `${mode}, the GPU loses: the CPU is ${ratio} as fast.`,
  tie: (mode: string) => `${mode}, the GPU is level with the CPU: the difference is within the noise.`,

  breakdown: "Where the GPU's time went",
  noBreakdown: (reason: string) => `Where the GPU's time went could not be measured: ${reason}.`,
  phases: { compileMs: "Open and compile", uploadMs: "Upload", kernelMs: "Kernels", readBackMs: "Read-back" },
  byTimestamps: "Kernel time is from the GPU's timestamp queries.",
  noTimestamps: "This device gave no timestamp queries, so kernel time is the resident run's wall-clock time.",
  phasesApart: "Each part is timed alone; in a real round trip they overlap.",

  ladder: "Why each kernel is faster, and its WGSL",

  jobs: {
    sort: {
      name: "Sort",
      size: keys,
      sizeAxis: "Keys",
      rateUnit: " keys/s",
      plainJavaScript: "JavaScript sort()",
      inputs: ["Numbers to sort"],
    },
    matmul: {
      name: "Matrix product",
      size: (side: number) => `${side} × ${side}`,
      sizeAxis: "Side of the matrices",
      rateUnit: "FLOP/s",
      plainJavaScript: "JavaScript loop",
      inputs: ["Matrix A", "Matrix B"],
    },
    custom: {
      name: "Your own loop",
      size: (_: number, text: string) => `size ${text}`,
      sizeAxis: "Size",
      plainJavaScript: "CPU, one core",
    },
  },
  loopNotes: { "best-cpu": "On one core or on all", javascript: "The function as written" } as Names,
  error: "Greatest error",
  outliers: (share: string) => `${share} outliers`,
  allowance: (tolerance: string, outliers: string) =>
    `Correct means equal integers, and floats within ${tolerance} of their array's greatest magnitude${outliers && `, but for outliers of up to ${outliers}`}.`,

  copyMarkdown: "Copy as Markdown",
  downloadJson: "Download JSON",
  openResults: "Open results…",
  copied: "Copied.",
  copyByHand: "The clipboard is closed to this page. Copy the text from here:",
  loadingResults: "Loading the saved results…",
  openedFrom: (file: string) => `Opened ${file}.`,
  fileTooLarge: (file: string, bytes: string, limit: string) =>
    `${file} has ${bytes} bytes, past the limit of ${limit}. It was not read.`,

  ownData: "Use your own data",
};

export type Words = typeof en;
