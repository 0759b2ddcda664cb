// Gives the outcomes of programs through the compiler's `split` answer. It takes that answer at its word: a share gets
// only the arrays that its stage says it reads, and only the writes that it declares are kept.
import { copyArguments, numberText, pack, TYPES } from "./arguments.js";
import { ask } from "./compiler.js";

const SHARES = 3;
const GARBAGE = 0x5ead_beef;

const MERGES = {
  sum: (old, part) => old + part,
  product: (old, part) => old * part,
  min: Math.min,
  max: Math.max,
  or: (old, part) => old | part,
  and: (old, part) => old & part,
  xor: (old, part) => old ^ part,
  changed: (old, part, start) => (Object.is(part, start) ? old : part),
};

function arraysForShare(arrays, { reads, writes }) {
  const copies = copyArguments(arrays);
  for (const copy of copies) copy.fill?.(GARBAGE);
  for (const array of reads) copies[array].set(arrays[array]);
  for (const { array, merge } of writes) {
    if (merge === "sum" || merge === "xor") copies[array].fill(0);
    else if (merge !== "own") copies[array].set(arrays[array]);
  }
  return copies;
}

function mergeArray(write, into, { part, start, first, end }) {
  if (write.merge !== "own") {
    into.set(into.map((old, index) => MERGES[write.merge](old, part[index], start[index])));
    return;
  }
  for (let iteration = first; iteration < end; iteration++) {
    const from = write.start + iteration * write.stride;
    for (let index = from; index < from + write.span; index++) into[index] = part[index];
  }
}

function runStage(stage, run, arrays, scalars) {
  const count = Math.min(SHARES, stage.iterations);
  const start = copyArguments(arrays);
  const shares = Array.from({ length: count }, (_, share) => {
    const [first, end] = [share, share + 1].map((edge) => Math.floor((edge * stage.iterations) / count));
    const own = { arrays: arraysForShare(arrays, stage), scalars: scalars.slice(), first, end };
    run(own.arrays, own.scalars, stage.numbers.map(Number), first, end);
    return own;
  });
  // Last first, so that an order which the answer does not state cannot help it.
  for (const share of shares.reverse()) {
    for (const write of stage.writes) {
      mergeArray(write, arrays[write.array], { ...share, part: share.arrays[write.array], start: start[write.array] });
    }
    const merged = stage.reductions.map(({ scalar, merge }) => MERGES[merge](scalars[scalar], share.scalars[scalar]));
    if (stage.iterations === 1) scalars.set(share.scalars);
    for (const [index, { scalar }] of stage.reductions.entries()) scalars[scalar] = merged[index];
  }
}

function outcomeOf({ source, args: given }) {
  const args = copyArguments(given);
  try {
    const { answer, refusal } = ask({ ask: "split", source, arguments: pack(args).shapes });
    if (refusal) return { after: pack(args), error: refusal };
    const arrays = [...args, ...answer.temporaries.map(({ type, length }) => new TYPES[type](length))];
    const scalars = new Float64Array(answer.scalars);
    const functions = answer.sources.map((text) => new Function(`return ${text}`)());
    for (const stage of answer.stages) runStage(stage, functions[stage.source], arrays, scalars);
    return { after: pack(args), returned: answer.returns && scalars[0] === 1 ? numberText(scalars[1]) : undefined };
  } catch ({ name, message }) {
    return { after: pack(args), error: { code: name, message } };
  }
}

export const inShares = async (programs) => programs.map(outcomeOf);
