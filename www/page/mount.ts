import "../embed.ts";
import { h } from "../element/dom.ts";
import type { CrossoverElement } from "../element/element.ts";
import { chooseLanguage, Language } from "../words/language.ts";
import { pageWords } from "../words/page/index.ts";
import { readLink } from "./links.ts";

/** Gives the document's element the settings in its address. That happens before `autorun` starts its run. */
export function mount(): { element: CrossoverElement; language: Language } {
  const element = document.querySelector("gpu-crossover") as CrossoverElement;
  const { attributes, unknownVersion } = readLink(location.search, location.hash);
  for (const [name, text] of attributes) element.setAttribute(name, text);
  // A browser does not load a link that differs only in its loop.
  addEventListener("hashchange", () => location.reload());

  const language = new Language(chooseLanguage(element.getAttribute("lang")));
  language.watch(() => {
    document.documentElement.lang = language.code;
    document.title = pageWords(language).title;
    element.lang = language.code;
  });
  if (unknownVersion !== undefined) {
    element.before(
      h(
        "p",
        { role: "alert" },
        language.text(() => pageWords(language).otherLink(unknownVersion)),
      ),
    );
  }
  return { element, language };
}
