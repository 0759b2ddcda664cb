// Rust's built-in checks, such as that of an index, each carry a message and a place in the source. A check that only traps
// is smaller. A panic that was given words of its own still logs them.
import { nameOf, pathOf } from "./text.js";

const FAILED_CHECK =
  /^core::(panicking::(panic_bounds_check|panic_const|assert_failed)|(slice|str)::[\w:]+_fail|option::unwrap_failed|cell::panic_)/;
// Only wgpu's panic about an unknown texture format names one, and nothing here makes a texture.
const TEXTURE_FORMAT_NAME = /^wgpu_types::[\w:]+::TextureFormat.*Debug::fmt/;
// Text is escaped, at the cost of Unicode's tables, only for a failed slice or a boxed error that is shown with `{:?}`.
// Errors are shown with `{}`.
const ESCAPED_TEXT = /(^char|::StringError) as core::fmt::Debug::fmt/;
const NEVER_SHOWN = [FAILED_CHECK, TEXTURE_FORMAT_NAME, ESCAPED_TEXT];

/** @param {string[]} fields */
export const silenceChecks = (fields) =>
  fields.map((field) =>
    field.startsWith("(func ") && NEVER_SHOWN.some((it) => it.test(pathOf(nameOf(field))))
      ? field.replace(/\n.*/s, "\n  (unreachable))")
      : field,
  );
