// A wasm module as wasm-dis prints it: a list of fields, each of which starts a line that is indented by one space.
import { fail } from "../shell.js";

/** The name of a function, a global, a table or a memory. */
export const NAME = /\$(?:"(?:[^"\\]|\\.)*"|[^\s()]+)/g;

/** @param {string} text */
export const parse = (text) =>
  text
    .slice(0, text.lastIndexOf("\n)"))
    .split(/\n (?=\(|;;)/)
    .slice(1);

/** @param {string[]} fields */
export const print = (fields) => `(module\n ${fields.join("\n ")}\n)\n`;

/**
 * @param {string[]} fields
 * @param {string} kind such as "func" or "export"
 */
export const ofKind = (fields, kind) => fields.filter((field) => field.startsWith(`(${kind} `));

/**
 * What a field defines, imports or exports.
 * @param {string} field
 */
export const nameOf = (field) => capture(field, new RegExp(`(${NAME.source})`));

/**
 * @param {string} text
 * @param {RegExp} pattern with one group
 */
export function capture(text, pattern) {
  return pattern.exec(text)?.[1] ?? fail(`Expected ${pattern} in: ${text.slice(0, 200)}`);
}

/**
 * A name without the brackets and crate hashes in which Rust's two manglings differ.
 * @param {string} name
 */
export const pathOf = (name) => name.replace(/[$"<>]|\[\w+\]/g, "");
