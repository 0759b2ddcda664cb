import { parseExpressionAt } from "acorn";
import { transformSync } from "esbuild";

export const parseFunction = (source) => parseExpressionAt(source, 0, { ecmaVersion: "latest" });

/** In the order of the source. */
export const childrenOf = (node) =>
  Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === "string")
    .sort((a, b) => a.start - b.start);

function reprint(source, options) {
  const { code } = transformSync(`run = ${source}`, options);
  return code.replace(/^run ?= ?/, "").replace(/;\n$/, "");
}

export const minify = (source) => reprint(source, { minify: true });
export const tidy = (source) => reprint(source, {});
