// Highlighting, by a file's extension.
import { javascript } from "@codemirror/lang-javascript";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike, shader } from "@codemirror/legacy-modes/mode/clike";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const words = (list: string): Record<string, boolean> =>
  Object.fromEntries(list.split(" ").map((word) => [word, true]));

const wgsl = clike({
  name: "wgsl",
  keywords: words(
    "alias break case const continue default else enable fn for if let loop override return struct switch var while",
  ),
  types: words(
    "array atomic bool f32 i32 u32 mat2x2f mat3x3f mat4x4f vec2f vec3f vec4f vec2i vec3i vec4i vec2u vec3u vec4u",
  ),
  atoms: words("false true read read_write storage uniform workgroup"),
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: "var(--accent)" },
  { tag: [tags.typeName, tags.string], color: "var(--green)" },
  { tag: [tags.number, tags.atom, tags.bool], color: "var(--amber)" },
  { tag: tags.comment, color: "var(--muted)" },
]);

export function syntaxOf(name: string): Extension {
  const language = name.endsWith(".js") ? javascript() : StreamLanguage.define(name.endsWith(".wgsl") ? wgsl : shader);
  return [language, syntaxHighlighting(colours)];
}
