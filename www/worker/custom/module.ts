// Imports a job's module, and gives its failures their lines.
import { parse } from "acorn";
import { invalid, type Job, readJob } from "../../compare/custom/job.ts";
import type { JobArgument } from "../../compare/custom/types.ts";
import { asCrossoverError, CrossoverError } from "../../library/error.ts";
import type { JobModule } from "./protocol.ts";

export interface Loaded {
  /** The default export. */
  given: unknown;
  job: Job;
  picture?: (...args: JobArgument[]) => unknown;
  /** `run` is in the module's own text, and not imported. */
  holdsRun: boolean;
}

const LINE_BREAK = /\r\n?|\n/g;

const atLine = (line: number | string | undefined, message: string): string =>
  line ? `line ${line}: ${message}` : message;

export class ModuleLoader {
  readonly #text: string;
  readonly #url: string;
  readonly #isSandboxed: boolean;
  #loading: Promise<Loaded> | undefined;

  constructor({ text, url }: JobModule) {
    this.#text = text;
    this.#url = url ?? URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
    this.#isSandboxed = url === undefined;
  }

  /** The module's code first runs here. */
  async use<T>(work: (loaded: Loaded) => Promise<T>): Promise<T> {
    this.#loading ??= this.#load();
    const loaded = await this.#loading;
    try {
      return await work(loaded);
    } catch (thrown) {
      const { code, message, cause } = asCrossoverError(thrown);
      const isElsewhere = !loaded.holdsRun && message.startsWith("line ");
      throw new CrossoverError(code, isElsewhere ? `in run, ${message}` : atLine(this.#lineOf(cause), message));
    }
  }

  async #load(): Promise<Loaded> {
    const { default: given, picture } = await import(this.#url).catch((thrown) => {
      throw this.#explain(thrown);
    });
    const job = readJob(given, "the default export");
    if (picture !== undefined && typeof picture !== "function") throw invalid("picture", picture, "a function");
    const start = this.#text.indexOf(job.source);
    // With as many lines before it as in the module, the compiler's lines are the module's.
    const before = this.#text.slice(0, Math.max(start, 0)).match(LINE_BREAK)?.length ?? 0;
    return { given, job: { ...job, source: "\n".repeat(before) + job.source }, picture, holdsRun: start >= 0 };
  }

  #explain(thrown: unknown): CrossoverError {
    const line = this.#lineOf(thrown);
    if (line) return new CrossoverError("invalid-argument", atLine(line, `the module threw ${String(thrown)}`));
    try {
      // The browser has the last word on syntax, but does not say where it went wrong.
      const { body } = parse(this.#text, { ecmaVersion: "latest", sourceType: "module", locations: true });
      const imported = this.#isSandboxed && body.find((node) => "source" in node && node.source);
      if (imported) {
        const message = "a module from the editor, a link or a file can import nothing";
        return new CrossoverError("invalid-argument", atLine(imported.loc?.start.line, message));
      }
    } catch (mistake) {
      const { loc } = mistake as { loc?: { line: number } };
      if (thrown instanceof SyntaxError) return new CrossoverError("compile", atLine(loc?.line, thrown.message));
    }
    return new CrossoverError("load-failed", `the module did not load: ${String(thrown)}`);
  }

  /** The module's innermost line in a stack trace. */
  #lineOf(thrown: unknown): string | undefined {
    return thrown instanceof Error ? /^\d+/.exec(String(thrown.stack).split(`${this.#url}:`)[1] ?? "")?.[0] : undefined;
  }
}
