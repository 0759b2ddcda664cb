// A line for each piece of work, with a mark at gpu-crossover's speed over each kind of rival's, on a logarithmic axis.

import { isCpuOnly, mergeOutcomes, type Run, seedsOf } from "../results.ts";
import { subjectTitle } from "../work.ts";
import { drawnFields } from "./drawn.ts";
import { headlines } from "./headlines.ts";

const WIDTH = 840;
const MARGIN = 20;
const TOP = 112;
const ROW = 21;
/** Where the axis starts, and the room for each doubling. */
const LEFT = 310;
const OCTAVE = 70;
/** A ratio beyond these is drawn at the end of the axis. */
const TICKS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];

type Rival = "cuda" | "peer";

interface Line {
  title: string;
  marks: [Rival, number | undefined][];
}

// The chart paints its own background, so it stays readable on a page whose theme is not the system's.
const STYLE = `
svg { --paper: #fff; --ink: #1f2328; --rule: #d8dee4; --peer: #0b62d6; --cuda: #b86a00; }
@media (prefers-color-scheme: dark) {
  svg { --paper: #0d1117; --ink: #e6edf3; --rule: #30363d; --peer: #58a6ff; --cuda: #e3a03a; }
}
text { fill: var(--ink); font: 13px system-ui, sans-serif; }
line { stroke: var(--rule); }
.heading { font-size: 16px; font-weight: 600; }
.level { stroke: var(--ink); }
.paper { fill: var(--paper); }
.peer { fill: var(--peer); fill-opacity: 0.8; }
.cuda { fill: var(--cuda); fill-opacity: 0.8; }
`;

function escapeXml(content: string): string {
  return content.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function text(x: number, y: number, content: string, attributes = ""): string {
  return `<text x="${x}" y="${y}"${attributes}>${escapeXml(content)}</text>`;
}

function place(ratio: number): number {
  return Math.round(LEFT + OCTAVE * Math.min(Math.max(Math.log2(ratio / TICKS[0]), 0), TICKS.length - 1));
}

/** The kinds differ in shape as well as in colour. */
function mark(rival: Rival, x: number, y: number): string {
  return rival === "peer"
    ? `<circle class="peer" cx="${x}" cy="${y}" r="5"/>`
    : `<path class="cuda" d="M${x} ${y}m0 -6l6 6l-6 6l-6 -6z"/>`;
}

function linesOf(runs: Run[]): Line[] {
  const outcomes = mergeOutcomes(runs);
  const drawn = drawnFields(seedsOf(runs), outcomes).map(
    ({ target, standings }): Line => ({
      title: `Product, ${standings.length} drawn shapes`,
      marks: standings.map(({ ratio }) => [target.unit === "share" ? "cuda" : "peer", ratio]),
    }),
  );
  const named = headlines(outcomes).map(
    ({ subject, native, browser }): Line => ({
      title: subjectTitle(subject),
      marks: [
        ["cuda", native.ratio],
        ["peer", browser.ratio],
      ],
    }),
  );
  return [...drawn, ...named].filter(({ marks }) => marks.some(([, ratio]) => ratio));
}

export function chart(runs: Run[]): string {
  const lines = linesOf(runs);
  const bottom = TOP + ROW * lines.length;
  const height = bottom + MARGIN;
  const { card, rehearsal } =
    runs.find((run) => run.source === "cuda") ?? runs.find((run) => !isCpuOnly(run)) ?? runs[0];
  const title = rehearsal
    ? "A rehearsal: these figures mean nothing"
    : `How many times as fast gpu-crossover is, on ${card}`;
  const axis = TICKS.flatMap((tick) => [
    text(place(tick), TOP - 24, `${tick}×${tick === TICKS.at(-1) ? " or more" : ""}`, ' text-anchor="middle"'),
    `<line${tick === 1 ? ' class="level"' : ""} x1="${place(tick)}" x2="${place(tick)}" y1="${TOP - 16}" y2="${bottom - 6}"/>`,
  ]);
  const rows = lines.flatMap(({ title, marks }, row) => {
    const y = TOP + ROW * row;
    return [
      text(LEFT - 14, y + 4, title, ' text-anchor="end"'),
      `<line x1="${LEFT}" x2="${place(Number.POSITIVE_INFINITY)}" y1="${y}" y2="${y}"/>`,
      ...marks.flatMap(([rival, ratio]) => (ratio ? [mark(rival, place(ratio), y)] : [])),
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>${escapeXml(title)}</title>`,
    `<style>${STYLE}</style>`,
    '<rect class="paper" width="100%" height="100%" rx="6"/>',
    text(MARGIN, 28, title, ' class="heading"'),
    mark("peer", MARGIN + 6, 50),
    text(MARGIN + 18, 54, "Against the best library in a browser"),
    mark("cuda", LEFT, 50),
    text(LEFT + 12, 54, "Against cuBLAS, CUB or PyTorch, outside the browser"),
    ...axis,
    ...rows,
    "</svg>\n",
  ].join("\n");
}
