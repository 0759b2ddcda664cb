// The same loops on every core. Workers share no memory, so each holds a copy of the arrays, and is sent only what
// another has changed and it needs.
import type { LoopSplit, LoopStage } from "../../library/loops/protocol.ts";
import type { Numbers } from "../../library/types.ts";
import type { Member } from "../team.ts";
import { mergeArray, mergeScalar, NEUTRAL } from "./merge.ts";
import type { Outcome, Problem } from "./problem.ts";
import type { Runner } from "./runner.ts";
import { loadStages, type Order, type Range, type StageCode, wordsOf } from "./share.ts";
import type { JobArgument } from "./types.ts";

/** A worker's chunks are spread over the loop, since its iterations may differ in cost, as Mandelbrot's rows do. */
const CHUNKS_A_WORKER = 8;
const TYPES = { f32: Float32Array, i32: Int32Array, u32: Uint32Array };

type Write = LoopStage["writes"][number];

/** How the workers' copies of an array stand against the leader's. */
interface Copies {
  /** Where each is up to date: everywhere, nowhere, or on its own elements of the partition with this key. */
  current: "all" | "none" | `own ${string}`;
  /** Where each differs from the first contents: by worker, or anywhere. */
  spoilt?: Range[][] | "all";
}

export async function allCores(problem: Problem, members: Member[]): Promise<Runner> {
  const split = problem.split();
  const team = new Team(problem, split, await loadStages(split.sources), members);
  await team.load();
  return team;
}

/** The chunks of each worker that gets any. Chunk c is the worker's whose number is c modulo their count. */
function deal(iterations: number, workers: number): Range[][] {
  const chunks = Math.min(iterations, workers * CHUNKS_A_WORKER);
  const edge = (chunk: number): number => Math.floor((chunk * iterations) / chunks);
  const dealt = Array.from({ length: Math.min(workers, chunks) }, (): Range[] => []);
  for (let chunk = 0; chunk < chunks; chunk++) dealt[chunk % workers].push([edge(chunk), edge(chunk + 1)]);
  return dealt;
}

/** The elements that these chunks may write. */
function reach(write: Write, chunks: Range[], length: number): Range[] {
  if (write.merge !== "own") return [[0, length]];
  const clamp = (at: number): number => Math.min(Math.max(at, 0), length);
  return chunks.map(([first, end]) => {
    const starts = [first, end - 1].map((iteration) => write.start + iteration * write.stride);
    return [clamp(Math.min(...starts)), clamp(Math.max(...starts) + write.span)];
  });
}

const partitionOf = (write: Write, { iterations }: LoopStage): Copies["current"] =>
  write.merge === "own" ? `own ${[write.start, write.stride, write.span, iterations]}` : "none";

class Team implements Runner {
  readonly rewinds: boolean;
  readonly #args: JobArgument[];
  readonly #arrays: Numbers[];
  readonly #copies: Copies[];
  readonly #scalars: Float64Array;
  readonly #temporaries: number[];
  /** By worker, and then by array. */
  readonly #spares: Uint32Array<ArrayBuffer>[][];

