// The source with its marks, and the WGSL. CodeMirror gives a shadow root constructed sheets, which no policy forbids.
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { Compartment, EditorState, type Extension, type Range } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder, WidgetType } from "@codemirror/view";
import { h } from "../dom.ts";
import { syntaxOf } from "../syntax.ts";

export interface Mark {
  line: number;
  kind: "parallel" | "ordered" | "refused";
  label: string;
  reason?: string;
}

export interface Page {
  /** Each has a history of its own. */
  key: string;
  text: string;
  marks: Mark[];
  label: string;
  placeholder: string;
}

export interface Listeners {
  run(): void;
  allows(text: string): boolean;
  edited(text: string): void;
}

class Note extends WidgetType {
  constructor(readonly view: HTMLElement) {
    super();
  }

  override eq({ view }: Note): boolean {
    return view.isEqualNode(this.view);
  }

  toDOM(): HTMLElement {
    return this.view.cloneNode(true) as HTMLElement;
  }
}

function decorations(marks: Mark[], { doc }: EditorState): Extension {
  const ranges = marks.flatMap(({ line, kind, label, reason }): Range<Decoration>[] => {
    const { from, to, text } = doc.line(Math.max(1, Math.min(line, doc.lines)));
    const tag = new Note(h("span", { class: `mark ${kind}`, "data-line": line }, label));
    const why = new Note(
      h("div", { class: `reason ${kind}`, "data-indent": text.match(/^\s*/)?.[0] }, h("span", {}, reason)),
    );
    return [
      Decoration.line({ class: kind }).range(from),
      Decoration.widget({ widget: tag, side: 1 }).range(to),
      ...(reason ? [Decoration.widget({ widget: why, side: 1, block: true }).range(to)] : []),
    ];
  });
  return EditorView.decorations.of(Decoration.set(ranges, true));
}

/** Tab is left to the browser, so that the keyboard can leave. */
export class SourceEditor {
  readonly #view: EditorView;
  readonly #listeners: Listeners;
  readonly #states = new Map<string, EditorState>();
  readonly #marks = new Compartment();
  readonly #words = new Compartment();
  #key: string | undefined;
  #shown = "";

  constructor(parent: Element, root: ShadowRoot, listeners: Listeners) {
    this.#view = new EditorView({ parent, root });
    this.#view.scrollDOM.tabIndex = -1;
    this.#listeners = listeners;
  }

  /** Text that differs from the editor's replaces it, in a step that can be undone. */
  show({ key, text, ...dress }: Page): void {
    const view = this.#view;
    if (key !== this.#key) {
      if (this.#key) this.#states.set(this.#key, view.state);
      this.#key = key;
      this.#shown = "";
      view.setState(this.#states.get(key) ?? this.#create(text));
      view.scrollDOM.scrollTop = 0;
    }
    if (view.state.doc.toString() !== text) {
      const changes = { from: 0, to: view.state.doc.length, insert: text };
      view.dispatch({ changes, annotations: isolateHistory.of("full"), filter: false });
    }
    if (JSON.stringify(dress) === this.#shown) return;
    this.#shown = JSON.stringify(dress);
    const words = [
      EditorView.contentAttributes.of({ "aria-label": dress.label, tabindex: "0" }),
      placeholder(dress.placeholder),
    ];
    view.dispatch({
      effects: [this.#marks.reconfigure(decorations(dress.marks, view.state)), this.#words.reconfigure(words)],
    });
    // Only the editor scrolls, and not the post around it.
    const refused = dress.marks.find(({ kind }) => kind === "refused");
    if (refused && refused.line <= view.state.doc.lines) {
      const { top } = view.lineBlockAt(view.state.doc.line(refused.line).from);
      view.scrollDOM.scrollTop = top - view.scrollDOM.clientHeight / 2;
    }
  }

  /** Puts the cursor on the first line that has `text`. */
  reveal(text: string): void {
    const anchor = Math.max(0, this.#view.state.doc.toString().indexOf(text));
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor + text.length) });
    this.#view.focus();
  }

  #create(doc: string): EditorState {
    const listeners = this.#listeners;
    const run = (): boolean => {
      listeners.run();
      return true;
    };
    const extensions = [
      lineNumbers(),
      EditorView.lineWrapping,
      history(),
      bracketMatching(),
      indentOnInput(),
      keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]),
      syntaxOf(".js"),
      this.#marks.of([]),
      this.#words.of([]),
      EditorState.changeFilter.of(({ docChanged, newDoc }) => !docChanged || listeners.allows(`${newDoc}`)),
      // Marks are about the text that ran, and go with the first change to it.
      EditorState.transactionExtender.of(({ docChanged }) =>
        docChanged ? { effects: this.#marks.reconfigure([]) } : null,
      ),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (!docChanged) return;
        this.#shown = "";
        if (!transactions.some((each) => each.annotation(isolateHistory))) listeners.edited(`${state.doc}`);
      }),
    ];
    return EditorState.create({ doc, extensions });
  }
}

/** Gives a function that shows WGSL in `parent`. */
export function shaderViewer(parent: Element, root: ShadowRoot): (wgsl: string) => void {
  const view = new EditorView({ parent, root });
  const extensions = [
    syntaxOf(".wgsl"),
    EditorState.readOnly.of(true),
    EditorView.contentAttributes.of({ "aria-label": "WGSL", tabindex: "0", inputmode: "none" }),
  ];
  let shown: string | undefined;
  return (wgsl) => {
    if (wgsl !== shown) view.setState(EditorState.create({ doc: wgsl, extensions }));
    shown = wgsl;
  };
}
