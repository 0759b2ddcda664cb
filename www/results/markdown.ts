import type { Report, Sweep } from "../compare/types.ts";
import type { Language } from "../words/language.ts";
import { adapterName, advice } from "./notes.ts";
import { describe, GROUPS, rows, verdicts } from "./rows.ts";
import type { Saved } from "./saved.ts";
import { sweepNotes } from "./sweep-notes.ts";
import { answers, sweepNames, sweepTable, sweepTitle } from "./sweeps.ts";

export function toMarkdown({ report, sweeps }: Saved, language: Language): string {
  const names = sweepNames(sweeps, language);
  const blocks = [
    ...sweeps.flatMap((sweep, index) => sweepBlocks(sweep, names[index], language)),
    ...(report ? reportBlocks(report, language) : []),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function reportBlocks(report: Report, language: Language): string[] {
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
    table([words.columns, ...lines]),
  ];
}

function sweepBlocks(sweep: Sweep, name: string, language: Language): string[] {
  return [
    `**${plain(`${name} · ${sweepTitle(sweep, language)}`)}**`,
    ...sweepNotes(sweep, language).map(plain),
    bullets(answers(sweep, false, language)),
    table(sweepTable(sweep, language)),
  ];
}

const bullets = (sentences: [string, string][]): string => sentences.map(([, line]) => `- ${plain(line)}`).join("\n");

function table([header, ...body]: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map(plain).join(" | ")} |`;
  return [header, header.map(() => "---"), ...body].map(line).join("\n");
}

/** A sweep's name, or an adapter's, may come from someone else's file, and must stay text. */
const plain = (text: string): string => text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>|&~!#@$]/g, "\\$&");
