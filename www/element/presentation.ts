// The attributes that say how the element looks and how far it goes, and not what a run measures.
import { choice, type Mistake, whole } from "../jobs/fields.ts";
import { JOBS } from "../jobs/index.ts";
import { readAttribute } from "./settings.ts";

const EXPECTED = {
  view: choice("compact", "full"),
  scheme: choice("auto", "light", "dark"),
  "max-size": whole(1, Math.max(...Object.values(JOBS).map(({ sizes }) => sizes.most))),
};
export const PRESENTATION = [...Object.keys(EXPECTED), "results"];

export interface Presentation {
  isCompact: boolean;
  scheme?: "light" | "dark";
  maxSize?: number;
  mistakes: Mistake[];
}

export function readPresentation(get: (name: string) => string | null): Presentation {
  const mistakes: Mistake[] = [];
  const read = (name: keyof typeof EXPECTED) => readAttribute(name, get(name), EXPECTED[name], mistakes);
  const scheme = read("scheme");
  return {
    isCompact: read("view") !== "full",
    scheme: scheme === "light" || scheme === "dark" ? scheme : undefined,
    maxSize: read("max-size") as number | undefined,
    mistakes,
  };
}
