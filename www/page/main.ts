// The script of index.html: the words around the element, and the buttons that share it.
import { button, copy, fill, h } from "../element/dom.ts";
import type { Words } from "../words/en.ts";
import { frameSnippet, scriptSnippet, writeLink } from "./links.ts";
import { mount } from "./mount.ts";

const { element, language } = mount();
const part = (selector: string): Element => document.querySelector(selector) as Element;
const text = (name: Exclude<keyof Words["page"], "otherLink">): Text => language.text((words) => words.page[name]);

/** A link carries a language only if someone chose one. */
let chosenLanguage = new URLSearchParams(location.search).has("lang") ? language.code : undefined;
const link = (): string => writeLink(location.href, element.settings, chosenLanguage);

function showLink(): void {
  try {
    history.replaceState(null, "", link());
  } catch {
    // A sandboxed frame may not change its address, and has none to show.
  }
}
// The first event only announces the settings that the address already has.
setTimeout(() => element.addEventListener("settingschange", showLink));

const other = (): "en" | "ja" => (language.code === "en" ? "ja" : "en");
const switcher = button(text("otherLanguage"), () => {
  chosenLanguage = other();
  language.set(chosenLanguage);
  showLink();
});
language.watch(() => switcher.setAttribute("lang", other()));

const status = h("div", { role: "status" });
const copier = (name: "copyLink" | "copyScript" | "copyFrame", content: () => string): HTMLElement =>
  button(text(name), () => copy(content(), status, language.words));

part(".masthead").append(h("a", { href: "lab.html" }, text("lab")), switcher);
fill(part("h1"), text("title"));
fill(part(".intro"), text("intro"));
fill(part("footer"), text("footer"));
fill(
  part(".share"),
  h("h2", {}, text("share")),
  h("p", {}, text("shareHelp")),
  copier("copyLink", link),
  copier("copyScript", () => scriptSnippet(location.href, element.settings)),
  copier("copyFrame", () => frameSnippet(location.href, element.settings)),
  status,
);
