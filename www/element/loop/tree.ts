// A module's syntax tree, which is all that the page reads of it before Run.
import * as acorn from "acorn";

export const parse = (text: string): acorn.Program =>
  acorn.parse(text, { ecmaVersion: "latest", sourceType: "module", locations: true });

export const defaultExport = ({ body }: acorn.Program): acorn.ExportDefaultDeclaration | undefined =>
  body.find((node) => node.type === "ExportDefaultDeclaration");

/** The properties of an exported object literal. A spread could hide any, and gives none. */
export function fieldsOf({ declaration }: acorn.ExportDefaultDeclaration): Map<unknown, acorn.Expression> {
  const properties = declaration.type === "ObjectExpression" ? declaration.properties : [];
  if (!properties.every((each) => each.type === "Property")) return new Map();
  return new Map(properties.map(({ key, value }) => [key.type === "Identifier" ? key.name : constant(key), value]));
}

/** The value of literals, lists of them, and the ways in which people write a size. */
export function constant(node: acorn.AnyNode | null | undefined): unknown {
  if (node?.type === "Literal") return node.value;
  if (node?.type === "ArrayExpression") return node.elements.map(constant);
  if (node?.type !== "BinaryExpression") return undefined;
  const [left, right] = [Number(constant(node.left)), Number(constant(node.right))];
  const values: Record<string, number> = {
    "**": left ** right,
    "*": left * right,
    "<<": right >= 0 ? left << right : 0,
  };
  return values[node.operator];
}
