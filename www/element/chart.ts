// Time against size, both logarithmic: a line for each median, and a band from the fastest sample to the slowest.
import uPlot from "uplot";
import type { Result, Sweep } from "../compare/types.ts";
import { JOBS } from "../jobs/index.ts";
import { CHARTED } from "../results/sweeps.ts";
import type { Language } from "../words/language.ts";
import { fill, h } from "./dom.ts";

/** One for each device on the chart, in the order of `lineStyles` among the words. */
const DASHES = [[], [8, 5], [2, 4], [10, 4, 2, 4]];

export class Chart {
  readonly view = h("div", { class: "chart", role: "img" });
  readonly #language: Language;
  /** Its items carry the series' colours, and show the times under the pointer. */
  readonly #legend: HTMLElement;
  #plot: uPlot | undefined;
  #sweeps: Sweep[] = [];

  constructor(language: Language, legend: HTMLElement) {
    this.#language = language;
    this.#legend = legend;
    // A canvas keeps its pixels when the box or the theme changes. The box's text colour is in transition for that.
    new ResizeObserver(() => requestAnimationFrame(() => this.draw(this.#sweeps))).observe(this.view);
    this.view.ontransitionend = () => this.draw(this.#sweeps);
  }

  draw(sweeps: Sweep[]): void {
    this.#sweeps = sweeps;
    this.#plot?.destroy();
    this.#plot = undefined;
    const { words, format } = this.#language;
    this.view.ariaLabel = words.chartLabel;
    const { clientWidth: width, clientHeight: height } = this.view;
    const reports = sweeps.flatMap((sweep) => sweep.reports);
    const sizes = [...new Set(reports.map((report) => report.size))].filter((size) => size > 0).sort((a, b) => a - b);
    const times = reports.flatMap((report) =>
      report.results.filter(isCharted).flatMap(({ minMs, maxMs }) => [minMs, maxMs]),
    );
    if (width === 0 || sizes.length === 0 || times.length === 0) return;

    const { job } = sweeps[0];
    const { color: ink, fontFamily, borderTopColor: rule } = getComputedStyle(this.view);
    const series: uPlot.Series[] = [{}];
    const bands: uPlot.Band[] = [];
    const data: (number | null)[][] = [];
    for (const [device, sweep] of sweeps.entries()) {
      for (const [index, id] of CHARTED.entries()) {
        const stroke = getComputedStyle(this.#legend.children[index], "::before").backgroundColor;
        const results = sizes.map((size) => find(sweep, size, id));
        for (const key of ["maxMs", "minMs", "medianMs"] as const)
          data.push(results.map((result) => result?.[key] ?? null));
        bands.push({
          series: [series.length, series.length + 1],
          fill: stroke.replace(/^rgb\((.*)\)$/, "rgba($1, 0.16)"),
        });
        const edge = { spanGaps: true, stroke: "transparent", points: { show: false } };
        const dash = DASHES[device].map((length) => length * devicePixelRatio);
        series.push(edge, edge, {
          spanGaps: true,
          stroke,
          width: 2,
          dash,
          points: { show: device === 0, size: 5, fill: stroke },
        });
      }
    }

    const axis = {
      stroke: ink,
      font: `12px ${fontFamily}`,
      labelFont: `12px ${fontFamily}`,
      grid: { stroke: rule, width: 1 },
      ticks: { show: false },
    };
    const { sizes: offered, ticks, tickStyle } = JOBS[job];
    const [left, right] = [Math.min(offered.least, sizes[0]), Math.max(offered.most, ...sizes)];
    const [low, high] = [Math.floor(Math.log10(Math.min(...times))), Math.floor(Math.log10(Math.max(...times))) + 1];
    const isCrowded = width <= 500 && ticks.length > 5;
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
          label: words.jobs[job].sizeAxis,
          size: 30,
          splits: () => ticks.filter((_, index) => !isCrowded || index % 2 === 0),
          filter: (_, ticks) => ticks,
          values: (_, ticks) => ticks.map((tick) => format[tickStyle](tick)),
        },
        {
          ...axis,
          size: 56,
          splits: () => powersOfTen(low, high),
          filter: (_, ticks) => ticks,
          values: (_, ticks) => ticks.map((tick) => format.time(tick, 1)),
        },
      ],
      hooks: { setCursor: [({ cursor }) => this.#showTimes(sweeps[0], sizes[cursor.idx ?? -1])] },
    };
    this.#plot = new uPlot(options, [sizes, ...data], this.view);
  }

  #showTimes(sweep: Sweep, size: number | undefined): void {
    const { format } = this.#language;
    this.view.dataset.size = size ? format.size(sweep.job, size) : "";
    for (const [index, slot] of this.#legend.querySelectorAll("b").entries()) {
      const result = find(sweep, size, CHARTED[index]);
      fill(slot, result && ` ${format.time(result.medianMs)}`);
    }
  }
}

/** A wrong result has no time worth showing, and a logarithmic axis has no zero. */
const isCharted = (result: Result): boolean => result.correct && result.minMs > 1e-9 && result.maxMs >= result.minMs;

function find({ reports }: Sweep, size: number | undefined, id: string): Result | undefined {
  return reports
    .find((report) => report.size === size)
    ?.results.find((result) => result.id === id && isCharted(result));
}

function powersOfTen(least: number, most: number): number[] {
  return Array.from({ length: most - least + 1 }, (_, index) => 10 ** (least + index));
}
