// A first `export default` for a pasted function, guessed from how it uses its parameters.
import type * as acorn from "acorn";
import { simple } from "acorn-walk";

interface Uses {
  arrays: Set<string>;
  /** Arrays whose elements index others. */
  indices: Set<string>;
  /** Numbers that end a loop or go into an index. */
  extents: Set<string>;
  /** By which an index is multiplied. */
  strides: (string | number)[];
}

const nameOf = (node: acorn.AnyNode): string => (node.type === "Identifier" ? node.name : "");

function usesIn(code: acorn.Function): Uses {
  const uses: Uses = { arrays: new Set(), indices: new Set(), extents: new Set(), strides: [] };
  const values = new Map<string, acorn.Node>();
  const noteIndex = (index: acorn.Node): void =>
    simple(index, {
      MemberExpression: ({ object, computed }) => computed && uses.indices.add(nameOf(object)),
      BinaryExpression({ operator, left, right }) {
        if (operator !== "*") return;
        for (const side of [left, right])
          uses.strides.push(side.type === "Literal" ? Number(side.value) : nameOf(side));
      },
      Identifier({ name }) {
        uses.extents.add(name);
        const value = values.get(name);
        if (value && values.delete(name)) noteIndex(value);
      },
    });
  simple(code.body, {
    VariableDeclarator: ({ id, init }) => init && values.set(nameOf(id), init),
    MemberExpression({ object, property, computed }) {
      uses.arrays.add(nameOf(object));
      if (computed) noteIndex(property);
    },
    ForOfStatement: ({ right }) => uses.arrays.add(nameOf(right)),
    ForStatement: ({ test }) => test && simple(test, { Identifier: ({ name }) => uses.extents.add(name) }),
  });
  return uses;
}

export function exportFor(name: string, code: acorn.Function): string {
  const { arrays, indices, extents, strides } = usesIn(code);
  const parameters = code.params.map((each) => nameOf(each.type === "AssignmentPattern" ? each.left : each));
  const isSquare = strides.some((stride) => typeof stride === "string" && stride && parameters.includes(stride));
  const width = Math.max(1, ...strides.filter((stride): stride is number => Number.isInteger(stride)));
  const length = [...(width > 1 ? [width] : []), "n", ...(isSquare ? ["n"] : [])].join(" * ");
  const value = (parameter: string): string => {
    if (!arrays.has(parameter)) return extents.has(parameter) ? "n" : "0.5";
    if (indices.has(parameter)) return `new Int32Array(${length}).map(() => n * random())`;
    return `new Float32Array(${length}).map(random)`;
  };
  return [
    "export default {",
    `  name: "${name}",`,
    `  run: ${name},`,
    "  inputs: (n, random) => [",
    ...parameters.map((parameter) => `    ${value(parameter)},${parameter && ` // ${parameter}`}`),
    "  ],",
    `  sizes: ${isSquare ? "[16, 1024]" : "[256, 2 ** 20]"},`,
    `  unit: "${isSquare ? "rows" : "elements"}",`,
    "};",
  ].join("\n");
}
