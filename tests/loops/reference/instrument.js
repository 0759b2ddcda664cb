// Rewrites a function so that its arithmetic, its tests and its elements go through `$$`. The engine still runs its
// scopes, calls and jumps.
import { childrenOf, parseFunction } from "../syntax.js";

const BIT_OPERATORS = ["|", "&", "^", "<<", ">>", ">>>", "~"];

/** Whether `parent` turns its operand into an integer at once, which makes a quotient of whole numbers exact. */
function takesInteger(parent) {
  if (parent.type === "CallExpression") return /^(floor|ceil|trunc)$/.test(parent.callee.property?.name);
  return BIT_OPERATORS.includes(parent.operator);
}

export function instrument(source) {
  /** The node's text, with each child as `change` gives it. */
  function spliced(node, change = (_, text) => text) {
    let [text, at] = ["", node.start];
    for (const child of childrenOf(node)) {
      // A shorthand property's key and value are one text.
      if (child.start < at) continue;
      text += source.slice(at, child.start) + change(child, emit(child, node));
      at = child.end;
    }
    return text + source.slice(at, node.end);
  }

  /** `change` gets the text of a place that can be read and assigned with no side effect. */
  function atPlace(target, change) {
    if (target.type !== "MemberExpression") return ` (${change(target.name)})`;
    return ` $$.within(${element(target)}, ($$element) => (${change("$$element.value")}))`;
  }

  const element = (node) => `$$.element((${emit(node.object, node)}), (${emit(node.property, node)}))`;

  function emit(node, parent) {
    const part = (name) => `(${emit(node[name], node)})`;
    const { operator } = node;
    switch (node.type) {
      case "BinaryExpression": {
        const exact = operator === "/" && takesInteger(parent);
        return ` $$.binary("${exact ? "quotient" : operator}", ${part("left")}, ${part("right")})`;
      }
      case "UnaryExpression":
        return ` $$.unary("${operator}", ${part("argument")})`;
      case "LogicalExpression":
        return ` $$.logical("${operator}", ${part("left")}, () => ${part("right")})`;
      case "MemberExpression":
        return node.computed ? ` ${element(node)}.value` : spliced(node);
      case "UpdateExpression":
        return atPlace(node.argument, (place) => {
          const assign = `${place} = $$.binary("${operator[0]}", $$old, 1)`;
          return `$$.within(${place}, ($$old) => (${assign}${node.prefix ? "" : ", $$old"}))`;
        });
      case "AssignmentExpression": {
        const plain = operator.slice(0, -1);
        if (plain === "") return spliced(node);
        return atPlace(node.left, (place) =>
          ["&&", "||", "??"].includes(plain)
            ? `$$.logical("${plain}", ${place}, () => ${place} = ${part("right")})`
            : `${place} = $$.binary("${plain}", ${place}, ${part("right")})`,
        );
      }
      default:
        return spliced(node, (child, text) => {
          if (node.type === "SwitchCase" ? child === node.test : child === node.discriminant) return ` +(${text})`;
          if (child === node.test) return ` $$.truth((${text}))`;
          if (node.type === "ForOfStatement" && child === node.right) return ` $$.each(${text})`;
          if (/^(For|While|DoWhile)/.test(node.type) && child === node.body) return `{ $$.step(); ${text} }`;
          return text;
        });
    }
  }

  return emit(parseFunction(source), {});
}
