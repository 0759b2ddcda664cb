// A loop's name, unit and sizes, which the controls need before its module may run.
import { custom } from "../../jobs/custom.ts";
import type { Sizes } from "../../jobs/types.ts";
import { MAX_NAME_LENGTH } from "../../results/limits.ts";
import { constant, defaultExport, fieldsOf, parse } from "./tree.ts";

export interface Terms {
  name?: string;
  unit?: string;
  sizes: Sizes;
}

/** How far the usual size is from the least to the greatest, on a logarithmic scale. */
const USUAL_SHARE = 0.6;

const label = (value: unknown): string | undefined =>
  typeof value === "string" ? value.slice(0, MAX_NAME_LENGTH) : undefined;
const isSize = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 1;

/** Nothing is taken on trust: a module's code shares the worker that describes it. */
export function termsFrom({ name, unit, sizes }: { name?: unknown; unit?: unknown; sizes?: unknown }): Terms {
  const [least, most] = Array.isArray(sizes) ? sizes : [];
  const terms = { name: label(name), unit: label(unit), sizes: custom.sizes };
  if (!isSize(least) || !isSize(most) || least > most) return terms;
  return { ...terms, sizes: { least, most, usual: least * 2 ** Math.floor(USUAL_SHARE * Math.log2(most / least)) } };
}

/** What the text plainly says, or nothing if it does not parse. */
export function termsIn(text: string): Terms | undefined {
  try {
    const exported = defaultExport(parse(text));
    const fields = exported && fieldsOf(exported);
    const [name, unit, sizes] = ["name", "unit", "sizes"].map((key) => constant(fields?.get(key)));
    return termsFrom({ name, unit, sizes });
  } catch {
    return undefined;
  }
}
