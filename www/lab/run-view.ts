// The output card: starts and stops runs, and shows how each goes.
import { button, fill, h } from "../element/dom.ts";
import type { DeviceInfo } from "../library/types.ts";
import { type Phrase, say } from "./language.ts";
import { OutputView } from "./output.ts";
import { part } from "./part.ts";
import { type Files, type News, type Order, type Place, type Problem, SCRIPT, type Shader } from "./protocol.ts";
import { Run } from "./run.ts";

const LANGUAGES = { wgsl: "WGSL", glsl: "GLSL", webgl: "WebGL" };

/** What the last run has shown so far. */
export interface Findings {
  files: Files;
  problems: Problem[];
  shaders: Shader[];
  info?: DeviceInfo;
  /** Known once the script has returned. */
  isPending?: boolean;
}

interface Listeners {
  found(findings: Findings, isFirstProblem: boolean): void;
  goTo(place: Place): void;
}

export class RunView {
  findings: Findings | undefined;
  readonly #listeners: Listeners;
  #run: Run | undefined;

  constructor(listeners: Listeners) {
    this.#listeners = listeners;
  }

  start(order: Order): Promise<unknown> {
    this.clear((words) => words.running);
    const findings: Findings = { files: order.files, problems: [], shaders: [] };
    const output = new OutputView();
    this.findings = findings;
    fill(part("#results"), output.element);
    this.#run = new Run(order, (news) => this.#hear(news, findings, output));
    part<HTMLButtonElement>("#stop").disabled = false;
    return this.#run.result;
  }

  stop(status: Phrase): void {
    this.#run?.stop();
    this.#run = undefined;
    const stopButton = part<HTMLButtonElement>("#stop");
    if (document.activeElement === stopButton) part("#run").focus();
    stopButton.disabled = true;
    fill(part("#status"), say(status));
  }

  clear(status: Phrase): void {
    this.stop(status);
    this.findings = undefined;
    for (const selector of ["#shaders", "#problem", "#results"]) fill(part(selector));
  }

  #hear(news: News, findings: Findings, output: OutputView): void {
    switch (news.kind) {
      case "entry":
      case "tail":
      case "pixels":
        output.show(news);
        break;
      case "opened":
        findings.info = news.info;
        break;
      case "shader":
        findings.shaders.push(news.shader);
        fill(part("#shaders"), say(shadersInUse(findings)));
        this.#listeners.found(findings, false);
        break;
      case "threw":
        this.stop((words) => words.failed);
        this.#report(news.problem, findings);
        break;
      case "problem":
        this.#report(news.problem, findings);
        if (findings.isPending !== undefined) fill(part("#status"), say(statusAfterReturn(findings)));
        break;
      case "pending":
        findings.isPending = news.isPending;
        fill(part("#status"), say(statusAfterReturn(findings)));
    }
  }

  #report(problem: Problem, findings: Findings): void {
    const [place] = problem.places;
    const link = place && button(`${place.file}:${place.line}`, () => this.#listeners.goTo(place), "link");
    part("#problem").append(h("p", {}, link, link && ": ", problem.message));
    this.#listeners.found(findings, findings.problems.push(problem) === 1);
  }
}

function statusAfterReturn({ isPending, problems, info }: Findings): Phrase {
  if (isPending) return (words) => words.stillRunning;
  if (problems.length > 0 || !info) return (words) => words.failed;
  if (info.backend === "cpu") return (words) => words.finishedWithoutWebGpu(info.reason);
  return (words) => words.finishedOn(info.adapter, info.software);
}

function shadersInUse({ shaders }: Findings): Phrase {
  return (words) => {
    const names = shaders.map(({ target, place }) => {
      const name = place?.file === SCRIPT ? `${SCRIPT}:${place.line}` : (place?.file ?? words.madeByScript);
      return `${name} (${LANGUAGES[target]})`;
    });
    return words.shadersInUse([...new Set(names)]);
  };
}
