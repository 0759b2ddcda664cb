// What `showProfiles` shows.
import { h } from "../element/dom.ts";
import { say } from "./language.ts";
import type { Phases } from "./protocol.ts";
import type { Words } from "./words/en.ts";

const PHASES = ["compileMs", "copyInMs", "kernelMs", "copyOutMs"] as const;

export function profilesView(profiles: Phases[]): Element {
  const lacksTimestamps = profiles.some(({ kernelMs }) => kernelMs === null);
  return h(
    "div",
    {},
    h("div", { class: "scrolls", tabindex: "0" }, table(profiles)),
    bars(profiles),
    lacksTimestamps &&
      h(
        "p",
        {},
        say((words) => words.noTimestamps),
      ),
  );
}

function table(profiles: Phases[]): Element {
  const head = (name: keyof Words["columns"], swatch = false) =>
    h(
      "th",
      { scope: "col" },
      swatch && h("i", { class: name }),
      say((words) => words.columns[name]),
    );
  const heads = [
    head("run"),
    ...PHASES.map((key) => head(key, true)),
    head("totalMs"),
    head("bytesIn"),
    head("bytesOut"),
  ];
  const rows = profiles.map((profile, run) => {
    const times = [...PHASES.map((key) => profile[key]), profile.totalMs].map((ms) => ms?.toFixed(2) ?? "–");
    const bytes = [profile.bytesIn, profile.bytesOut].map((count) => count.toLocaleString("en"));
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, `${run + 1}`),
      ...[...times, ...bytes].map((text) => h("td", {}, text)),
    );
  });
  const caption = h(
    "caption",
    {},
    say((words) => words.profiles),
  );
  return h("table", {}, caption, h("thead", {}, h("tr", {}, ...heads)), h("tbody", {}, ...rows));
}

/** The table says the same to a screen reader. */
function bars(profiles: Phases[]): Element {
  const longest = Math.max(...profiles.map(({ totalMs }) => totalMs));
  const bar = (profile: Phases, run: number) => {
    const parts = PHASES.map((key) => {
      const part = h("i", { class: key });
      part.style.width = `${(100 * (profile[key] ?? 0)) / longest}%`;
      return part;
    });
    return [say((words) => words.nthRun(run + 1)), h("div", {}, ...parts)];
  };
  return h("div", { class: "bars", "aria-hidden": "true" }, ...profiles.flatMap(bar));
}
