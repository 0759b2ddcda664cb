import type { CompareOptions, Progress, Report, Sweep, SweepOptions } from "../compare/types.ts";
import { LOOP_ATTRIBUTES } from "../jobs/custom.ts";
import { hasSource, type Job } from "../jobs/index.ts";
import { loadModule } from "../library/load-module.ts";
import type { TuningProfile } from "../library/types.ts";
import type { Opened } from "../results/open.ts";
import type { AnyReport, AnySweep } from "../results/types.ts";
import { chooseLanguage, Language } from "../words/language.ts";
import type { CallOptions, WorkerClient } from "../worker/client.ts";
import { Controls } from "./controls.ts";
import { h, styleSheet } from "./dom.ts";
import { Layout } from "./layout.ts";
import type { LoopPanel } from "./loop/panel.ts";
import type { LoopRace } from "./loop/race.ts";
import type { Track } from "./own-data.ts";
import { ownDataFold } from "./own-fold.ts";
import { PRESENTATION, type Presentation, readPresentation } from "./presentation.ts";
import { betweenPresses } from "./presses.ts";
import { Published } from "./published.ts";
import { ReportView } from "./report-view.ts";
import { followColours } from "./scheme.ts";
import { KEYS, nameOf, readSettings, type Settings, sizesOf } from "./settings.ts";
import css from "./styles/index.css";
import { loadSweeps } from "./sweeps/load.ts";
import type { SweepView } from "./sweeps/view.ts";
import { shown, Tasks } from "./tasks.ts";
import { toolbar } from "./toolbar.ts";
import { Tuning } from "./tuning.ts";

/** A framework also imports this file on its server, which has no elements. */
const Base: typeof HTMLElement = globalThis.HTMLElement ?? Object;

