// Time against size, both logarithmic: a line for each median, and a band from the fastest sample to the slowest.
import uPlot from "uplot";
import type { Result } from "../../compare/types.ts";
import { OFFERED } from "../../jobs/index.ts";
import { resultOf } from "../../results/rows.ts";
import { subjectOf } from "../../results/subject.ts";
import type { AnySweep } from "../../results/types.ts";
import type { Language } from "../../words/language.ts";
import { sweepWords } from "../../words/sweeps/index.ts";
import { fill, h } from "../dom.ts";
import { DASHES, type Listed } from "./parts.ts";

/** What the hover's first column takes, and each sweep's, in pixels. */
const HOVER = { head: 130, column: 84 };

export class Chart {
  readonly #hover = h("table", { class: "hover", hidden: true });
  readonly view = h("div", { class: "chart", role: "img" }, this.#hover);
  /** Its items carry the series' colours. */
  readonly legend = h("ul", { class: "legend" });
  readonly #language: Language;
  readonly #contenders: string[];
  #plot: uPlot | undefined;
  #list: Listed[] = [];
  #lead: Listed | undefined;
  #reach = 0;

  constructor(language: Language, contenders: string[]) {
    this.#language = language;
    this.#contenders = contenders;
    // A canvas keeps its pixels when the box or the theme changes. The box's text colour is in transition for that.
    new ResizeObserver(() => requestAnimationFrame(() => this.#draw())).observe(this.view);
    this.view.ontransitionend = () => this.#draw();
  }

  /** The sweeps are of one job. `lead` gets points. The size axis leaves room for a running sweep to `reach`. */
  show(list: Listed[], lead: Listed | undefined, reach: number): void {
    this.#list = list;
    this.#lead = lead;
    this.#reach = list.some(({ entry }) => entry.isRunning) ? reach : 0;
    const { format } = this.#language;
    const ids = lead ? this.#contenders : [];
    fill(this.legend, ...ids.map((id) => h("li", { "data-id": id }, format.contender(id, list[0].entry.sweep.job))));
    this.view.ariaLabel = sweepWords(this.#language).chartLabel;
    this.#draw();
  }

  #draw(): void {
    this.#plot?.destroy();
    this.#plot = undefined;
    this.#hover.hidden = true;
    const { words, format } = this.#language;
    const { clientWidth: width, clientHeight: height } = this.view;
    const reports = this.#list.flatMap(({ entry }) => entry.sweep.reports);
    const sizes = [...new Set(reports.map((report) => report.size))].filter((size) => size > 0).sort((a, b) => a - b);
    const { series, bands, data } = this.#lines(sizes);
    const times = data.flat().filter((time) => time !== null);
    if (width === 0 || times.length === 0) return;

    const { job, unit } = subjectOf(this.#list[0].entry.sweep);
    const { color: ink, fontFamily, borderTopColor: rule } = getComputedStyle(this.view);
    const axis: uPlot.Axis = {
      stroke: ink,
      font: `12px ${fontFamily}`,
      labelFont: `12px ${fontFamily}`,
      grid: { stroke: rule, width: 1 },
      ticks: { show: false },
      filter: (_, ticks) => ticks,
    };
    const { ticks, tickStyle } = OFFERED[job];
    const [left, right] = [sizes[0], Math.max(2 * sizes[0], this.#reach, ...sizes)];
    const within = ticks.filter((tick) => tick >= left && tick <= right);
    const [low, high] = [Math.floor(Math.log10(Math.min(...times))), Math.floor(Math.log10(Math.max(...times))) + 1];
    const options: uPlot.Options = {
      width,
      height,
      padding: [10, 18, 0, 0],
      series,
      bands,
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
      scales: {
        x: { time: false, distr: 3, range: () => [left, right] },
        y: { distr: 3, range: () => [10 ** low, 10 ** high] },
      },
      axes: [
        {
          ...axis,
          label: unit ?? words.jobs[job].sizeAxis,
          size: 22,
          labelSize: 16,
          splits: () => thinned(within.length > 1 ? within : [left, right], width / 64),
          values: (_, ticks) => ticks.map((tick) => format[tickStyle](tick)),
        },
        {
          ...axis,
          size: 56,
          splits: () => thinned(powersOfTen(low, high), (height - 48) / 16),
          values: (_, ticks) => ticks.map((tick) => format.time(tick, 1)),
        },
      ],
      hooks: { setCursor: [(plot) => this.#showTimes(plot, sizes[plot.cursor.idx ?? -1])] },
    };
    this.#plot = new uPlot(options, [sizes, ...data], this.view);
  }

  #lines(sizes: number[]): { series: uPlot.Series[]; bands: uPlot.Band[]; data: (number | null)[][] } {
    const series: uPlot.Series[] = [{}];
    const bands: uPlot.Band[] = [];
    const data: (number | null)[][] = [];
    for (const listed of this.#list) {
      for (const [index, id] of this.#contenders.entries()) {
        const stroke = getComputedStyle(this.legend.children[index], "::before").backgroundColor;
        const results = sizes.map((size) => find(listed.entry.sweep, size, id));
        for (const key of ["maxMs", "minMs", "medianMs"] as const)
          data.push(results.map((result) => result?.[key] ?? null));
        bands.push({
          series: [series.length, series.length + 1],
          fill: stroke.replace(/^rgb\((.*)\)$/, "rgba($1, 0.16)"),
        });
        const edge = { spanGaps: true, stroke: "transparent", points: { show: false } };
        const dash = DASHES[listed.style].map((length) => length * devicePixelRatio);
        const points = { show: listed === this.#lead, size: 5, fill: stroke };
        series.push(edge, edge, { spanGaps: true, stroke, width: 2, dash, points });
      }
    }
    return { series, bands, data };
  }

  /** A column for each sweep that measured this size. Where not all fit, those nearest to the pointer. */
  #showTimes(plot: uPlot, size: number | undefined): void {
    const { format } = this.#language;
    const { left = 0, top = 0 } = plot.cursor;
    const columns = this.#list
      .map(({ entry, name }) => {
        const times = this.#contenders.map((id) => find(entry.sweep, size, id)?.medianMs);
        const distances = times.map((time) => (time ? Math.abs(plot.valToPos(time, "y") - top) : Infinity));
        return { name, times, distance: Math.min(...distances) };
      })
      .filter(({ distance }) => distance < Infinity);
    this.#hover.hidden = columns.length === 0;
    if (!size || columns.length === 0) return;
    const room = Math.max(1, Math.floor((plot.width - HOVER.head) / HOVER.column));
    const nearest = [...columns].sort((a, b) => a.distance - b.distance).slice(0, room);
    const shown = columns.filter((column) => nearest.includes(column));
    const subject = subjectOf(this.#list[0].entry.sweep);
    const row = (id: string, index: number): HTMLElement => {
      const cells = shown.map(({ times }) => h("td", {}, times[index] ? format.time(times[index]) : "–"));
      return h("tr", { "data-id": id }, h("th", {}, format.contender(id, subject.job)), ...cells);
    };
    const head = h("tr", {}, h("th", {}, format.size(subject, size)), ...shown.map(({ name }) => h("td", {}, name)));
    fill(this.#hover, head, ...this.#contenders.map(row));
    this.#hover.classList.toggle("right", left < plot.over.clientWidth / 2);
  }
}

/** A wrong result has no time worth showing, and a logarithmic axis has no zero. */
const isCharted = (result: Result): boolean => result.correct && result.minMs > 1e-9 && result.maxMs >= result.minMs;

function find({ reports }: AnySweep, size: number | undefined, id: string): Result | undefined {
  const report = reports.find((each) => each.size === size);
  const result = report && resultOf(report, id);
  return result && isCharted(result) ? result : undefined;
}

/** Evenly spaced ticks, no more than there is `room` for. */
const thinned = (ticks: number[], room: number): number[] =>
  ticks.filter((_, index) => index % Math.ceil(ticks.length / room) === 0);

function powersOfTen(least: number, most: number): number[] {
  return Array.from({ length: most - least + 1 }, (_, index) => 10 ** (least + index));
}
