// A loop's source with its marks, its WGSL and its picture.
import { loadModule } from "../../library/load-module.ts";
import type { LoopExplanation } from "../../library/loops/types.ts";
import { fileNameIn } from "../../results/fetch.ts";
import type { Language } from "../../words/language.ts";
import type { LoopWords } from "../../words/loops/en.ts";
import { loopWords } from "../../words/loops/index.ts";
import { button, fill, h, notice, styleSheet } from "../dom.ts";
import css from "../styles/loop.css";
import type { Listeners, Mark, SourceEditor } from "./editor.ts";
import type { Finding } from "./inspect.ts";
import type { Origin } from "./origin.ts";
import { Picker } from "./picker.ts";
import type { Fault } from "./problems.ts";
import type { Learned } from "./race.ts";

interface Actions extends Listeners {
  change(attributes: Record<string, string | null>): void;
  reset(): void;
  mend(finding: Finding): void;
  fail(problem: unknown): void;
}

interface State extends Learned {
  origin: Origin;
  /** None until it has loaded. */
  text?: string;
  isEdited: boolean;
  fault?: Fault;
  remark?: (words: LoopWords) => string;
  isCompact: boolean;
}

export class LoopView {
  readonly #root: ShadowRoot;
  readonly #language: Language;
  readonly #actions: Actions;
  readonly #picker: Picker;
  readonly #summary = h("summary");
  readonly #source = h("div", { class: "source" });
  readonly #hint = h("p", { class: "hint" });
  readonly #remarks = h("div", { role: "status" });
  readonly #mend: HTMLElement;
  readonly #picture = h("canvas", { class: "picture", role: "img" });
  readonly #wgslSummary = h("summary");
  readonly #shaders = h("div", { class: "source" });
  readonly #wgsl = h("details", { class: "wgsl" }, this.#wgslSummary, this.#shaders);
  readonly #fold: HTMLDetailsElement;
  #editors: { source: SourceEditor; showWgsl(wgsl: string): void } | undefined;
  #isLoading = false;
  #isFolded: boolean | undefined;
  #drawn: ImageData | undefined;
  #state: State | undefined;

  constructor(element: Element, box: HTMLElement, language: Language, actions: Actions) {
    this.#root = element.shadowRoot as ShadowRoot;
    this.#language = language;
    this.#actions = actions;
    this.#picker = new Picker(element, language, actions);
    this.#mend = button("", () => {
      const finding = this.#state?.fault?.finding;
      if (finding) actions.mend(finding);
      this.#editors?.source.reveal("export default");
    });
    const parts = [this.#picker.view, this.#source, this.#hint, this.#remarks, this.#mend, this.#wgsl];
    this.#fold = h("details", { class: "bench" }, this.#summary, ...parts);
    this.#fold.ontoggle = this.#wgsl.ontoggle = () => this.#showEditors();
    this.#root.adoptedStyleSheets.push(styleSheet(css));
    fill(box, this.#fold, this.#picture);
  }

  show(state: State): void {
    this.#state = state;
    const words = loopWords(this.#language);
    const { origin, text, explanation, picture, fault, remark } = state;
    // A post about its own module need not fetch an editor for every reader.
    const isFolded = state.isCompact && this.#root.host.hasAttribute("src");
    if (isFolded !== this.#isFolded) this.#fold.open = !isFolded;
    // The reader must see that it is their edits that would run.
    if (state.isEdited && !this.#isLoading) this.#fold.open = true;
    this.#isFolded = isFolded;
    this.#summary.hidden = !isFolded;
    fill(this.#summary, origin.attribute === "src" ? words.sourceOf(fileNameIn(origin.value)) : words.source);
    this.#picker.show(origin, state.isEdited);
    this.#source.hidden = text === undefined;
    fill(this.#hint, text !== undefined && !explanation && !fault && words.beforeRun);

    const remarks = [remark?.(words), typeof picture === "string" ? words.noPicture(picture) : undefined];
    const notices = remarks.flatMap((each) => (each ? [notice("info", each)] : []));
    // A screen reader speaks whatever is put there, new or not.
    if (remarks.join("") !== this.#remarks.textContent) fill(this.#remarks, ...notices);
    const mendable = fault?.finding && "mended" in fault.finding ? fault.finding : undefined;
    this.#mend.hidden = !mendable;
    fill(this.#mend, mendable && words.writeExport(mendable.name));

    this.#wgsl.hidden = !explanation?.wgsl.length;
    fill(this.#wgslSummary, explanation && words.wgsl(explanation.wgsl.length));
    this.#draw(picture instanceof ImageData ? picture : undefined);
    this.#picture.ariaLabel = words.picture(state.terms?.name ?? words.yourLoop);
    // The editor takes no change while it is telling of one.
    queueMicrotask(() => this.#showEditors());
  }

  #draw(picture: ImageData | undefined): void {
    this.#picture.hidden = !picture;
    if (!picture || picture === this.#drawn) return;
    this.#drawn = picture;
    Object.assign(this.#picture, { width: picture.width, height: picture.height });
    this.#picture.getContext("2d")?.putImageData(picture, 0, 0);
  }

  #showEditors(): void {
    if (!this.#fold.open || this.#state?.text === undefined) return;
    if (!this.#editors) {
      this.#loadEditors().catch(this.#actions.fail);
      return;
    }
    const words = loopWords(this.#language);
    const { origin, text, explanation, fault } = this.#state;
    const marks = marksOf(explanation, fault, words);
    this.#editors.source.show({ key: origin.key, text, marks, label: words.source, placeholder: words.placeholder });
    if (!explanation || !this.#wgsl.open) return;
    const { wgsl } = explanation;
    const titled = wgsl.map((shader, index) => (wgsl.length > 1 ? `// ${words.shader(index + 1)}\n${shader}` : shader));
    this.#editors.showWgsl(titled.join("\n").trimEnd());
  }

  async #loadEditors(): Promise<void> {
    if (this.#isLoading) return;
    this.#isLoading = true;
    const { SourceEditor, shaderViewer } = await loadModule("the editor", import("./editor.ts"));
    const source = new SourceEditor(this.#source, this.#root, this.#actions);
    this.#editors = { source, showWgsl: shaderViewer(this.#shaders, this.#root) };
    this.#showEditors();
  }
}

function marksOf(explanation: LoopExplanation | undefined, fault: Fault | undefined, words: LoopWords): Mark[] {
  const marks = (explanation?.loops ?? []).map(({ line, parallel, reason }): Mark => {
    const kind = parallel ? "parallel" : "ordered";
    return { line, kind, label: words[kind], reason };
  });
  if (!fault?.line) return marks;
  return [...marks, { line: fault.line, kind: "refused", label: words.refused, reason: fault.reason(words) }];
}