/** `<gpu-crossover>`. Its attributes are its settings; it fires "settingschange" when they change. */
export class CrossoverElement extends Base {
  static readonly observedAttributes: string[] = [
    ...KEYS.map(nameOf),
    ...PRESENTATION,
    ...LOOP_ATTRIBUTES,
    "lang",
    "autorun",
  ];

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #language = new Language();
  readonly #tasks = new Tasks(this.#language);
  readonly #tuning = new Tuning(this.#language, this.#tasks, () => this.#autorun(true));
  readonly #reports = new ReportView(this.#language, () => {
    this.#render();
    this.#controls.focus();
  });
  readonly #published = new Published(this.#language);
  readonly #controls: Controls;
  readonly #toolbar: ReturnType<typeof toolbar>;
  readonly #layout: Layout;
  readonly #renderSettings: () => void;
  readonly #followColours: () => void;
  #sweepView: SweepView | undefined;
  #loop: LoopPanel | undefined;
  /** Set once the loop has been chosen. */
  #loopLoading: Promise<LoopPanel> | undefined;
  /** Runs that wait for the loop to load, which `autorun` must then not replace. */
  #waitingForLoop = 0;
  /** Whether a sweep came later than the report. */
  #chartIsLatest = false;
  #maxElements = Number.POSITIVE_INFINITY;
  /** The settings that were last announced, and run if `autorun` is set. */
  #settled: string | undefined;

  constructor() {
    super();
    const language = this.#language;
    const actions = {
      change: (attributes: Record<string, string | null>) => this.#change(attributes),
      run: () => this.#start(true, true),
      sweep: () => void this.sweep().catch(shown),
    };
    this.#controls = new Controls(language, actions, this.#tuning.view);
    const saved = () => ({ report: this.#reports.report, sweeps: this.#sweepView?.sweeps ?? [] });
    this.#toolbar = toolbar(language, saved, (file) => this.#open(file));
    this.#layout = new Layout(language, {
      controls: this.#controls,
      reports: this.#reports,
      status: [this.#tasks.view, this.#published.view],
      toolbar: this.#toolbar.view,
      ownData: ownDataFold(this, language, this.#ownTrack(), (problem) => this.#tasks.report(problem)),
    });

    const shell = h("div", { class: "shell" }, this.#layout.card);
    this.#followColours = followColours(shell);
    this.#renderSettings = betweenPresses(shell, () => this.#render());
    this.#root.adoptedStyleSheets = [styleSheet(css)];
    this.#root.append(shell);
    language.watch(() => this.#render());
  }

  /** What the attributes say, with a default for each that is missing or not understood. */
  get settings(): Settings & { job: Job } {
    return this.#read().settings as Settings & { job: Job };
  }

  /** Races at the chosen size, off the main thread. The log is written when this resolves. */
  run(): Promise<Report> {
    return this.#compare(true) as Promise<Report>;
  }

  /** What the "Find the crossover" button does. */
  async sweep(): Promise<Sweep> {
    const loop = this.#takeLoop();
    const { size, m, n, k, ...workload } = this.settings;
    const options: SweepOptions = { ...workload, maxSize: this.#reach };
    this.#settle(false);
    let latest: AnySweep | undefined;
    const onProgress = (progress: Progress<AnySweep>): void => {
      this.#tasks.progress(loop ? this.settings : options, progress);
      // A sweep that starts over after a hang takes the place of the first try only once it has got as far.
      if (progress.partial.reports.length < (latest?.reports.length ?? 1)) return;
      latest = progress.partial;
      this.#chartIsLatest = true;
      this.#sweepView?.showOwn(latest, false);
    };
    try {
      latest = await this.#tasks.run(async (worker) => {
        await this.#loadSweepView();
        return this.#tuning.with<AnySweep>(async (profile) =>
          loop
            ? (await loop).sweep(worker, { profile, maxSize: this.#presentation.maxSize }, onProgress)
            : worker.call("sweep", [{ ...options, profile }], { onProgress }),
        );
      }, loop);
      this.#chartIsLatest = true;
      return latest as Sweep;
    } finally {
      // A sweep that was cut short still answers for the sizes that it reached.
      if (latest) this.#sweepView?.showOwn(latest, true);
    }
  }

  /** Makes a pending `run()` or `sweep()` reject with an AbortError. */
  cancel(): void {
    this.#published.next = undefined;
    this.#tasks.cancel();
  }

  connectedCallback(): void {
    this.#followColours();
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
    if (name === "results" && before !== this.getAttribute(name)) this.#publish();
    if (name === "autorun" && before === null) this.#settled = undefined;
    this.#loop?.follow();
    this.#renderSettings();
    // Several attributes that change together make one run.
    queueMicrotask(() => this.isConnected && this.#settle(true));
  }

  #read(): ReturnType<typeof readSettings> {
    return readSettings((name) => this.getAttribute(name), this.#loop?.facts);
  }

  get #isLoop(): boolean {
    return hasSource(this.#read().settings.job);
  }

  get #presentation(): Presentation {
    return readPresentation((name) => this.getAttribute(name));
  }

  /** The largest size of a sweep. */
  get #reach(): number {
    const { most } = sizesOf(this.settings);
    return Math.min(this.#presentation.maxSize ?? most, most);
  }

  /** Whether the author's chart is there for the reader's lines to join. */
  get #joinsChart(): boolean {
    return this.#sweepView?.has(this.settings, "published") ?? false;
  }

  #change(attributes: Record<string, string | null>): void {
    for (const [name, text] of Object.entries(attributes)) {
      if (text === null) this.removeAttribute(name);
      else this.setAttribute(name, text);
    }
  }

  #settle(mayRun: boolean): void {
    const settings = JSON.stringify(this.settings);
    if (settings === this.#settled) return;
    const isChange = this.#settled !== undefined && !this.#published.loading;
    this.#settled = settings;
    if (isChange) this.#tasks.forgetOutcome();
    this.dispatchEvent(new Event("settingschange"));
    if (this.#isLoop) this.#loadLoop().catch((problem) => this.#tasks.report(problem));
    if (mayRun) this.#autorun(isChange);
  }

  #autorun(isAsked: boolean): void {
    if (this.hasAttribute("autorun")) this.#start(isAsked, false);
  }

  /** What the Run button does. */
  #start(isAsked: boolean, isPressed: boolean): void {
    const start = (): void => {
      // No code but the page's own runs unasked.
      if (!isPressed && this.#isLoop && !this.settings.example) return;
      (this.#joinsChart ? this.sweep() : this.#compare(isAsked)).catch(shown);
    };
    if (this.#published.loading) this.#published.next = start;
    else start();
  }

  async #compare(isAsked: boolean): Promise<AnyReport> {
    const loop = this.#takeLoop();
    const settings: CompareOptions = this.settings;
    this.#settle(false);
    const call = async (worker: WorkerClient, profile: TuningProfile | undefined, options: CallOptions) => ({
      report: await (loop
        ? (await loop).compare(worker, { profile }, options.onProgress)
        : worker.call("compare", [{ ...settings, profile }], options)),
    });
    return (await this.#race(isAsked, call, loop)).report;
  }

  /** The loop as it now stands, if that is the job. */
  #takeLoop(): Promise<LoopRace> | undefined {
    if (!this.#isLoop) return undefined;
    this.#waitingForLoop++;
    const taking = this.#loop?.take() ?? this.#loadLoop().then((panel) => panel.take());
    return taking.finally(() => this.#waitingForLoop--);
  }

  #loadLoop(): Promise<LoopPanel> {
    this.#loopLoading ??= loadModule("the panel for a loop", import("./loop/panel.ts")).then(({ LoopPanel }) => {
      this.#loop = new LoopPanel(this, this.#layout.loop, this.#language, {
        change: (attributes) => this.#change(attributes),
        run: () => this.#start(true, true),
        update: (mayRun) => {
          this.#renderSettings();
          this.#settle(mayRun && this.isConnected && this.#waitingForLoop === 0);
        },
        fail: (problem) => this.#isLoop && this.#tasks.report(problem),
      });
      return this.#loop;
    });
    return this.#loopLoading;
  }

  #ownTrack(): Track {
    let racing: AbortSignal | undefined;
    return {
      race: (shape, inputs) => {
        const outcome = this.#race(true, (worker, profile, options) =>
          worker.call("compareOwn", [{ ...shape, profile }, inputs], options),
        );
        racing = this.#tasks.signal;
        return outcome;
      },
      withdraw: () => {
        if (racing && !racing.aborted) this.#tasks.cancel();
        if (!this.#reports.own?.report.ownData) return;
        this.#reports.own = undefined;
        this.#render();
      },
    };
  }

  /** Runs a comparison, and writes it to the log as it goes. Only one that `isAsked` for closes an opened report. */
  async #race<T extends { report: AnyReport }>(
    isAsked: boolean,
    call: (worker: WorkerClient, profile: TuningProfile | undefined, options: CallOptions) => Promise<T>,
    loop?: Promise<LoopRace>,
  ): Promise<T> {
    const reports = this.#reports;
    const replaced = isAsked && reports.opened;
    const show = (report: AnyReport, whole: boolean): void => {
      if (reports.opened === replaced) reports.opened = undefined;
      if (!reports.opened) this.#chartIsLatest = false;
      reports.own = { report, whole };
      this.#render();
    };
    const onProgress = (progress: Progress<AnyReport>): void => {
      const report = progress.partial;
      this.#tasks.progress(report, progress);
      reports.busy = true;
      if (report.results.length > 0) show(report, false);
    };
    try {
      const outcome = await this.#tasks.run(
        (worker) => this.#tuning.with((profile) => call(worker, profile, { onProgress })),
        loop,
      );
      this.#maxElements = outcome.report.device.maxElements;
      show(outcome.report, true);
      return outcome;
    } finally {
      reports.busy = false;
    }
  }

  #render(): void {
    const { settings, mistakes } = this.#read();
    const { isCompact, scheme, ...presentation } = this.#presentation;
    const { card } = this.#layout;
    const reach = this.#reach;
    card.lang = this.#language.code;
    card.style.colorScheme = scheme ?? "";
    this.#controls.show({
      settings,
      mistakes: [...mistakes, ...presentation.mistakes],
      maxElements: this.#maxElements,
      reach,
      joinsChart: this.#joinsChart,
      offersLoop: !isCompact || this.#isLoop || this.#loop !== undefined,
    });
    this.#loop?.render(isCompact);
    this.#reports.render(settings);
    const hasChart = this.#sweepView?.has(settings) ?? false;
    this.#layout.show(isCompact, hasChart && (this.#chartIsLatest || !this.#reports.report), this.#isLoop);
    this.#sweepView?.render(settings, reach);
    this.#toolbar.refresh();
  }

  async #loadSweepView(): Promise<SweepView> {
    const { SweepView } = await loadSweeps();
    this.#sweepView ??= new SweepView(this.#root, this.#layout.sweeps, this.#language, () => this.#render());
    return this.#sweepView;
  }

  async #open(source: File): Promise<string> {
    const [view, { openFile, settingsToShow }] = await Promise.all([this.#loadSweepView(), loadSweeps()]);
    const opened = await openFile(source, this.#language);
    const attributes = await settingsToShow(opened, this.settings);
    const outcome = view.add(opened, "opened");
    this.#change(attributes);
    this.#showOpened(opened);
    return outcome;
  }

  #showOpened({ report, sweeps, file }: Opened): void {
    if (report) this.#reports.opened = { report, whole: true, file };
    this.#chartIsLatest = sweeps.some(({ job }) => job === this.settings.job);
    this.#render();
  }

  /** Shows the file that `results` names, in place of the one that it named before. */
  #publish(): void {
    const reports = this.#reports;
    this.#sweepView?.withdrawPublished();
    if (reports.opened?.report === this.#published.report) reports.opened = undefined;
    this.#published.load(this.getAttribute("results"), async (address) => {
      const [view, { openAddress, settingsToJoin }] = await Promise.all([this.#loadSweepView(), loadSweeps()]);
      const opened = await openAddress(address, this.#language);
      const attributes = await settingsToJoin(opened, this, this.settings);
      return () => {
        view.add(opened, "published");
        this.#change(attributes);
        this.#settle(false);
        // Beside a chart, the report is only the run that happened to be on the author's page.
        const report = opened.sweeps.length > 0 ? undefined : opened.report;
        this.#showOpened({ ...opened, report });
        return report;
      };
    });
  }
}
