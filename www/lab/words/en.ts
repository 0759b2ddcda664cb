const count = (value: number): string => value.toLocaleString("en");

export const en = {
  code: "en",
  /** Named by lab.html. */
  labels: {
    title: "Kernel lab",
    home: "CPU against GPU",
    otherLanguage: "日本語",
    intro: "Edit a shader, or the script that drives it, and run it on your own GPU. Your edits stay in this browser.",
    examples: "Examples",
    code: "Code",
    output: "Output",
    results: "What the script shows",
    run: "Run",
    runKeys: "Ctrl+Enter in the editor",
    stop: "Stop",
    withoutWebGpu: "Without WebGPU",
    download: "Download",
    open: "Open…",
    reset: "Undo all edits",
    kept: "Your edits are kept in this browser.",
    given: "What a script gets",
    givenHelp:
      "main.js is a module, and may await at its top level. These are globals. If it exports a function by default, that is called with all but the last two. It runs in a worker, so there is no document.",
    docs: "Docs",
    docsHelp: "Their examples run as pasted into the blank start.",
    docsLab: "The lab",
    docsApi: "API",
    docsKernels: "Custom kernels",
    docsGraphs: "Task graphs",
    docsLimits: "Limits and failures",
  },
  examples: {
    packed: {
      title: "GLSL product",
      summary: "A GLSL compute shader, translated in your browser, multiplies two packed matrices.",
    },
    heat: {
      title: "Heat diffusion",
      summary:
        "Each iteration's output is the next one's input. Without WebGPU, the fragment shader runs through WebGL.",
    },
    graph: {
      title: "Task graph",
      summary: "A 512×512 product, planned once and run five times. Only the first run compiles, and sends the inputs.",
    },
    depth: {
      title: "Depth sort",
      summary:
        "Each frame, a kernel computes depths and an argsort orders them, with no trip through the host between.",
    },
    small: {
      title: "Ten small tasks",
      summary:
        "Small work costs less than waiting for it. Ten calls wait ten times, and a plan of the same ten waits once.",
    },
    blank: {
      title: "Blank",
      summary:
        "Write main.js from nothing, or paste an example from the docs. The two shader files are there if you want them.",
    },
  },
  given: {
    device: "An open device: sort, matmul, kernel, plan, upload and the rest.",
    files: "The text of each file, by name.",
    log: "Shows a value, or a listing with a title. console.log shows here too.",
    canvas: "Shows a square canvas, and gives its 2D context.",
    nextFrame: "Waits for the next frame.",
    TaskGraph: "Builds a graph of transfers and tasks for device.plan.",
    showProfiles: "Shows a list of what plan.execute() gave, as a table and bars.",
    openDevice: "Opens another device.",
    imports: "Everything that the library exports.",
  },

  notRun: "Press Run when you are ready.",
  editedNotRun: "Edited text does not run by itself. Press Run.",
  running: "Running…",
  stillRunning: "Running… The script has returned, but its timers or calls go on.",
  stopped: "Stopped.",
  failed: "Failed.",
  finishedOn: (adapter: string, isSoftware: boolean) =>
    `Finished on ${adapter}${isSoftware ? ", a software adapter whose times say nothing about a GPU" : ""}.`,
  finishedWithoutWebGpu: (reason?: string) => `Finished without WebGPU${reason ? `: ${reason}` : ""}.`,
  shadersInUse: (names: string[]) => `${names.length > 1 ? "Shaders" : "Shader"} in use: ${names.join(", ")}`,
  madeByScript: "one that the script made",
  unused: (name: string) => `The last run did not use ${name}.`,
  omitted: (lines: number) => `… ${count(lines)} left out …`,

  profiles: "Each run's profile, in milliseconds",
  columns: {
    run: "Run",
    compileMs: "Compile",
    copyInMs: "Copy in",
    kernelMs: "Kernels",
    copyOutMs: "Copy out",
    totalMs: "Total",
    bytesIn: "Bytes in",
    bytesOut: "Bytes out",
  },
  nthRun: (run: number) => `Run ${run}`,
  noTimestamps: "This GPU has no timestamp queries, so the kernels' time is part of the copy out.",

  undone: "The original is back.",
  opened: (name: string) => `Opened ${name}. Read it before you run it.`,
  restored: "Brought back.",
  changedElsewhere: "These files were changed in another tab.",
  conflict: "Another tab changed these files too. Its version is set aside below.",
  storedUnreadable: (why: string) => `The stored edits cannot be read: ${why}. They are set aside below.`,
  bringBack: "Bring my edits back",
  copies: (copies: number) => `Set aside (${copies})`,
  restore: "Bring back",
  download: "Download",
  discard: "Delete",
  unsaved: {
    full: (titles: string) =>
      `This browser's storage is full, so your edits to ${titles} will go with this tab. Download them, or delete what is set aside.`,
    blocked: (titles: string) =>
      `This browser's storage is blocked, so your edits to ${titles} will go with this tab. Download them.`,
  },
  tooLong: (bytes: number, most: number) =>
    `That change was not made: it would take the files to ${count(bytes)} bytes, and the limit is ${count(most)}.`,
  notOpened: (name: string, why: string) => `${name} was not opened: ${why}. Nothing has changed.`,
  unreadable: {
    tooLarge: (bytes: number, most: number) => `it has ${count(bytes)} bytes, and the limit is ${count(most)}`,
    notUtf8: "it could not be read as UTF-8 text",
    notJson: "the text is damaged, or is not the JSON that Download writes",
    otherFormat: (format: string) => `"format" is not "${format}"`,
    otherVersion: (version: string, known: number) => `the version is ${version}, and this lab reads version ${known}`,
    lacks: (name: string) => `"${name}" is missing`,
    files: (files: number, most: number) => `there are ${count(files)} files, and the limit is ${most}`,
    name: (name: string) =>
      `${name} is not a file name of up to 64 letters, digits, dots and dashes, with an extension`,
    notText: (name: string) => `"${name}" is not text`,
  },
};

export type Words = typeof en;
