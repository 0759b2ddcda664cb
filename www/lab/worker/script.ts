// The user's main.js, as a module.
import { getLineInfo, type Node, parse, type ThrowStatement } from "acorn";
import { simple } from "acorn-walk";
import { type Place, SCRIPT } from "../protocol.ts";

const LIBRARY_NAMES: unknown[] = ["gpu-crossover", "./crossover.js"];
/** How the module that stands for the library finds it. */
const LIBRARY_KEY = "gpu-crossover lab library";

/** A mistake that is found before the script runs. */
export class Refusal extends SyntaxError {
  constructor(
    message: string,
    readonly place: Place,
  ) {
    super(message);
  }
}

const moduleUrl = (source: string): string => URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

export class Script {
  readonly #source: string;
  readonly #throws: ThrowStatement[] = [];
  #url: string | undefined;

  constructor(source: string) {
    this.#source = source;
  }

  /** Runs the module's top level, with `library` as what it imports from "gpu-crossover". */
  async load(library: object): Promise<{ default?: unknown }> {
    let tree: Node;
    try {
      tree = parse(this.#source, { ecmaVersion: "latest", sourceType: "module" });
    } catch (mistake) {
      // The browser has the last word on syntax, but does not say where it went wrong.
      const place = this.#at((mistake as { pos?: number }).pos ?? 0);
      return this.#import(this.#source).catch((error) => {
        throw error instanceof SyntaxError && !this.placeIn(error.stack) ? new Refusal(error.message, place) : error;
      });
    }
    simple(tree, { ThrowStatement: (node) => void this.#throws.push(node) });
    return this.#import(this.#link(tree, library));
  }

  #import(source: string): Promise<{ default?: unknown }> {
    this.#url = moduleUrl(source);
    return import(this.#url);
  }

  /** A worker has no import map, so the library's name is replaced by an address. Every line keeps its number. */
  #link(tree: Node, library: object): string {
    const names = Object.keys(library);
    const specifiers: Node[] = [];
    const visit = (node: { source?: Node | null; specifiers?: Node[] }): void => {
      const { source } = node;
      if (source?.type !== "Literal") return;
      const name: string = Reflect.get(source, "value");
      if (LIBRARY_NAMES.includes(name)) {
        specifiers.push(source);
        for (const specifier of node.specifiers ?? []) this.#checkImport(specifier, names);
      } else if (node.specifiers && !URL.canParse(name)) {
        const message = `cannot import "${name}"; expected "gpu-crossover" or a whole URL. Other files are in \`files\``;
        throw new Refusal(message, this.#at(source.start));
      }
    };
    simple(tree, {
      ImportDeclaration: visit,
      ImportExpression: visit,
      ExportNamedDeclaration: visit,
      ExportAllDeclaration: visit,
    });

    Reflect.set(globalThis, Symbol.for(LIBRARY_KEY), library);
    const address = moduleUrl(`export const { ${names} } = globalThis[Symbol.for("${LIBRARY_KEY}")];`);
    return specifiers
      .sort((one, other) => other.start - one.start)
      .reduce((source, { start, end }) => `${source.slice(0, start)}"${address}"${source.slice(end)}`, this.#source);
  }

  #checkImport(specifier: Node, names: string[]): void {
    const name = specifier.type === "ImportDefaultSpecifier" ? "default" : Reflect.get(specifier, "imported")?.name;
    if (name === undefined || names.includes(name)) return;
    throw new Refusal(`gpu-crossover has no export ${name}; it has ${names.join(", ")}`, this.#at(specifier.start));
  }

  #at(offset: number): Place {
    const { line, column } = getLineInfo(this.#source, offset);
    return { file: SCRIPT, line, column: column + 1 };
  }

  /** The script's innermost frame in a stack trace. */
  placeIn(stack: unknown): Place | undefined {
    if (!this.#url || typeof stack !== "string") return undefined;
    const [, line, column] = /^(\d+):(\d+)/.exec(stack.split(`${this.#url}:`)[1] ?? "") ?? [];
    return line ? { file: SCRIPT, line: Number(line), column: Number(column) } : undefined;
  }

  /** Only an Error has a stack. For anything else: the `throw` that can have thrown it, if there is just one. */
  placeOfThrow(value: unknown): Place | undefined {
    const suspects = this.#throws.filter(({ argument }) =>
      argument.type === "Literal" ? argument.value === value : argument.type !== "NewExpression",
    );
    const certain = suspects.filter(({ argument }) => argument.type === "Literal");
    const [only, other] = certain.length > 0 ? certain : suspects;
    return only && !other ? this.#at(only.start) : undefined;
  }
}
