// The loop that an element's attributes name, before any edits of the reader's.
import { LOOP_ATTRIBUTES } from "../../jobs/custom.ts";
import { EXAMPLES, type ExampleName, USUAL_EXAMPLE } from "../../jobs/examples/index.ts";
import { fetchFile } from "../../results/fetch.ts";
import { MAX_LOOP_BYTES, MAX_NAME_LENGTH } from "../../results/limits.ts";
import { unpack } from "../../results/unpack.ts";
import { Refusal } from "../../words/format.ts";
import type { Language } from "../../words/language.ts";
import { loopWords } from "../../words/loops/index.ts";

export interface Origin {
  attribute: "example" | "code" | "src";
  value: string;
  /** What the reader's edits are kept under. */
  key: string;
}

export function originOf(element: Element): Origin {
  const attribute = (LOOP_ATTRIBUTES.find((name) => element.hasAttribute(name)) ?? "example") as Origin["attribute"];
  const given = element.getAttribute(attribute) ?? USUAL_EXAMPLE;
  const isAddress = attribute === "src" && URL.canParse(given, document.baseURI);
  const value = isAddress ? new URL(given, document.baseURI).href : given;
  return { attribute, value, key: `${attribute}:${value}` };
}

/** @throws Refusal */
export async function readOrigin({ attribute, value }: Origin, language: Language): Promise<string> {
  if (attribute === "code") return unpack(value, language);
  if (attribute === "src") return (await fetchFile(value, MAX_LOOP_BYTES, language)).text();
  if (Object.hasOwn(EXAMPLES, value)) return EXAMPLES[value as ExampleName];
  const names = Object.keys(EXAMPLES).join(", ");
  throw new Refusal(() => loopWords(language).noExample(value.slice(0, MAX_NAME_LENGTH), names));
}
