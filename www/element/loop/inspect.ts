// What a module's text shows without being run: its syntax, and whether it exports a job.
import type * as acorn from "acorn";
import { full } from "acorn-walk";
import { exportFor } from "./template.ts";
import { defaultExport, fieldsOf, parse } from "./tree.ts";

export type Finding =
  | { kind: "syntax"; line: number; message: string }
  | { kind: "imports"; line: number }
  | { kind: "empty" }
  /** `mended` is the text with an export for the function `name`, in place of any that it had. */
  | ({ name: string; mended: string } & (
      | { kind: "bare" }
      | { kind: "renamed"; line: number; old: string }
      | { kind: "miscounted"; line: number; given: number; taken: number }
    ));

type Named = { name: string; code: acorn.Function };

/** For a function that was pasted without one. */
const NAME = "loop";

const lineOf = (node: acorn.Node): number => node.loc?.start.line ?? 1;
const isFunction = (node?: acorn.Node | null): node is acorn.Function => node?.type.includes("Function") ?? false;

function nodesIn(root: acorn.Node): acorn.AnyNode[] {
  const nodes: acorn.AnyNode[] = [];
  full(root, (node) => nodes.push(node));
  return nodes;
}

export function inspect(text: string): Finding | undefined {
  try {
    // Its walks too can run out of stack.
    return inspectProgram(text, parse(text));
  } catch (problem) {
    const { message, loc } = problem as SyntaxError & { loc?: acorn.Position };
    const syntax = { kind: "syntax", line: loc?.line ?? 1, message: message.replace(/ \(\d+:\d+\)$/, "") } as const;
    // A function with no name is not a statement.
    return (/^\s*function\s*\(/.test(text) && inspectNamed(text, 0)) || syntax;
  }
}

function inspectProgram(text: string, program: acorn.Program): Finding | undefined {
  const { body } = program;
  const imported = body.find((node) => "source" in node && node.source);
  if (imported) return { kind: "imports", line: lineOf(imported) };
  if (body.some(exportsDefaultByName)) return undefined;

  const exported = defaultExport(program);
  if (exported && isFunction(exported.declaration)) {
    const { start, id } = exported.declaration;
    const rest = text.slice(0, exported.start) + text.slice(start);
    return id ? inspect(rest) : inspectNamed(rest, exported.start);
  }
  const functions = body.flatMap(functionsIn);
  if (exported) return inspectExport(text, program, exported, functions);
  const nameless = body.find((node) => node.type === "ExpressionStatement" && isFunction(node.expression));
  if (nameless) return inspectNamed(text, nameless.start);
  const main = mainOf(functions);
  return main ? { kind: "bare", ...mend(text, main) } : { kind: "empty" };
}

function inspectNamed(text: string, start: number): Finding | undefined {
  const before = text.slice(0, start);
  return inspect(`${before}const ${NAME} = ${text.slice(start).trimStart()}`);
}

const exportsDefaultByName = (node: acorn.AnyNode): boolean =>
  node.type === "ExportNamedDeclaration" &&
  node.specifiers.some(
    ({ exported }) => (exported.type === "Identifier" ? exported.name : exported.value) === "default",
  );

function functionsIn(statement: acorn.AnyNode): Named[] {
  const node = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
  if (node?.type === "FunctionDeclaration" && node.id) return [{ name: node.id.name, code: node }];
  if (node?.type !== "VariableDeclaration") return [];
  return node.declarations.flatMap(({ id, init }) =>
    id.type === "Identifier" && isFunction(init) ? [{ name: id.name, code: init }] : [],
  );
}

/** The last that has a loop, since helpers tend to come first. */
function mainOf(functions: Named[]): Named | undefined {
  const candidates = functions.filter(({ name }) => name !== "picture");
  const loops = ({ code }: Named): boolean => nodesIn(code).some(({ type }) => /^(For|While|DoWhile)/.test(type));
  return candidates.findLast(loops) ?? candidates.at(-1);
}

function mend(text: string, { name, code }: Named, old?: acorn.Node) {
  const addition = exportFor(name, code);
  const mended = old ? text.slice(0, old.start) + addition + text.slice(old.end) : `${text.trimEnd()}\n\n${addition}\n`;
  return { name, mended };
}

/** Finds what pasting another function into an example leaves behind. */
function inspectExport(
  text: string,
  program: acorn.Program,
  exported: acorn.ExportDefaultDeclaration,
  functions: Named[],
): Finding | undefined {
  const fields = fieldsOf(exported);
  const [run, inputs] = [fields.get("run"), fields.get("inputs")];
  if (run?.type !== "Identifier") return undefined;

  const named = functions.find(({ name }) => name === run.name);
  if (!named) {
    const main = mainOf(functions);
    const isDeclared = program.body.some(
      (node) => node !== exported && nodesIn(node).some((each) => each.type === "Identifier" && each.name === run.name),
    );
    if (!main || isDeclared) return undefined;
    return { kind: "renamed", line: lineOf(run), old: run.name, ...mend(text, main, exported) };
  }
  if (!inputs) return { kind: "bare", ...mend(text, named, exported) };
  const { params } = named.code;
  const given = countGiven(inputs);
  if (given === undefined || given === params.length || params.some(({ type }) => type !== "Identifier")) return;
  return { kind: "miscounted", line: lineOf(inputs), given, taken: params.length, ...mend(text, named, exported) };
}

/** Where `inputs` plainly returns a list. */
function countGiven(inputs: acorn.Node): number | undefined {
  if (!isFunction(inputs)) return undefined;
  const last = inputs.body.type === "BlockStatement" ? inputs.body.body.at(-1) : inputs.body;
  const list = last?.type === "ReturnStatement" ? last.argument : last;
  if (list?.type !== "ArrayExpression" || list.elements.some((each) => each?.type === "SpreadElement"))
    return undefined;
  return list.elements.length;
}
