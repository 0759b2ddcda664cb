// Cuts a failing program down, a statement or an expression at a time, while it still fails in the same way.
import { runInNewContext } from "node:vm";
import { copyArguments } from "./arguments.js";
import { expectationOf } from "./reference/expectation.js";
import { childrenOf, parseFunction, tidy } from "./syntax.js";

const isStatement = ({ type }) => /Statement$|Declaration$/.test(type);
const isExpression = ({ type }) => /Expression$/.test(type) && !/Function/.test(type);
const isOperand = (node) => isExpression(node) || node.type === "Identifier" || node.type === "Literal";
const nodesOf = (node) => [node, ...childrenOf(node).flatMap(nodesOf)];

/** Shorter sources, those that lose the most first. */
function* simplifications(source) {
  const textOf = ({ start, end }) => source.slice(start, end);
  const edits = nodesOf(parseFunction(source).body).flatMap((node) => {
    const children = childrenOf(node);
    let texts = [];
    if (node.type === "BlockStatement") texts = [textOf(node).slice(1, -1)];
    else if (isStatement(node)) texts = ["", ";", ...children.filter(isStatement).map(textOf)];
    else if (node.type === "SwitchCase") texts = [""];
    else if (isExpression(node)) texts = ["1", ...children.filter(isOperand).map((child) => `(${textOf(child)})`)];
    return texts.map((text) => ({ node, text, saved: node.end - node.start - text.length }));
  });
  for (const { node, text } of edits.filter(({ saved }) => saved > 0).sort((a, b) => b.saved - a.saved)) {
    yield { key: `${textOf(node)} → ${text}`, source: source.slice(0, node.start) + text + source.slice(node.end) };
  }
}

function withoutUnusedParameters({ source, args }) {
  const { params, body } = parseFunction(source);
  const names = new Set(nodesOf(body).map(({ name }) => name));
  const used = (_, place) => names.has(params[place].name);
  const list = params.filter(used).map(({ name }) => name);
  return { source: `(${list.join(", ")}) => ${source.slice(body.start, body.end)}`, args: args.filter(used) };
}

/** Undefined for a program that a cut has left with no declaration, no end, or no one right answer. */
function usableExpectation(program) {
  try {
    const context = { args: copyArguments(program.args) };
    runInNewContext(`"use strict"; (${program.source})(...args)`, context, { timeout: 50 });
    return expectationOf(program);
  } catch {
    return undefined;
  }
}

/** `failsAlike(program, expectation)` runs it, which is slow, so a cut that it turns down is not tried again. */
export async function shrink(program, failsAlike) {
  const turnedDown = new Set();
  async function smaller(best) {
    for (const { key, source } of simplifications(best.source)) {
      const candidate = { ...best, source };
      const expectation = !turnedDown.has(key) && usableExpectation(candidate);
      if (!expectation) continue;
      if (await failsAlike(candidate, expectation)) return smaller(candidate);
      turnedDown.add(key);
    }
    return best;
  }
  const smallest = await smaller(program);
  const { source, args } = withoutUnusedParameters(smallest);
  const neat = { ...smallest, source: tidy(source), args };
  const expectation = usableExpectation(neat);
  return expectation && (await failsAlike(neat, expectation)) ? neat : smallest;
}
