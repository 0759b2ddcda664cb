// Cuts a module in two, so that a first call need not wait for code that only later calls run. The second part imports
// the first one's memory, tables and functions, and fills the gaps in its table. Binaryen's wasm-split does the same,
// but its npm package lacks that tool.
import { fail } from "../shell.js";
import { capture, NAME, nameOf, ofKind, pathOf } from "./text.js";

const CALL = new RegExp(`(?<=\\((?:call|return_call|ref\\.func) )${NAME.source}`, "g");
/** LLVM keeps one name for functions with the same code, so the name of a short one says little about its callers. */
const SHORT_LINES = 100;

/**
 * @typedef {object} Later what is not called until the second part has been loaded
 * @property {RegExp} exports
 * @property {RegExp} pointers the paths of functions that are called through the table, as futures and `dyn` methods are
 */

/**
 * @param {string[]} fields
 * @param {Later} later
 * @param {string} build tells a part from that of another build, which then fails to link
 * @returns {[first: string[], second: string[]]}
 */
export function split(fields, later, build) {
  const bodies = new Map(ofKind(fields, "func").map((body) => [nameOf(body), body]));
  const callees = (/** @type {string} */ name) => bodies.get(name)?.match(CALL) ?? [];
  const [table] = ofKind(fields, "elem");
  const head = capture(table, /^(\(elem \$0 \(table \$0\) \(i32\.const 1\) func) /);
  const pointers = table.slice(head.length).match(NAME) ?? [];
  const exports = ofKind(fields, "export");
  const laterExports = exports.filter((field) => later.exports.test(capture(field, /"(.*?)"/)));
  const isLong = (/** @type {string} */ name) => (bodies.get(name) ?? "").split("\n").length > SHORT_LINES;

  const isListed = (/** @type {string} */ name) => later.pointers.test(pathOf(name));
  // Whatever has the same code as a short caller of later code calls that code too.
  const isLater = (/** @type {string} */ name) =>
    isListed(name) && [name, ...callees(name)].some((each) => isListed(each) && isLong(each));
  function reach(/** @type {string[]} */ roots) {
    const reached = new Set(roots);
    for (const name of reached) for (const callee of callees(name)) reached.add(callee);
    return reached;
  }

  const entries = exports.filter((field) => !laterExports.includes(field)).map(nameOf);
  // Calls through the table cannot be followed, so an export that enters the later code at all may meet a gap.
  const entered = [...reach(entries)].find(isLater);
  if (entered) fail(`An export of the first part reaches ${pathOf(entered)}. List it among the later exports.`);
  const needed = reach([...entries, ...pointers.filter((name) => !isLater(name))]);
  const moved = new Map([...bodies].filter(([name]) => !needed.has(name)));

  const called = new Set([...[...moved.keys()].flatMap(callees), ...laterExports.map(nameOf)]);
  const functions = [...ofKind(fields, "import").map((field) => capture(field, /(\(func .*)\)$/)), ...bodies.values()];
  // The first line of a definition is what an import of it says.
  const shared = [
    ...["memory", "table"].flatMap((kind) => ofKind(fields, kind)),
    ...ofKind(fields, "global").map((field) => field.replace(/ \(\w+\.const .*/, ")")),
    ...functions
      .filter((field) => called.has(nameOf(field)) && !moved.has(nameOf(field)))
      .map((field) => field.replace(/\n.*/s, ")")),
  ];
  const label = (/** @type {number} */ index) => (index === 0 ? build : `$${index}`);

  const gone = new Set([table, ...laterExports, ...moved.values()]);
  const first = [
    ...fields.filter((field) => !gone.has(field)),
    "(func $absent (unreachable))",
    `${head} ${pointers.map((name) => (moved.has(name) ? "$absent" : name)).join(" ")})`,
    ...shared.map((field, index) => `(export "${label(index)}" (${capture(field, /(\w+)/)} ${nameOf(field)}))`),
  ];
  const second = [
    ...ofKind(fields, "type"),
    ...shared.map((field, index) => `(import "first" "${label(index)}" ${field})`),
    ...pointers.flatMap((name, index) =>
      moved.has(name) ? [`(elem (table $0) (i32.const ${index + 1}) func ${name})`] : [],
    ),
    ...laterExports,
    ...moved.values(),
  ];
  return [first, second];
}
