// A script's values as text, and as something that can be sent to the page.
import { formatWithOptions, inspect } from "node-inspect-extracted";

const MOST_CHARACTERS = 100_000;
const MOST_NUMBERS = 1000;
const OPTIONS = { depth: 4, breakLength: 72 };

export function shorten(text: string): string {
  const rest = text.length - MOST_CHARACTERS;
  return rest > 0 ? `${text.slice(0, MOST_CHARACTERS)}… ${rest} more characters` : text;
}

/** Lists of numbers and errors read as `String` gives them, which is how the docs print them. */
function simplify(value: unknown): unknown {
  if (value instanceof Error) return String(value);
  if (!Array.isArray(value) && !(ArrayBuffer.isView(value) && "length" in value)) return value;
  const list = value as unknown[];
  const shown = [...list.slice(0, MOST_NUMBERS)];
  if (shown.length === 0 || !shown.every((item) => typeof item === "number" || typeof item === "bigint")) return value;
  return shown.join() + (list.length > shown.length ? `,… ${list.length - shown.length} more items` : "");
}

export function showValue(value: unknown): string {
  const simple = simplify(value);
  return shorten(typeof simple === "string" ? simple : inspect(simple, OPTIONS));
}

/** As a console does, with `%d` and the like. */
export const showValues = (values: unknown[]): string => shorten(formatWithOptions(OPTIONS, ...values.map(simplify)));

/** What cannot leave a worker, such as a function, is replaced by its text. */
export function sendable(value: unknown, parents: unknown[] = []): unknown {
  try {
    return structuredClone(value);
  } catch {
    if (typeof value !== "object" || value === null || parents.includes(value)) return showValue(value);
    const inner = (member: unknown): unknown => sendable(member, [...parents, value]);
    if (Array.isArray(value)) return value.map(inner);
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, inner(member)]));
  }
}
