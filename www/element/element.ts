import type { CompareOptions, Progress, Report, Sweep } from "../compare/types.ts";
import { JOBS } from "../jobs/index.ts";
import { loadModule } from "../library/load-module.ts";
import type { Numbers, TuningProfile, Wide } from "../library/types.ts";
import type { Saved } from "../results/saved.ts";
import { chooseLanguage, Language } from "../words/language.ts";
import type { CallOptions, WorkerClient } from "../worker/client.ts";
import { Controls } from "./controls.ts";
import { fill, fold, h, notice, styleSheet } from "./dom.ts";
import { renderBreakdown, renderLadder } from "./explanations.ts";
import { renderLog, type Shown } from "./log.ts";
import { KEYS, nameOf, readSettings, type Settings } from "./settings.ts";
import css from "./styles/index.css";
import { lacksApi, whyNoGpu } from "./support.ts";
import type { SweepView } from "./sweep-view.ts";
import { shown, Tasks } from "./tasks.ts";
import { toolbar } from "./toolbar.ts";
import { Tuning } from "./tuning.ts";

/** `<gpu-crossover>`. Its attributes are its settings; it fires "settingschange" when they change. */
export class CrossoverElement extends HTMLElement {
  static readonly observedAttributes: string[] = [...KEYS.map(nameOf), "lang", "autorun"];

