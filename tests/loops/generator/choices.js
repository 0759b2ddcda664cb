// Random functions whose variables name one array or another, as tests of the data and steps that stop early decide.
import { seeded } from "../../browser/library/seeded.js";

const NAMES = ["a", "b"];

export function generateChoices(seed) {
  const random = seeded(seed);
  const { pick } = random;
  const array = () => pick([...NAMES, "x", "y"]);
  const element = (name = array()) => `${name}[${random.below(3)}]`;
  const test = (name) => `${element(name)} ${pick(["<", ">"])} ${random.below(30)}`;
  const loop = () => `for (let i = 0; i < 3; i++) ${array()}[i] = (${array()}[i] + count + i) % 31;`;
  const block = (depth, jumps) =>
    `{\n${Array.from({ length: 1 + random.below(3) }, () => statement(depth - 1, jumps)).join("\n")}\n}`;

  function statement(depth, jumps) {
    const plain = [
      loop,
      () => `${pick(NAMES)} = ${array()};`,
      () => `${element()} = ${element()} + 1;`,
      () => pick(["count++;", `count += ${element()};`, "[a, b] = [b, a];"]),
      () => `if (${test()}) ${pick(jumps)}`,
    ];
    const nested = [
      () => `if (${test()}) ${block(depth, jumps)}`,
      () => `if (${test()}) ${block(depth, jumps)} else ${block(depth, jumps)}`,
      () =>
        `for (let step = 0; step < 2${pick(["", ` && ${test()}`])}; step++) ${block(depth, [...jumps, "break;", "continue;"])}`,
    ];
    return pick(depth > 0 ? [...plain, ...nested] : plain)();
  }

  const start = pick(["a = x;", `if (${test("y")}) a = x; else a = ${pick(["x", "y"])};`]);
  const body = block(2, ["return count;", "count--;"]);
  const last = pick(NAMES);
  const end = `${pick(["", `if (${test("y")}) ${last} = ${pick(["x", "y"])};`])}\n${last}[0] = y[1] + 50;`;
  return {
    name: `choices ${seed}`,
    source: `(x, y) => {\nlet a, b = y, count = 0;\n${start}\n${loop()}\n${body}\n${end}\nreturn count;\n}`,
    args: [0, 1].map(() => Int32Array.from({ length: 3 }, () => random.below(30))),
  };
}
