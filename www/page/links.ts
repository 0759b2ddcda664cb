// Permalinks and embedding snippets. docs/formats.md describes the link.
import { PRESENTATION } from "../element/presentation.ts";
import { KEYS, nameOf, type Settings, writeSettings } from "../element/settings.ts";

const VERSION = "1";
const NAMES = [...KEYS.map(nameOf), ...PRESENTATION, "lang"];
/** The compact form fits this on a phone, and stretches to it where there is more room. */
const FRAME_HEIGHT = 720;

export type Attributes = [name: string, text: string][];

/** The attributes that a link asks for, unchecked: the element names those that it does not understand. */
export function readLink(query: string): { attributes: Attributes; unknownVersion?: string } {
  const parameters = new URLSearchParams(query);
  const version = parameters.get("v") ?? VERSION;
  if (version !== VERSION) return { attributes: [], unknownVersion: version.slice(0, 20) };
  return { attributes: [...parameters].filter(([name]) => NAMES.includes(name)) };
}

/** `extras` are attributes beside the settings, such as `lang`. */
export function writeLink(page: string | URL, settings: Settings, extras: Attributes = []): string {
  const url = new URL(page);
  url.search = String(new URLSearchParams([["v", VERSION], ...writeSettings(settings), ...extras]));
  url.hash = "";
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
  return `<iframe ${source} ${attribute("title", title)} width="100%" height="${FRAME_HEIGHT}" frameborder="0" loading="lazy" allow="clipboard-write"></iframe>`;
}