  readonly #language = new Language();
  readonly #tasks = new Tasks(this.#language);
  readonly #tuning = new Tuning(this.#language, this.#tasks, () => this.#autorun());
  readonly #controls: Controls;
  readonly #log = h("div", { role: "log", class: "log" });
  readonly #breakdown = h("div", { class: "breakdown" });
  readonly #ladder = h("div");
  readonly #ladderFold = fold(
    this.#language.text((words) => words.ladder),
    this.#ladder,
  );
  readonly #sweepBox = h("div");
  readonly #toolbar: ReturnType<typeof toolbar>;
  #sweepView: Promise<SweepView> | undefined;
  #shown: Shown | undefined;
  #sweeps: Sweep[] = [];
  #maxElements = Number.POSITIVE_INFINITY;
  /** The settings that were last announced, and run if `autorun` is set. */
  #settled: string | undefined;

  constructor() {
    super();
    const language = this.#language;
    const actions = {
      change: (attributes: Record<string, string | null>) => {
        for (const [name, text] of Object.entries(attributes)) {
          if (text === null) this.removeAttribute(name);
          else this.setAttribute(name, text);
        }
        // Puts a default back in a field that was emptied.
        this.#showSettings();
      },
      run: () => void this.run().catch(shown),
      sweep: () => void this.sweep().catch(shown),
    };
    this.#controls = new Controls(language, actions, this.#tuning.view);
    this.#toolbar = toolbar(
      language,
      () => ({ report: this.#shown?.report, sweeps: this.#sweeps }),
      (saved, file) => this.#open(saved, file),
    );

    const card = h("div", { class: "card" }, this.#controls.view, this.#tasks.view, this.#sweepBox, this.#log);
    card.append(
      this.#breakdown,
      h("div", { class: "more" }, this.#ladderFold, this.#ownDataFold()),
      this.#toolbar.view,
    );
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [styleSheet(css)];
    root.append(card);
    language.watch(() => {
      card.lang = language.code;
      this.#showSettings();
      this.#show(this.#shown);
    });
  }

  /** What the attributes say, with a default for each that is missing or not understood. */
  get settings(): Settings {
    return readSettings((name) => this.getAttribute(name)).settings;
  }

  /** What the Run button does, off the main thread. The log is written when this resolves. */
  async run(): Promise<Report> {
    const { settings } = this;
    this.#settle(false);
    const { report } = await this.#race(async (worker, profile, options) => ({
      report: await worker.call("compare", [{ ...settings, profile }], options),
    }));
    return report;
  }

  /** What the "Find the crossover" button does. */
  async sweep(): Promise<Sweep> {
    const { size, m, n, k, ...options } = this.settings;
    this.#settle(false);
    let view: SweepView | undefined;
    let latest: Sweep | undefined;
    const onProgress = (progress: Progress<Sweep>): void => {
      this.#tasks.progress(options.job, progress);
      // A sweep that starts over after a hang takes the place of the first try only once it has got as far.
      if (progress.partial.reports.length < (latest?.reports.length ?? 1)) return;
      latest = progress.partial;
      view?.showOwn(latest, false);
    };
    try {
      latest = await this.#tasks.run(async (worker) => {
        view = await this.#loadSweepView();
        return this.#tuning.with((profile) => worker.call("sweep", [{ ...options, profile }], { onProgress }));
      });
      return latest;
    } finally {
      // A sweep that was cut short still answers for the sizes that it reached.
      if (latest) view?.showOwn(latest, true);
    }
  }

  /** Makes a pending `run()` or `sweep()` reject with an AbortError. */
  cancel(): void {
    this.#tasks.cancel();
  }

  connectedCallback(): void {
    this.attributeChangedCallback("lang");
  }

  disconnectedCallback(): void {
    // An element that is only being moved is connected again by then.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.cancel();
      this.#settled = undefined;
    });
  }

  attributeChangedCallback(name: string, before?: string | null): void {
    if (name === "lang") this.#language.set(chooseLanguage(this.closest("[lang]")?.getAttribute("lang")));
    else this.#showSettings();
    if (name === "autorun" && before === null) this.#settled = undefined;
    // Several attributes that change together make one run.
    queueMicrotask(() => this.isConnected && this.#settle(true));
  }

  #settle(mayRun: boolean): void {
    const settings = JSON.stringify(this.settings);
    if (settings === this.#settled) return;
    this.#settled = settings;
    this.dispatchEvent(new Event("settingschange"));
    if (mayRun) this.#autorun();
  }

  #autorun(): void {
    if (this.hasAttribute("autorun")) this.run().catch(shown);
  }

  /** Runs a comparison, and writes it to the log as it goes. */
  async #race<T extends { report: Report }>(
    call: (worker: WorkerClient, profile: TuningProfile | undefined, options: CallOptions) => Promise<T>,
  ): Promise<T> {
    const onProgress = (progress: Progress<Report>): void => {
      const report = progress.partial;
      this.#tasks.progress(report.job, progress);
      // A screen reader hears the table once, and not again with each row.
      this.#log.ariaBusy = "true";
      if (report.results.length > 0) this.#show({ report, whole: false });
    };
    try {
      const outcome = await this.#tasks.run((worker) =>
        this.#tuning.with((profile) => call(worker, profile, { onProgress })),
      );
      this.#maxElements = outcome.report.device.maxElements;
      this.#show({ report: outcome.report, whole: true });
      this.#showSettings();
      return outcome;
    } finally {
      this.#log.ariaBusy = "false";
    }
  }

  #showSettings(): void {
    const { settings, mistakes } = readSettings((name) => this.getAttribute(name));
    this.#controls.show(settings, mistakes, this.#maxElements);
  }

  #show(latest: Shown | undefined): void {
    this.#shown = latest;
    const language = this.#language;
    const { words } = language;
    const invitation = [lacksApi() && notice("warning", whyNoGpu(words)), h("p", { class: "empty" }, words.invitation)];
    fill(this.#log, ...(latest ? renderLog(latest, language) : invitation));
    fill(this.#breakdown, ...(latest ? renderBreakdown(latest.report, language) : []));
    fill(this.#ladder, latest && renderLadder(latest.report, language));
    this.#ladderFold.hidden = !latest;
    this.#toolbar.refresh();
  }

  #loadSweepView(): Promise<SweepView> {
    this.#sweepView ??= loadModule("the chart", import("./sweep-view.ts")).then(
      ({ SweepView }) =>
        new SweepView(this.#sweepBox, this.#language, (sweeps) => {
          this.#sweeps = sweeps;
          this.#toolbar.refresh();
        }),
      (problem) => {
        this.#sweepView = undefined;
        throw problem;
      },
    );
    return this.#sweepView;
  }

  async #open({ report, sweeps }: Saved, file: string): Promise<void> {
    if (sweeps.length > 0) (await this.#loadSweepView()).showOpened(sweeps, file);
    if (report) this.#show({ report, whole: true, file });
  }

  #ownDataFold(): HTMLElement {
    const details = fold(this.#language.text((words) => words.ownData));
    const load = async (): Promise<void> => {
      const { ownData } = await loadModule("the boxes for your own data", import("./own-data.ts"));
      if (details.children.length > 1) return;
      const race = (shape: CompareOptions, inputs: (Numbers | Wide)[]) =>
        this.#race((worker, profile, options) => worker.call("compareOwn", [{ ...shape, profile }, inputs], options));
      details.append(ownData(this, this.#language, JOBS, race));
    };
    details.ontoggle = () => details.open && load().catch((problem) => this.#tasks.report(problem));
    return details;
  }
}
