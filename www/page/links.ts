// Permalinks and embedding snippets. docs/formats.md describes the link.
import { KEYS, nameOf, type Settings, writeSettings } from "../element/settings.ts";

const VERSION = "1";
const NAMES = [...KEYS.map(nameOf), "lang"];

/** The attributes that a link asks for, unchecked: the element names those that it does not understand. */
export function readLink(query: string): { attributes: [string, string][]; unknownVersion?: string } {
  const parameters = new URLSearchParams(query);
  const version = parameters.get("v") ?? VERSION;
  if (version !== VERSION) return { attributes: [], unknownVersion: version.slice(0, 20) };
  return { attributes: [...parameters].filter(([name]) => NAMES.includes(name)) };
}

export function writeLink(page: string | URL, settings: Settings, lang?: string): string {
  const url = new URL(page);
  url.search = String(
    new URLSearchParams([["v", VERSION], ...writeSettings(settings), ...(lang ? [["lang", lang]] : [])]),
  );
  url.hash = "";
  return url.href;
}

const attribute = (name: string, text: string): string =>
  `${name}="${text.replaceAll("&", "&amp;").replaceAll('"', "&quot;")}"`;

/** `site` is any address in the folder of the built files. */
export function scriptSnippet(site: string, settings: Settings): string {
  const attributes = writeSettings(settings).map(([name, text]) => attribute(name, text));
  const script = `<script type="module" ${attribute("src", new URL("embed.js", site).href)}></script>`;
  return `${script}\n<gpu-crossover ${attributes.join(" ")}></gpu-crossover>`;
}

export function frameSnippet(site: string, settings: Settings): string {
  const source = attribute("src", writeLink(new URL("embed.html", site), settings));
  return `<iframe ${source} title="GPU crossover" width="100%" height="900" frameborder="0" loading="lazy" allow="clipboard-write"></iframe>`;
}
