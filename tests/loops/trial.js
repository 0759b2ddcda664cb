// Holds programs against the engine. A `runner` takes programs and gives their outcomes.
import { describeArguments } from "./arguments.js";
import { generate } from "./generator/program.js";
import { FAULTS, judge } from "./judge.js";
import { expectationOf } from "./reference/expectation.js";
import { shrink } from "./shrink.js";
import { minify } from "./syntax.js";

export const minified = (program) => ({
  ...program,
  name: `${program.name}, minified`,
  source: minify(program.source),
});

/** The program as it is and minified, each with its expectation, or nothing if either has no one right answer. */
function bothForms(program) {
  const forms = [];
  for (const form of [program, minified(program)]) {
    const expectation = expectationOf(form);
    if (!expectation) return [];
    forms.push({ ...form, expectation });
  }
  return forms;
}

/** Both forms of the random programs from `firstSeed` on, without end. */
export function* randomPrograms(firstSeed, suits = () => true) {
  for (let seed = firstSeed; ; seed++) {
    const forms = bothForms({ ...generate(seed), name: `seed ${seed}` });
    if (forms.length > 0 && forms.every(suits)) yield forms;
  }
}

/** The split checks no index: it does what JavaScript does. */
export const staysWithin = ({ expectation }) => !expectation.strays;

export const take = (programs, count) => Array.from({ length: count }, () => programs.next().value).flat();

/** The programs, each with its `verdict`. */
export async function tryAll(runner, programs) {
  const outcomes = await runner(programs);
  return programs.map((program, at) => ({ ...program, verdict: judge(program, program.expectation, outcomes[at]) }));
}

export const isFault = ({ verdict }) => FAULTS.includes(verdict.kind);

/** An error's words, with no line, name or number. */
export const gistOf = ({ kind, detail }) =>
  ["wrong", "missed"].includes(kind) ? kind : `${kind}: ${detail.replace(/`[^`]*`|\S*\d\S*/g, "…").slice(0, 120)}`;

export const report = ({ name, source, args, verdict }) =>
  [
    `${name} is ${verdict.kind}: ${verdict.detail}`,
    source,
    ...describeArguments(args).map((text, at) => `  #${at}: ${text}`),
  ].join("\n");

export async function shrunk(runner, tried) {
  const retry = async (program, expectation) => (await tryAll(runner, [{ ...tried, ...program, expectation }]))[0];
  const smallest = await shrink(tried, async (program, expectation) => {
    const { verdict } = await retry(program, expectation);
    return verdict.kind === tried.verdict.kind && gistOf(verdict) === gistOf(tried.verdict);
  });
  return retry(smallest, expectationOf(smallest));
}

/** How many got each kind of verdict: of all, and of the `plain` ones, which give the compiler no cause to refuse. */
export function tally(tried, counts = { all: {}, plain: {} }) {
  for (const { verdict, hazards, expectation } of tried) {
    const isPlain = hazards.length === 0 && !expectation.strays;
    for (const group of isPlain ? [counts.all, counts.plain] : [counts.all]) {
      group[verdict.kind] = (group[verdict.kind] ?? 0) + 1;
    }
  }
  return counts;
}
