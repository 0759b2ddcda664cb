// Rust's built-in checks, such as that of an index, each carry a message and a place in the source. A check that only traps
// is smaller. A panic that was given words of its own still logs them.
import { nameOf, pathOf } from "./text.js";

const FAILED_CHECK =
  /^core::(panicking::(panic_bounds_check|panic_const|assert_failed)|(slice|str)::[\w:]+_fail|option::unwrap_failed|cell::panic_)/;

/** @param {string[]} fields */
export const silenceChecks = (fields) =>
  fields.map((field) =>
    field.startsWith("(func ") && FAILED_CHECK.test(pathOf(nameOf(field)))
      ? field.replace(/\n.*/s, "\n  (unreachable))")
      : field,
  );
