// Turns docs/ into pages of the built site, for the lab to link to.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { root } from "./shell.js";

const marked = new Marked(gfmHeadingId(), {
  walkTokens(token) {
    if (token.type === "link") token.href = token.href.replace(/^([\w-]+)\.md/, "$1.html");
  },
  renderer: {
    // The rest of the repository is not on the site.
    link({ href, tokens }) {
      return href.startsWith("../") && this.parser.parseInline(tokens);
    },
  },
});

/** @param {string} markdown */
function page(markdown) {
  // These may scroll, so the keyboard must reach them.
  const body = marked.parse(markdown, { async: false }).replace(/<(pre|table)>/g, '<$1 tabindex="0">');
  const title = /<h1.*?>(.*)<\/h1>/.exec(body)?.[1].replace(/<.*?>/g, "");
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · gpu-crossover</title>
<link rel="icon" href="../icon.svg">
<link rel="stylesheet" href="../page.css">
<link rel="stylesheet" href="docs.css">
<header class="masthead"><img src="../icon.svg" alt="" width="24" height="24">gpu-crossover<a href="../lab.html#blank">Lab</a></header>
<main>
${body}</main>
</html>
`;
}

/** @param {string} site the folder of the built files */
export function writeDocs(site) {
  const [from, to] = [join(root, "docs"), join(site, "docs")];
  mkdirSync(to, { recursive: true });
  copyFileSync(join(root, "www/lab/docs.css"), join(to, "docs.css"));
  for (const name of readdirSync(from).filter((file) => file.endsWith(".md"))) {
    const html = page(readFileSync(join(from, name), "utf8"));
    writeFileSync(join(to, name.replace(/md$/, "html")), html);
    for (const [, image] of html.matchAll(/<img src="([\w.-]+)"/g)) copyFileSync(join(from, image), join(to, image));
  }
}
