// Permalinks and embedding snippets. docs/formats.md describes the link.
import { PRESENTATION } from "../element/presentation.ts";
import { KEYS, nameOf, type Settings, writeSettings } from "../element/settings.ts";
import { OFFERED } from "../jobs/index.ts";

/** Version 2 added loops, so a link of version 1 is read as it is. */
const VERSION = "2";
const VERSIONS = ["1", VERSION];
/** Never `src`: that is trusted like a post's own script, and anyone can write a link. */
const NAMES = [...KEYS.map(nameOf), ...PRESENTATION, "lang", "example"];
/** The compact form fits this on a phone, and stretches to it where there is more room. */
const FRAME_HEIGHT = 720;

export type Attributes = [name: string, text: string][];

/** It goes in the fragment, which no server sees or limits. */
const isCode = ([name]: Attributes[number]): boolean => name === "code";

/** The attributes that a link asks for, unchecked: the element names those that it does not understand. */
export function readLink(query: string, fragment = ""): { attributes: Attributes; unknownVersion?: string } {
  const parameters = new URLSearchParams(query);
  const version = parameters.get("v") ?? VERSION;
  if (!VERSIONS.includes(version)) return { attributes: [], unknownVersion: version.slice(0, 20) };
  const code = [...new URLSearchParams(fragment.slice(1))].filter(isCode);
  return { attributes: [...[...parameters].filter(([name]) => NAMES.includes(name)), ...code] };
}

/** `extras` are attributes beside the settings, such as `lang`. */
export function writeLink(page: string | URL, settings: Settings, extras: Attributes = []): string {
  const url = new URL(page);
  url.search = String(
    new URLSearchParams([["v", VERSION], ...writeSettings(settings), ...extras.filter((each) => !isCode(each))]),
  );
  url.hash = String(new URLSearchParams(extras.filter(isCode)));
  return url.href;
}

const markup = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll('"', "&quot;").replaceAll("<", "&lt;");
const attribute = (name: string, text: string): string => `${name}="${markup(text)}"`;

/** `page` is the main page, beside which the built files lie. Where the script does not run, a link to it shows. */
export function scriptSnippet(page: string, settings: Settings, extras: Attributes, title: string): string {
  const attributes = [...writeSettings(settings), ...extras].map(([name, text]) => attribute(name, text));
  const script = `<script type="module" ${attribute("src", new URL("embed.js", page).href)}></script>`;
  const link = `<a ${attribute("href", writeLink(page, settings, extras))}>${markup(title)}</a>`;
  return `${script}\n<gpu-crossover ${attributes.join(" ")}>${link}</gpu-crossover>`;
}

export function frameSnippet(page: string, settings: Settings, extras: Attributes, title: string): string {
  const source = attribute("src", writeLink(new URL("embed.html", page), settings, extras));
  const height = OFFERED[settings.job].frameHeight ?? FRAME_HEIGHT;
  return `<iframe ${source} ${attribute("title", title)} width="100%" height="${height}" frameborder="0" loading="lazy" allow="clipboard-write"></iframe>`;
}
