import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type TransactionSpec } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { syntaxOf } from "../element/syntax.ts";
import type { Files, Place } from "./protocol.ts";

export interface Mark extends Place {
  message: string;
}

/** All are about the file that is shown. */
interface Listeners {
  run(): void;
  allows(name: string, text: string): boolean;
  edited(name: string, text: string): void;
}

/** Each file of each example keeps its history. Tab is left to the browser, so that the keyboard can leave. */
export class Editor {
  readonly #view: EditorView;
  readonly #listeners: Listeners;
  /** By example and name. */
  readonly #states = new Map<string, EditorState>();
  #example = "";
  #shown = "";

  constructor(parent: Element, listeners: Listeners) {
    this.#view = new EditorView({ parent });
    this.#listeners = listeners;
    this.#view.scrollDOM.tabIndex = 0;
  }

  /** Shows one of `files`. Text that differs from the editor's replaces it, in a step that can be undone. */
  show(example: string, files: Files, shown: string): void {
    this.#example = example;
    for (const [name, text] of Object.entries(files)) {
      if (!this.#states.has(this.#key(name))) this.#states.set(this.#key(name), this.#create(name, text));
    }
    if (this.#shown !== this.#key(shown)) {
      this.#shown = this.#key(shown);
      this.#view.setState(this.#state(shown));
      this.#view.dispatch({ scrollIntoView: true });
    }
    for (const [name, insert] of Object.entries(files)) {
      const { doc } = this.#state(name);
      if (doc.toString() === insert) continue;
      const changes = { from: 0, to: doc.length, insert };
      this.#change(name, { changes, annotations: isolateHistory.of("full"), filter: false });
    }
  }

  /** Replaces the marks of one file. */
  mark(name: string, marks: Mark[]): void {
    const state = this.#state(name);
    const diagnostics = marks.map((mark): Diagnostic => {
      const from = offsetOf(state, mark);
      const to = state.wordAt(from)?.to ?? Math.min(from + 1, state.doc.lineAt(from).to);
      return { from, to, severity: "error", message: mark.message };
    });
    this.#change(name, setDiagnostics(state, diagnostics));
  }

  moveTo(place: Place): void {
    const anchor = offsetOf(this.#state(place.file), place);
    this.#change(place.file, { selection: { anchor }, scrollIntoView: true });
  }

  focus(): void {
    this.#view.focus();
  }

  #key(name: string): string {
    return `${this.#example}/${name}`;
  }

  #state(name: string): EditorState {
    return this.#states.get(this.#key(name)) as EditorState;
  }

  #change(name: string, change: TransactionSpec): void {
    if (this.#key(name) === this.#shown) this.#view.dispatch(change);
    else this.#states.set(this.#key(name), this.#state(name).update(change).state);
  }

  #create(name: string, doc: string): EditorState {
    const key = this.#key(name);
    const run = (): boolean => {
      this.#listeners.run();
      return true;
    };
    const extensions = [
      lintGutter(),
      lineNumbers(),
      EditorView.lineWrapping,
      history(),
      bracketMatching(),
      keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]),
      syntaxOf(name),
      EditorView.contentAttributes.of({ "aria-label": name }),
      EditorState.changeFilter.of(({ docChanged, newDoc }) => !docChanged || this.#listeners.allows(name, `${newDoc}`)),
      EditorView.updateListener.of(({ docChanged, state }) => {
        this.#states.set(key, state);
        if (docChanged) this.#listeners.edited(name, state.doc.toString());
      }),
    ];
    return EditorState.create({ doc, extensions });
  }
}

function offsetOf({ doc }: EditorState, { line, column }: Place): number {
  const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return Math.min(from + Math.max(column, 1) - 1, to);
}
