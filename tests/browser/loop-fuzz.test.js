// Whatever text and numbers the loop compiler gets, it answers or refuses, and never traps.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { pack } from "../loops/arguments.js";
import { ask } from "../loops/compiler.js";
import { ACCEPTED, REFUSED, TRAPS } from "../loops/written/index.js";

const SETTINGS = { seed: 14, numRuns: Number(process.env.FUZZ_CASES ?? 500) };
const MAX_ELEMENTS = 2 ** 28;

const tokensOf = (source) => source.match(/[\w$.]+|[<>=!&|*+-]+|\s+|./gs);

const programs = [...ACCEPTED, ...TRAPS, ...REFUSED].map(({ source, args }) => ({ source, shapes: pack(args).shapes }));
const ODD_TOKENS = [
  ...[
    "",
    "`",
    "'",
    "/",
    "/*",
    "\\u{61}",
    "é",
    "😀",
    "\u2028",
    "\0",
    "...",
    "?.",
    "??",
    "=>",
    "#a",
    "1n",
    "010",
    "1e999",
  ],
  ...["4294967296", "9007199254740993", "0", "-1", "0.5", "NaN", "undefined", "null", "this", "arguments", "[]", "{}"],
  ...[
    "async",
    "await",
    "yield",
    "class",
    "new",
    "typeof",
    "delete",
    "in",
    "try",
    "throw",
    "break",
    "continue",
    "return",
  ],
];
const EDGES = [0, 1, 2, 65_536, 2 ** 24, MAX_ELEMENTS];
const NUMBERS = [...EDGES, -1, 0.5, 2 ** 31, -(2 ** 31), 2 ** 32, 2 ** 53, 1e300, 5e-324, NaN, Infinity, -Infinity];

function askEverything(source, shapes) {
  for (const question of ["check", "plan", "split"]) {
    const { answer, refusal } = ask({ ask: question, source, arguments: shapes, maxElements: MAX_ELEMENTS });
    if (!answer) assert.match(`${refusal.code}: ${refusal.message}`, /^(compile|invalid-argument|too-large): \S/);
  }
}

test("a loop with a few tokens changed is answered or refused", () => {
  const changed = fc.constantFrom(...programs).chain(({ source, shapes }) => {
    const tokens = tokensOf(source);
    const token = fc.oneof(fc.constantFrom(...tokens.filter((one) => one.trim())), fc.constantFrom(...ODD_TOKENS));
    const edits = fc.array(fc.tuple(fc.nat(tokens.length - 1), token), { minLength: 1, maxLength: 2 });
    return edits.map((all) => [all.reduce((text, edit) => text.with(...edit), tokens).join(""), shapes]);
  });
  fc.assert(
    fc.property(changed, (call) => askEverything(...call)),
    SETTINGS,
  );
});

test("a loop with extreme arguments is answered or refused", () => {
  const variantsOf = (shape) =>
    "number" in shape
      ? NUMBERS.map((number) => ({ number: String(number) }))
      : [{ number: "1" }, ...EDGES.map((length) => ({ ...shape, length })), { ...shape, memory: 0, offset: 1 }];
  const calls = fc.constantFrom(...programs).chain(({ source, shapes }) => {
    const each = shapes.map((shape) => fc.oneof(fc.constant(shape), fc.constantFrom(...variantsOf(shape))));
    return fc.tuple(fc.constant(source), fc.tuple(...each));
  });
  fc.assert(
    fc.property(calls, (call) => askEverything(...call)),
    // A few of these plan up to the compiler's limit, which is slow.
    { ...SETTINGS, numRuns: Math.ceil(SETTINGS.numRuns / 20) },
  );
});
