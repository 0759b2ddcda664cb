// Fits wasm-bindgen's JavaScript to how www/library/fetch-wasm.ts loads it.
import { createHash } from "node:crypto";
import { capture, ofKind } from "./text.js";

/**
 * wasm-bindgen ends the name of each import with 16 random digits, which gzip cannot shrink. This numbers them. One hash
 * of all the names still tells a file from the glue of another build.
 * @param {string[]} fields
 * @param {string} glue
 * @returns {[fields: string[], glue: string]}
 */
export function numberImports(fields, glue) {
  const imports = ofKind(fields, "import");
  const from = capture(imports[0], /("[^"]+")/);
  const names = imports.map((field) => capture(field, new RegExp(`${from} "(\\w+)"`)));
  const hash = `"${createHash("sha256").update(names.join()).digest("hex").slice(0, 6)}"`;
  const renamed = new Map(
    imports.map((field, index) => [field, field.replace(`${from} "${names[index]}"`, `${hash} "${index}"`)]),
  );
  return [
    fields.map((field) => renamed.get(field) ?? field),
    glue
      .replace(from, hash)
      .replace(/\w+(?=: function\()/g, (name) => (names.includes(name) ? `${names.indexOf(name)}` : name)),
  ];
}

const LOADER = `
export default async function start(module) {
  __wbg_finalize_init(await WebAssembly.instantiate(module, __wbg_get_imports()), module);
}
export async function addPart(module) {
  const { exports } = await WebAssembly.instantiate(module, { first: wasm });
  wasm = { ...wasm, ...exports };
}`;

const LOADER_TYPES = `
export default function start(module: WebAssembly.Module): Promise<void>;
/** Links the second part of a file that has been split. */
export function addPart(module: WebAssembly.Module): Promise<void>;
`;

/**
 * wasm-bindgen's own loader names a wasm file that may not exist, which stops a bundler.
 * @param {string} glue
 */
export const replaceLoader = (glue) => capture(glue, /^(.*)\nasync function __wbg_load\(/s) + LOADER;

/** @param {string} declarations */
export const replaceLoaderTypes = (declarations) =>
  capture(declarations, /^(.*)\nexport type InitInput /s) + LOADER_TYPES;
