import { type Child, fill, h } from "../element/dom.ts";

/** A row of buttons, of which one is pressed. */
export function tabs<T>(parent: Element, items: T[], chosen: T, label: (item: T) => Child, choose: (item: T) => void) {
  const hadFocus = parent.contains(document.activeElement);
  const buttons = items.map((item) =>
    h("button", { type: "button", "aria-pressed": String(item === chosen), onclick: () => choose(item) }, label(item)),
  );
  fill(parent, ...buttons);
  if (hadFocus) buttons[items.indexOf(chosen)].focus();
}
