import { CrossoverError } from "./error.ts";

/**
 * Refuses the arguments past those that a call takes, unless it serves as a callback: `map` and its kin add an index or a
 * key, events and timers call a function that was taken off its `owner` with an argument of their own, and `then` may
 * hand the owner to its own method.
 */
export function refuseStrays(owner: unknown, name: string, takes: number, given: ArrayLike<unknown>): void {
  let at = takes;
  while (at < given.length && given[at] === undefined) at++;
  if (at >= given.length) return;
  const [item, index, list] = Array.from(given);
  const isDetached = !(name in Object(owner));
  const isItem = (typeof index === "number" || typeof index === "string") && list && Object(list)[index] === item;
  const isMapped = takes === 1 && (isItem || (isDetached && typeof index === "number"));
  if (isMapped || (takes === 0 && (isDetached || item === owner || item instanceof Event))) return;
  const stray = given[at];
  const found =
    Object(stray) === stray ? `of type ${Object.prototype.toString.call(stray).slice(8, -1)}` : String(stray);
  const expected = `${takes === 0 ? "no" : `at most ${takes}`} argument${takes === 1 ? "" : "s"}`;
  const hint = typeof stray === "number" && /read|write|upload/.test(name) ? "; subarray() gives a part" : "";
  throw new CrossoverError(
    "invalid-argument",
    `argument ${at + 1} of ${name} is ${found}; expected ${expected}${hint}`,
  );
}

type Call = (...given: never[]) => unknown;

/** `call`, which refuses arguments past its own, and fails only as `fail` lets it: `guard` or `guardAsync`. */
export function strict<C extends Call>(
  name: string,
  fail: (call: () => unknown) => unknown,
  call: C,
  takes = call.length,
): C {
  return function (this: unknown, ...given: never[]) {
    return fail(() => {
      refuseStrays(this, name, takes, given);
      return call(...given);
    });
  } as C;
}
