// Reading a call's arguments from wasm takes longer than a small kernel runs. So a call on DeviceArrays that is written
// just like a recent one is made again by its number.
import type { CoreDevice } from "#wasm/core";
import { arrayCores } from "./array.ts";

const MOST_CALLS = 64;
/** The options, and a matrix among them. */
const DEEPEST = 2;

type Fields = Record<string, unknown>;
type Given = [operation: number, first: unknown, second: unknown, third: unknown];

const isObject = (value: unknown): value is Fields => Object(value) === value;

/**
 * Adds all that `value` says to `words`. Returns false if it might say more later, or with `isStrict`, has a getter.
 */
function spell(value: unknown, words: unknown[], isStrict: boolean, depth = 0): boolean {
  if (!isObject(value) || Object.getPrototypeOf(value) !== Object.prototype) {
    words.push(value);
    return !isObject(value) || arrayCores.find(value) !== undefined;
  }
  const names = Object.getOwnPropertyNames(value);
  words.push(spell, names.length);
  for (const name of names) {
    if (depth === DEEPEST || (isStrict && Object.getOwnPropertyDescriptor(value, name)?.get)) return false;
    words.push(name);
    if (!spell(value[name], words, isStrict, depth + 1)) return false;
  }
  return true;
}

/** Undefined for a call that cannot be known again. The wasm reports whatever is wrong with it. */
function spellCall(given: Given, options: unknown, isStrict: boolean): unknown[] | undefined {
  const words: unknown[] = [];
  try {
    return given.every((value) => spell(value, words, isStrict)) && outOf(options) ? words : undefined;
  } catch {
    return undefined;
  }
}

const outOf = (options: unknown) => (options as Fields | undefined)?.out;

/** Gives a function that makes any operation's call. `options` is the one of `given` that holds them. */
export function callsOn(core: CoreDevice): (given: Given, options: unknown) => unknown {
  /** In step with the wasm's list. `arrays` is a result that is not `out` itself. */
  const known: { words: unknown[]; arrays?: Fields }[] = [];
  function forget(): void {
    known.length = 0;
    core.forgetCalls();
  }
  return (given, options) => {
    const spelt = known.length > 0 ? spellCall(given, options, false) : undefined;
    const index = spelt ? known.findIndex(({ words }) => isSame(words, spelt)) : -1;
    if (index >= 0) {
      core.repeat(index);
      const { arrays } = known[index];
      return arrays ? { ...arrays } : outOf(options);
    }
    if (known.length === MOST_CALLS) forget();
    const words = spellCall(given, options, true);
    const result = core.call(...given, words !== undefined);
    // Soon, so that no array outlives its last use by long.
    if (words && known.length === 0) setTimeout(forget);
    if (words) known.push({ words, arrays: result === outOf(options) ? undefined : { ...result } });
    return result;
  };
}

function isSame(one: unknown[], other: unknown[]): boolean {
  if (one.length !== other.length) return false;
  for (let at = 0; at < one.length; at++) if (!Object.is(one[at], other[at])) return false;
  return true;
}
