import { h } from "../element/dom.ts";
import { chooseLanguage } from "../words/language.ts";
import { en, type Words } from "./words/en.ts";
import { ja } from "./words/ja.ts";

export type Phrase = (words: Words) => string;

const phrases = new WeakMap<Element, () => void>();
let code = chooseLanguage(new URLSearchParams(location.search).get("lang"));

export const words = (): Words => ({ en, ja })[code];

/** Calls `write` now, and after each change of language for as long as `element` is on the page. */
export function follow<E extends Element>(element: E, write: (words: Words, element: E) => void): E {
  phrases.set(element, () => write(words(), element));
  element.setAttribute("data-worded", "");
  write(words(), element);
  return element;
}

export const say = (phrase: Phrase): HTMLElement =>
  follow(h("span"), (words, span) => span.replaceChildren(phrase(words)));

/** The address carries the choice, as the main page's does. */
export function switchLanguage(): void {
  code = code === "en" ? "ja" : "en";
  const address = new URL(location.href);
  address.searchParams.set("lang", code);
  history.replaceState(null, "", address);
  for (const element of document.querySelectorAll("[data-worded]")) phrases.get(element)?.();
}
