// Finds a shader's text in the files. The script may have taken it from one, written it inline, or pieced it together.
import type { Files, Place } from "../protocol.ts";

/** How far the text around a position is compared, each way. */
const REACH = 400;
/** A shorter match may be chance, unless it is the whole line. */
const CONVINCING = 16;

function placeAt(files: Files, file: string, offset: number): Place {
  const lines = files[file].slice(0, offset).split("\n");
  return { file, line: lines.length, column: lines[lines.length - 1].length + 1 };
}

/** Where in the files the line and column of `source` were written. */
export function findInFiles(files: Files, source: string, line: number, column: number): Place | undefined {
  const lines = source.split("\n");
  const text = lines[line - 1];
  if (text === undefined) return undefined;
  const lineStart = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
  // Compilers count code points.
  const offset = lineStart + [...text].slice(0, column - 1).join("").length;

  const names = Object.keys(files);
  const whole = names.find((name) => files[name] === source) ?? names.find((name) => files[name].includes(source));
  if (whole) return placeAt(files, whole, files[whole].indexOf(source) + offset);

  // The position itself may lie in an interpolated value, with the rest of its line around that.
  const [first, last] = [lineStart + text.search(/\S|$/), lineStart + text.trimEnd().length];
  for (const anchor of [offset, first, last]) {
    const match = longestMatch(files, source, anchor);
    if (!match) continue;
    const isWholeLine = first < last && anchor - match.before <= first && anchor + match.after >= last;
    if (isWholeLine || match.before + match.after >= CONVINCING) return placeAt(files, match.file, match.offset);
  }
  return undefined;
}

/** Where a shader's text starts. */
export const findStart = (files: Files, source: string): Place | undefined =>
  findLine(files, source, source.trim() ? /\S/ : /^/);

export const findWorkgroupSize = (files: Files, source: string): Place | undefined =>
  findLine(files, source, /@workgroup_size|local_size_[xyz]/);

function findLine(files: Files, source: string, pattern: RegExp): Place | undefined {
  const lines = source.split("\n");
  const index = lines.findIndex((text) => pattern.test(text));
  return index < 0 ? undefined : findInFiles(files, source, index + 1, lines[index].search(pattern) + 1);
}

/** The position whose surroundings agree longest with those of `anchor`. A tie gives none. */
function longestMatch(files: Files, source: string, anchor: number) {
  let best: { file: string; offset: number; before: number; after: number } | undefined;
  let longest = 0;
  for (const [file, text] of Object.entries(files)) {
    for (let offset = 0; offset <= text.length; offset++) {
      const agrees = (step: number) =>
        text[offset + step] !== undefined && text[offset + step] === source[anchor + step];
      let [before, after] = [0, 0];
      while (before < REACH && agrees(-before - 1)) before++;
      while (after < REACH && agrees(after)) after++;
      if (before + after < longest) continue;
      best = before + after > longest ? { file, offset, before, after } : undefined;
      longest = before + after;
    }
  }
  return best;
}
