// Bars of speed, a group for each piece of work. Groups differ a hundredfold, so each is scaled to its own fastest.

import { ENTRIES, SCAN, SHAPES } from "../plan.ts";
import { isCpuOnly, isTimed, mergeOutcomes, type Run } from "../results.ts";
import {
  CONTENDERS,
  type ContenderId,
  entryId,
  formatRate,
  onCpu,
  sort,
  type Work,
  workId,
  workTitle,
} from "../work.ts";

const GPU_ENTRIES = ENTRIES.filter(({ contender }) => !onCpu(contender));
const SORTS = [
  sort("sort", 24, "u32"),
  sort("sort", 24, "f32"),
  sort("pairs", 16),
  sort("pairs", 20),
  sort("pairs", 24),
  sort("bitonic", 23),
  sort("round-trip", 20, "f32"),
  sort("round-trip", 23, "f32"),
];

const MARGIN = 20;
const TOP = 78;
const ROW = 18;
const LABEL = 168;
const BAR = 180;
const COLUMN = 480;

// The chart paints its own background, so it stays readable on a page whose theme is not the system's.
const STYLE = `
svg { --paper: #fff; --ink: #1f2328; --ours: #0b62d6; --peer: #9aa3ad; --cuda: #b86a00; }
@media (prefers-color-scheme: dark) {
  svg { --paper: #0d1117; --ink: #e6edf3; --ours: #58a6ff; --peer: #656e79; --cuda: #e3a03a; }
}
text { fill: var(--ink); font: 12px system-ui, sans-serif; }
.heading { font-size: 16px; font-weight: 600; }
.work { font-weight: 600; }
.paper { fill: var(--paper); }
.ours { fill: var(--ours); }
.peer { fill: var(--peer); }
.cuda { fill: var(--cuda); }
`;

function escapeXml(content: string): string {
  return content.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function text(x: number, y: number, content: string, attributes = ""): string {
  return `<text x="${x}" y="${y}"${attributes}>${escapeXml(content)}</text>`;
}

function family(contender: ContenderId): string {
  if (contender.startsWith("crossover")) return "ours";
  return contender === "cublas" || contender === "cub" ? "cuda" : "peer";
}

function column(works: Work[], x: number, outcomes: Run["outcomes"]): { marks: string[]; bottom: number } {
  const marks: string[] = [];
  let y = TOP;
  for (const work of works) {
    const ids = [workId(work), work.op === "round-trip" && workId({ ...work, op: "copy" })];
    const bars = GPU_ENTRIES.flatMap((entry) => {
      const outcome = outcomes[entryId(entry)];
      return ids.includes(workId(entry.work)) && isTimed(outcome) ? [{ ...entry, ms: outcome.median }] : [];
    }).sort((a, b) => a.ms - b.ms);
    if (bars.length === 0) continue;
    marks.push(text(x, y, workTitle(work), ' class="work"'));
    for (const { contender, ms } of bars) {
      y += ROW;
      const width = Math.max(1, Math.round((BAR * bars[0].ms) / ms));
      marks.push(
        text(x + LABEL - 8, y, CONTENDERS[contender], ' text-anchor="end"'),
        `<rect class="${family(contender)}" x="${x + LABEL}" y="${y - 10}" width="${width}" height="12" rx="2"/>`,
        text(x + LABEL + width + 6, y, formatRate({ contender, work }, ms)),
      );
    }
    y += ROW + 10;
  }
  return { marks, bottom: y };
}

export function chart(runs: Run[]): string {
  const outcomes = mergeOutcomes(runs);
  const columns = [SHAPES, [...SORTS, SCAN]].map((works, i) => column(works, MARGIN + i * COLUMN, outcomes));
  const [width, height] = [2 * (MARGIN + COLUMN), Math.max(...columns.map(({ bottom }) => bottom))];
  const { card, rehearsal } =
    runs.find((run) => run.source === "cuda") ?? runs.find((run) => !isCpuOnly(run)) ?? runs[0];
  const hasScan = GPU_ENTRIES.some((entry) => entry.work.op === "scan" && isTimed(outcomes[entryId(entry)]));
  const subjects = hasScan ? "Matrix products, sorts and a scan" : "Matrix products and sorts";
  const title = rehearsal ? "A rehearsal: these figures mean nothing" : `${subjects} on ${card}`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    `<title>${escapeXml(title)}</title>`,
    `<style>${STYLE}</style>`,
    '<rect class="paper" width="100%" height="100%" rx="6"/>',
    text(MARGIN, 28, title, ' class="heading"'),
    text(MARGIN, 47, "Longer is faster; each group is scaled to its fastest. cuBLAS and CUB run outside the browser."),
    ...columns.flatMap(({ marks }) => marks),
    "</svg>\n",
  ].join("\n");
}
