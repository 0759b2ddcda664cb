// The script of index.html: the words around the element, and the buttons that share it.

import { button, copy, fill, h } from "../element/dom.ts";
import { PRESENTATION, readPresentation } from "../element/presentation.ts";
import type { Settings } from "../element/settings.ts";
import { hasSource } from "../jobs/index.ts";
import { pack } from "../results/pack.ts";
import type { PageWords } from "../words/page/en.ts";
import { pageWords } from "../words/page/index.ts";
import { type Attributes, frameSnippet, readLink, scriptSnippet, writeLink } from "./links.ts";
import { mount } from "./mount.ts";

const { element, language } = mount();
const part = (selector: string): Element => document.querySelector(selector) as Element;
const text = (name: Exclude<keyof PageWords, "otherLink" | "hostNeeds" | "schemes">): Text =>
  language.text(() => pageWords(language)[name]);

const { scheme } = readPresentation((name) => element.getAttribute(name));
document.documentElement.style.colorScheme = scheme ?? "";
const given = readLink(location.search).attributes.filter(([name]) => PRESENTATION.includes(name));

/** A link carries a language only if someone chose one. */
let chosenLanguage = new URLSearchParams(location.search).has("lang") ? language.code : undefined;
const link = (settings: Settings, loop: Attributes): string =>
  writeLink(location.href, settings, [
    ...given,
    ...(chosenLanguage ? ([["lang", chosenLanguage]] as Attributes) : []),
    ...loop,
  ]);

/** The address names the loop that the reader started from, under which the browser keeps their edits. */
const loopInAddress = (): Attributes =>
  [...element.attributes]
    .filter(({ name }) => name === "example" || name === "code")
    .map(({ name, value }) => [name, value]);

/** What is shared is the loop as it stands. */
async function loopToShare({ job, example, source }: Settings): Promise<Attributes> {
  if (!hasSource(job)) return [];
  if (source === undefined) return loopInAddress();
  return [example ? ["example", example] : ["code", await pack(source)]];
}

function showLink(): void {
  const address = link(element.settings, loopInAddress());
  try {
    if (address !== location.href) history.replaceState(null, "", address);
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

const schemes = (["auto", "light", "dark"] as const).map((value) =>
  h(
    "option",
    { value, selected: value === scheme },
    language.text(() => pageWords(language).schemes[value]),
  ),
);
const schemeChoice = h("select", {}, ...schemes);

function snippet(write: typeof scriptSnippet, settings: Settings, loop: Attributes): string {
  const extras: Attributes = [["lang", language.code]];
  if (schemeChoice.value !== "auto") extras.push(["scheme", schemeChoice.value]);
  for (const [name, value] of given) {
    if (name === "max-size") extras.push([name, value]);
    // The post is at another address.
    if (name === "results" && value && URL.canParse(value, location.href))
      extras.push([name, new URL(value, location.href).href]);
  }
  return write(location.href, settings, [...extras, ...loop], pageWords(language).title);
}

const status = h("div", { role: "status" });
const copier = (name: "copyLink" | "copyScript" | "copyFrame", content: typeof link): HTMLElement =>
  button(text(name), async () => {
    const { settings } = element;
    await copy(content(settings, await loopToShare(settings)), status, language.words);
  });

const lab = h("a", {}, text("lab"));
language.watch(() => lab.setAttribute("href", chosenLanguage ? `lab.html?lang=${chosenLanguage}` : "lab.html"));

part(".masthead").append(lab, switcher);
fill(part("h1"), text("title"));
fill(part(".intro"), text("intro"));
fill(part("footer"), text("footer"));
fill(
  part(".share"),
  h("h2", {}, text("share")),
  h("p", {}, text("shareHelp")),
  copier("copyLink", link),
  copier("copyScript", (...shared) => snippet(scriptSnippet, ...shared)),
  copier("copyFrame", (...shared) => snippet(frameSnippet, ...shared)),
  h("label", {}, text("scheme"), schemeChoice),
  status,
  h(
    "p",
    { class: "fine" },
    language.text(() => pageWords(language).hostNeeds(location.host)),
  ),
);