  constructor(
    private readonly problem: Problem,
    private readonly split: LoopSplit,
    private readonly code: StageCode[],
    private readonly members: Member[],
  ) {
    this.#args = problem.fresh();
    const temporaries = split.temporaries.map(({ type, length }) => new TYPES[type](length));
    this.#arrays = [
      ...this.#args.map((each) => (typeof each === "number" ? new Float32Array() : each)),
      ...temporaries,
    ];
    this.#copies = this.#arrays.map(() => ({ current: "all" }));
    this.#scalars = new Float64Array(split.scalars);
    this.#temporaries = temporaries.map((_, at) => this.#args.length + at);
    this.#spares = members.map(() => []);
    this.rewinds = this.#rewound.length > 0;
  }

  get #rewound(): number[] {
    return [...this.problem.rewound, ...this.#temporaries];
  }

  #copiesOf(array: number): Copies {
    return this.#copies[this.#arrays.indexOf(this.#arrays[array])];
  }

  async load(): Promise<void> {
    const { sources } = this.split;
    await Promise.all(this.members.map((member) => member.call("loadLoops", [sources, this.#arrays, this.#rewound])));
  }

  async run(times: number): Promise<void> {
    for (let count = 0; count < times; count++) {
      if (count > 0 && this.rewinds) await this.#restore([]);
      this.#scalars.fill(0);
      for (const stage of this.split.stages) {
        if (stage.iterations > 1) await this.#share(stage);
        else this.#runHere(stage);
      }
    }
  }

  async rewind(times: number): Promise<void> {
    // Each time as much as the first.
    const spoilt = this.#copies.map((copies) => copies.spoilt);
    for (let count = 0; count < times; count++) {
      for (const array of this.#rewound) this.#copies[array].spoilt = spoilt[array];
      await this.#restore([]);
    }
  }

  reset(): Promise<void> {
    return this.#restore(this.problem.written.filter((array) => !this.problem.rewound.includes(array)));
  }

  outcome(): Outcome {
    return { args: this.#args, returned: this.split.returns && this.#scalars[0] === 1 ? this.#scalars[1] : undefined };
  }

  /** Puts back the arrays whose first contents the workers keep, and `others`. */
  async #restore(others: number[]): Promise<void> {
    const rewound = this.#rewound;
    const spoiltOf = (worker: number) =>
      rewound.map((array): [number, Range[]] => {
        const { spoilt } = this.#copies[array];
        return [array, spoilt === "all" ? [[0, this.#arrays[array].length]] : (spoilt?.[worker] ?? [])];
      });
    const updates = others.map((array): [number, Numbers] => [array, this.problem.inputs[array] as Numbers]);
    const restoring = this.members.map((member, worker) => member.call("restoreArrays", [spoiltOf(worker), updates]));
    this.problem.putBack(this.#args, [...this.problem.rewound, ...others]);
    for (const array of this.#temporaries) this.#arrays[array].fill(0);
    for (const array of [...rewound, ...others]) this.#copies[array] = { current: "all" };
    await Promise.all(restoring);
  }

  #runHere({ source, numbers, iterations, writes, reductions }: LoopStage): void {
    const old = this.#scalars.slice();
    this.code[source](this.#arrays, this.#scalars, numbers.map(Number), 0, iterations);
    for (const { scalar, merge } of reductions) {
      this.#scalars[scalar] = mergeScalar(merge, old[scalar], [this.#scalars[scalar]]);
    }
    for (const { array } of writes) this.#copiesOf(array).current = "none";
  }

  /** The arrays that the stage needs and the workers lack. They are then taken to have them. */
  #takeUpdates(stage: LoopStage): Order["updates"] {
    const isFilled = (array: number): boolean =>
      stage.writes.some((write) => write.array === array && write.merge in NEUTRAL);
    // An iteration may leave some of its own elements as they are, and they come back with the rest.
    const written = stage.writes.filter(
      (write) => write.merge !== "own" || this.#copiesOf(write.array).current !== partitionOf(write, stage),
    );
    return [...stage.reads, ...written.map(({ array }) => array)].flatMap((array): Order["updates"] => {
      const copies = this.#copiesOf(array);
      if (copies.current === "all" || isFilled(array)) return [];
      Object.assign(copies, { current: "all", spoilt: "all" });
      return [[array, this.#arrays[array]]];
    });
  }

  async #share(stage: LoopStage): Promise<void> {
    const { source, writes } = stage;
    const dealt = deal(stage.iterations, this.members.length);
    const ranges = writes.map((write) => dealt.map((chunks) => reach(write, chunks, this.#arrays[write.array].length)));
    const updates = this.#takeUpdates(stage);
    const fills = writes.flatMap(({ array, merge }): Order["fills"] => {
      const neutral = NEUTRAL[merge];
      return neutral === undefined ? [] : [[array, neutral]];
    });
    const common = { source, numbers: stage.numbers.map(Number), scalars: this.#scalars, updates, fills };

    const work = async (member: Member, worker: number): Promise<Uint32Array<ArrayBuffer>[]> => {
      const spares = this.#spares[worker];
      const gather = writes.map(({ array }, at) => ({
        array,
        ranges: ranges[at][worker],
        spare: spares[array] ?? new Uint32Array(),
      }));
      const transfer = gather.map(({ spare }) => spare.buffer);
      const pieces = await member.call("runStage", [{ ...common, chunks: dealt[worker], gather }], { transfer });
      writes.forEach(({ array, merge }, at) => {
        spares[array] = pieces[at];
        if (merge === "own") scatter(pieces[at], ranges[at][worker], this.#arrays[array]);
      });
      return pieces;
    };
    const working = this.members.slice(0, dealt.length).map(work);
    const idle = updates.length > 0 ? this.members.slice(dealt.length) : [];
    const [answers] = await Promise.all([
      Promise.all(working),
      ...idle.map((member) => member.call("restoreArrays", [[], updates])),
    ]);

    writes.forEach((write, at) => {
      const pieces = answers.map((answer) => answer[at]);
      if (write.merge !== "own") mergeArray(write.merge, this.#arrays[write.array], pieces);
      const copies = this.#copiesOf(write.array);
      const partition = partitionOf(write, stage);
      const isSamePlace =
        !copies.spoilt || (copies.spoilt !== "all" && write.merge === "own" && copies.current === partition);
      Object.assign(copies, { current: partition, spoilt: isSamePlace ? ranges[at] : "all" });
    });
    const parts = answers.map((answer) => new Float64Array(answer[writes.length].buffer));
    const chunks = dealt.flat().length;
    for (const { scalar, merge } of stage.reductions) {
      const partOf = (_: unknown, chunk: number): number =>
        parts[chunk % dealt.length][Math.floor(chunk / dealt.length) * this.#scalars.length + scalar];
      this.#scalars[scalar] = mergeScalar(merge, this.#scalars[scalar], Array.from({ length: chunks }, partOf));
    }
  }
}

function scatter(piece: Uint32Array, ranges: Range[], whole: Numbers): void {
  let at = 0;
  for (const [first, end] of ranges) {
    wordsOf(whole).set(piece.subarray(at, at + end - first), first);
    at += end - first;
  }
}
