import type { Language } from "../words/language.ts";
import { adapterName, advice, allowance } from "./notes.ts";
import { columns, describe, GROUPS, rows, verdicts } from "./rows.ts";
import type { Saved } from "./saved.ts";
import { sweepNotes } from "./sweep-notes.ts";
import { answers, sweepNames, sweepTable, sweepTitle } from "./sweeps.ts";
import type { AnyReport, AnySweep } from "./types.ts";

export function toMarkdown({ report, sweeps }: Saved, language: Language): string {
  const names = sweepNames(sweeps, language);
  const blocks = [
    ...sweeps.flatMap((sweep, index) => sweepBlocks(sweep, names[index], language)),
    ...(report ? reportBlocks(report, language) : []),
    ...[...new Set([...sweeps, report].flatMap((each) => each?.source ?? []))].map(fenced),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function reportBlocks(report: AnyReport, language: Language): string[] {
  const { words } = language;
  const { device } = report;
  const noGpu = device.reason ? `${words.cpuOnly} (${device.reason})` : words.cpuOnly;
  const lines = rows(report, Object.values(GROUPS).flat(), language).map(({ name, skipped = "", measured }) =>
    measured
      ? [name, `${measured.median} (${measured.spread})`, measured.rate, measured.speedup, measured.verdict]
      : [name, skipped, "", "", ""],
  );
  return [
    `**${plain(describe(report, language))}**`,
    plain(device.backend === "cpu" ? noGpu : `${words.adapter}: ${adapterName(device, words)}`),
    device.software ? plain(words.software) : "",
    bullets(verdicts(report, language)),
    plain(advice(report, language) ?? ""),
    table([columns(report, words), ...lines]),
    plain(allowance(report, language)),
  ];
}

function sweepBlocks(sweep: AnySweep, name: string, language: Language): string[] {
  return [
    `**${plain(`${name} · ${sweepTitle(sweep, language)}`)}**`,
    ...sweepNotes(sweep, language).map(plain),
    bullets(answers(sweep, false, language)),
    table(sweepTable(sweep, language)),
  ];
}

/** The fence is longer than any row of backticks within. */
function fenced(source: string): string {
  const longest = (source.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}js\n${source.trimEnd()}\n${fence}`;
}

const bullets = (sentences: [string, string][]): string => sentences.map(([, line]) => `- ${plain(line)}`).join("\n");

function table([header, ...body]: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map(plain).join(" | ")} |`;
  return [header, header.map(() => "---"), ...body].map(line).join("\n");
}

/** A sweep's name, or an adapter's, may come from someone else's file, and must stay text. */
const plain = (text: string): string => text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>|&~!#@$]/g, "\\$&");
