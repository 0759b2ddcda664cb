// A custom job's all-cores contender, against the JavaScript engine. Its workers are copies of their module in this thread.
import assert from "node:assert/strict";
import { test } from "node:test";
import { numberText, pack } from "../loops/arguments.js";
import { ask } from "../loops/compiler.js";
import { isFault, randomPrograms, report, staysWithin, take, tryAll } from "../loops/trial.js";
import { ACCEPTED } from "../loops/written/index.js";
import { bundleSource, importSource } from "./support/source.js";

const WORKERS = 3;
const RANDOM_PROGRAMS = 30;

const address = (text) => `data:text/javascript;base64,${Buffer.from(text).toString("base64")}`;
// Node imports no blob.
globalThis.Blob = class extends Array {};
URL.createObjectURL = ([[text]]) => address(text);

const { allCores, Problem } = await importSource("compare/custom/all-cores", "compare/custom/problem");
const share = await bundleSource("compare/custom/share");
const members = await Promise.all(
  Array.from({ length: WORKERS }, async (_, number) => {
    const { loopShareWork } = await import(address(`${share}// ${number}`));
    return { call: async (name, args, options) => loopShareWork[name](...structuredClone(args, options)) };
  }),
);

function compile(request) {
  const { answer, refusal } = ask(request);
  if (refusal) throw refusal;
  return answer;
}

/** A program's outcome after `use` of its team, or nothing if it cannot be raced. */
async function outcomeOf({ source, args }, use) {
  let problem;
  try {
    problem = new Problem({ source, inputs: () => args }, 1, 1, compile);
  } catch {
    return { after: pack(args), error: { code: "compile", message: "line 1: not raced" } };
  }
  const team = await allCores(problem, members);
  await use(team);
  const { args: after, returned } = team.outcome();
  return { after: pack(after), returned: returned === undefined ? undefined : numberText(returned) };
}

const USES = {
  "a first run": (team) => team.run(1),
  async "runs after others"(team) {
    await team.run(1);
    await team.rewind(2);
    await team.run(2);
  },
  async "a run after a reset"(team) {
    await team.run(2);
    await team.reset();
    await team.run(1);
  },
};

const programs = [
  ...ACCEPTED,
  ...take(randomPrograms(0, staysWithin), RANDOM_PROGRAMS).filter((_, at) => at % 2 === 0),
];

for (const [name, use] of Object.entries(USES)) {
  test(`${name} leaves what the function leaves`, async () => {
    const tried = await tryAll(async (all) => {
      const outcomes = [];
      for (const program of all) outcomes.push(await outcomeOf(program, use));
      return outcomes;
    }, programs);
    assert.deepEqual(tried.filter(isFault).map(report), []);
    assert.ok(tried.filter(({ verdict }) => verdict.kind === "right").length > programs.length / 2);
  });
}
