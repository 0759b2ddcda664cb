// A worker's part in a custom job's all-cores contender. all-cores.ts leads.
import { CrossoverError } from "../../library/error.ts";
import type { Numbers } from "../../library/types.ts";

export type Range = [first: number, end: number];
export type StageCode = (
  arrays: Numbers[],
  scalars: Float64Array,
  numbers: number[],
  first: number,
  end: number,
) => void;

export interface Order {
  source: number;
  numbers: number[];
  scalars: Float64Array;
  /** Arrays of which this worker's copy is out of date. */
  updates: [array: number, contents: Numbers][];
  fills: [array: number, value: number][];
  /** Of the iterations. */
  chunks: Range[];
  /** What to send back. `spare` is the last answer's memory, since fresh pages are slow to touch. */
  gather: { array: number; ranges: Range[]; spare: Uint32Array<ArrayBuffer> }[];
}

export interface LoopShareWork {
  /** `rewound` are the arrays whose first contents it must keep. */
  loadLoops(sources: string[], arrays: Numbers[], rewound: number[]): Promise<void>;
  /** Gives each of `gather` as its ranges end to end, and then the scalars after each chunk. */
  runStage(order: Order): Promise<Uint32Array<ArrayBuffer>[]>;
  /** Puts back these ranges of the kept arrays, and takes `updates`. */
  restoreArrays(spoilt: [array: number, ranges: Range[]][], updates: Order["updates"]): Promise<void>;
}

export const FORBIDDEN = "the Content-Security-Policy has no blob: in script-src, which the loops' shares need";

export const wordsOf = ({ buffer, byteOffset, length }: Numbers): Uint32Array =>
  new Uint32Array(buffer, byteOffset, length);

let loaded: { text: string; stages: StageCode[] } | undefined;

/** The same text keeps its functions, which the engine has optimised. */
export async function loadStages(sources: string[]): Promise<StageCode[]> {
  const text = `export default [${sources.join(",\n")}]`;
  if (loaded?.text === text) return loaded.stages;
  const url = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  try {
    loaded = { text, stages: (await import(url)).default };
    return loaded.stages;
  } catch (thrown) {
    throw thrown instanceof TypeError ? new CrossoverError("unsupported", FORBIDDEN) : thrown;
  } finally {
    URL.revokeObjectURL(url);
  }
}

let stages: StageCode[] = [];
let arrays: Numbers[] = [];
let kept: Numbers[] = [];

function update(updates: Order["updates"]): void {
  for (const [array, contents] of updates) arrays[array].set(contents);
}

export const loopShareWork: LoopShareWork = {
  async loadLoops(sources, given, rewound) {
    [arrays, kept] = [given, []];
    for (const array of rewound) kept[array] = given[array].slice();
    stages = await loadStages(sources);
  },

  async runStage({ source, numbers, scalars, updates, fills, chunks, gather }) {
    update(updates);
    for (const [array, value] of fills) arrays[array].fill(value);
    const parts = new Float64Array(chunks.length * scalars.length);
    chunks.forEach(([first, end], at) => {
      const own = scalars.slice();
      stages[source](arrays, own, numbers, first, end);
      parts.set(own, at * own.length);
    });
    const pieces = gather.map(({ array, ranges, spare }) => {
      const length = ranges.reduce((sum, [first, end]) => sum + end - first, 0);
      const piece = spare.length === length ? spare : new Uint32Array(length);
      let at = 0;
      for (const [first, end] of ranges) {
        piece.set(wordsOf(arrays[array]).subarray(first, end), at);
        at += end - first;
      }
      return piece;
    });
    return [...pieces, new Uint32Array(parts.buffer)];
  },

  async restoreArrays(spoilt, updates) {
    for (const [array, ranges] of spoilt) {
      for (const [first, end] of ranges) arrays[array].set(kept[array].subarray(first, end), first);
    }
    update(updates);
  },
};
