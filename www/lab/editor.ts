import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascript, javascriptLanguage } from "@codemirror/lang-javascript";
import { bracketMatching, HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike, shader } from "@codemirror/legacy-modes/mode/clike";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export interface Mark {
  line: number;
  column: number;
  message: string;
}

const words = (list: string): Record<string, boolean> =>
  Object.fromEntries(list.split(" ").map((word) => [word, true]));

const wgsl = clike({
  name: "wgsl",
  keywords: words(
    "alias break case const continue default else enable fn for if let loop override return struct switch var while",
  ),
  types: words(
    "array atomic bool f32 i32 u32 mat2x2f mat3x3f mat4x4f vec2f vec3f vec4f vec2i vec3i vec4i vec2u vec3u vec4u",
  ),
  atoms: words("false true read read_write storage uniform workgroup"),
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: "var(--accent)" },
  { tag: [tags.typeName, tags.string], color: "var(--green)" },
  { tag: [tags.number, tags.atom, tags.bool], color: "var(--amber)" },
  { tag: tags.comment, color: "var(--muted)" },
]);

function language(name: string): Extension {
  return name.endsWith(".js") ? javascript() : StreamLanguage.define(name.endsWith(".wgsl") ? wgsl : shader);
}

/** Tab is left to the browser, so that the keyboard can leave the editor. */
export class Editor {
  readonly #view: EditorView;
  readonly #run: () => void;

  constructor(parent: Element, run: () => void) {
    this.#view = new EditorView({ parent });
    this.#run = run;
    this.#view.scrollDOM.tabIndex = 0;
  }

  /** Shows one of `files`, and writes each edit back. */
  open(files: Record<string, string>, name: string): void {
    const run = (): boolean => {
      this.#run();
      return true;
    };
    const extensions = [
      lintGutter(),
      lineNumbers(),
      EditorView.lineWrapping,
      history(),
      bracketMatching(),
      keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]),
      language(name),
      syntaxHighlighting(colours),
      EditorView.contentAttributes.of({ "aria-label": name }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) files[name] = state.doc.toString();
      }),
    ];
    this.#view.setState(EditorState.create({ doc: files[name], extensions }));
  }

  mark(mark?: Mark): void {
    const { state } = this.#view;
    if (!mark) {
      this.#view.dispatch(setDiagnostics(state, []));
      return;
    }
    const line = state.doc.line(Math.max(1, Math.min(mark.line, state.doc.lines)));
    const from = Math.min(line.from + mark.column - 1, line.to);
    const to = state.wordAt(from)?.to ?? Math.min(from + 1, line.to);
    const diagnostics = setDiagnostics(state, [{ from, to, severity: "error", message: mark.message }]);
    this.#view.dispatch(diagnostics, { selection: { anchor: from }, scrollIntoView: true });
  }
}

/** Browsers do not say where a module's syntax went wrong, so the editor's parser does. */
export function findSyntaxError(script: string): Omit<Mark, "message"> | undefined {
  for (const cursor = javascriptLanguage.parser.parse(script).cursor(); cursor.next(); ) {
    if (!cursor.type.isError) continue;
    const lines = script.slice(0, cursor.from).split("\n");
    return { line: lines.length, column: lines[lines.length - 1].length + 1 };
  }
  return undefined;
}
