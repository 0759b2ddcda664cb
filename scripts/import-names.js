// wasm-bindgen ends the name of each import with 16 random digits, which gzip cannot shrink. Four still tell a file from
// the glue of another build. Zeros take the place of the rest, so that nothing in the wasm moves.
import { readFileSync, writeFileSync } from "node:fs";
import { fail } from "./shell.js";

const HASHED_NAME = /(__wbg_\w+_[\da-f]{4})[\da-f]{12}/g;

/** @param {string} path a wasm file, or its glue */
export function flattenImportNames(path) {
  /** @type {Map<string, string>} */
  const names = new Map();
  const flattened = readFileSync(path, "latin1").replace(HASHED_NAME, (name, kept) => {
    if ((names.get(kept) ?? name) !== name) fail(`${name} and ${names.get(kept)} need more digits to differ.`);
    names.set(kept, name);
    return kept.padEnd(name.length, "0");
  });
  writeFileSync(path, flattened, "latin1");
}
