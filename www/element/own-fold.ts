// The fold for the reader's own data, which fetches its boxes when it is opened.
import { JOBS } from "../jobs/index.ts";
import { loadModule } from "../library/load-module.ts";
import type { Language } from "../words/language.ts";
import { fold } from "./dom.ts";
import type { ownData } from "./own-data.ts";

type Arguments = Parameters<typeof ownData>;

export function ownDataFold(
  element: Arguments[0],
  language: Language,
  track: Arguments[3],
  fail: (problem: unknown) => void,
): HTMLDetailsElement {
  const view = fold(language.text((words) => words.ownData));
  const load = async (): Promise<void> => {
    const { ownData } = await loadModule("the boxes for your own data", import("./own-data.ts"));
    if (view.children.length === 1) view.append(ownData(element, language, JOBS, track));
  };
  view.ontoggle = () => view.open && load().catch(fail);
  return view;
}
