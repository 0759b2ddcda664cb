// Why a loop cannot run, with its file and its line.
import { CrossoverError, type ErrorCode } from "../../library/error.ts";
import type { Language } from "../../words/language.ts";
import { en, type LoopWords } from "../../words/loops/en.ts";
import { loopWords } from "../../words/loops/index.ts";
import type { Finding } from "./inspect.ts";

export interface Fault {
  code: ErrorCode;
  line?: number;
  reason: (words: LoopWords) => string;
  /** What could be done about it. */
  finding?: Finding;
}

export function faultFound(finding: Finding): Fault {
  const reason = (words: LoopWords): string => {
    if (finding.kind === "syntax") return finding.message;
    if (finding.kind === "renamed") return words.renamed(finding.old);
    if (finding.kind === "miscounted") return words.miscounted(finding.name, finding.given, finding.taken);
    return words[finding.kind];
  };
  return { code: "compile", line: "line" in finding ? finding.line : undefined, reason, finding };
}

/** The failures that are about the module. The others are about the device, or are a cancellation. */
export function faultThrown(problem: unknown): Fault | undefined {
  if (!(problem instanceof CrossoverError)) return undefined;
  const { code, message } = problem;
  const [start = "", line] = message.match(/^line (\d+): /) ?? [];
  if (!line && !["compile", "invalid-argument", "load-failed"].includes(code)) return undefined;
  return { code, line: Number(line) || undefined, reason: () => message.slice(start.length) };
}

/** Its message is English, as every CrossoverError's is, and the element says it in the reader's language. */
export function errorFor({ code, line, reason }: Fault, file: string | undefined, language: Language): CrossoverError {
  const tell = (words: LoopWords): string => words.cannotRun(file ?? words.yourLoop, line, reason(words));
  return Object.assign(new CrossoverError(code, tell(en)), { say: () => tell(loopWords(language)) });
}
