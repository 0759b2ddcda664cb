export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

/** Builds an element. Strings become text, never markup; `onx` attributes become listeners. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value as EventListener);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/** Unlike `:focus`, this holds while the reader is in another window. */
export const hasFocus = (element: Element): boolean => (element.getRootNode() as ShadowRoot).activeElement === element;

export function button(label: Child, onclick: () => void, style = ""): HTMLButtonElement {
  return h("button", { type: "button", class: style, onclick }, label);
}

export function field(label: Child, control: HTMLElement): HTMLElement {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

export function fold(summary: Child, ...children: Child[]): HTMLDetailsElement {
  return h("details", {}, h("summary", {}, summary), ...children);
}

export function notice(kind: "info" | "warning" | "error", ...children: Child[]): HTMLElement {
  return h("p", { class: `notice ${kind}` }, ...children);
}

/** A box that may scroll, and that the keyboard must therefore reach. */
export function scroller(label: string, child: Child): HTMLElement {
  return h("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": label }, child);
}

/** A button that asks for a file. */
export function fileButton(label: Child, accept: string | undefined, take: (file: File) => void): HTMLElement {
  const input = h("input", { type: "file", accept, hidden: true });
  input.onchange = () => {
    const file = input.files?.[0];
    input.value = "";
    if (file) take(file);
  };
  return h(
    "span",
    {},
    button(label, () => input.click()),
    input,
  );
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Copies `text` and says so in `status`. Where the clipboard is closed, as in many frames, shows it selected. */
export async function copy(
  text: string,
  status: Element,
  words: { copied: string; copyByHand: string },
): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    fill(status, words.copied);
  } catch {
    const box = h("textarea", { readonly: true, rows: 5 }, text);
    fill(status, field(words.copyByHand, box));
    box.select();
  }
}

/** A constructed sheet needs nothing from a Content-Security-Policy. */
export function styleSheet(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}
