// What an example's script can show.
import { h } from "../element/dom.ts";
import type { Profile } from "../library/graph.ts";

export interface Output {
  /** With a `body`, the text is the title of a listing. */
  log(text: unknown, body?: unknown): void;
  canvas(side: number, label: string): CanvasRenderingContext2D | null;
  showProfiles(profiles: Profile[]): void;
}

const PHASES = [
  ["compileMs", "Compile"],
  ["copyInMs", "Copy in"],
  ["kernelMs", "Kernels"],
  ["copyOutMs", "Copy out"],
] as const;

export function outputTo(parent: Element): Output {
  return {
    log(text, body) {
      const listing = () =>
        h("details", { open: "" }, h("summary", {}, String(text)), h("pre", { tabindex: "0" }, String(body)));
      parent.append(body === undefined ? h("p", {}, String(text)) : listing());
    },
    canvas(side, label) {
      const canvas = h("canvas", { width: `${side}`, height: `${side}`, role: "img", "aria-label": label });
      parent.append(canvas);
      return canvas.getContext("2d");
    },
    showProfiles(profiles) {
      parent.append(h("div", { class: "scrolls", tabindex: "0" }, table(profiles)), bars(profiles));
      if (profiles.some(({ kernelMs }) => kernelMs === null)) {
        parent.append(h("p", {}, "This GPU has no timestamp queries, so the kernels' time is part of the copy out."));
      }
    },
  };
}

function table(profiles: Profile[]): Element {
  const head = (text: string, key = "") => h("th", { scope: "col" }, key ? h("i", { class: key }) : "", text);
  const heads = [
    head("Run"),
    ...PHASES.map(([key, name]) => head(name, key)),
    head("Total"),
    head("Bytes in"),
    head("Bytes out"),
  ];
  const rows = profiles.map((profile, run) => {
    const times = [...PHASES.map(([key]) => profile[key]), profile.totalMs].map((ms) => ms?.toFixed(2) ?? "–");
    const bytes = [profile.bytesIn, profile.bytesOut].map((count) => count.toLocaleString("en"));
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, `${run + 1}`),
      ...[...times, ...bytes].map((text) => h("td", {}, text)),
    );
  });
  const caption = h("caption", {}, "Each run's profile, in milliseconds");
  return h("table", {}, caption, h("thead", {}, h("tr", {}, ...heads)), h("tbody", {}, ...rows));
}

/** The table says the same to a screen reader. */
function bars(profiles: Profile[]): Element {
  const longest = Math.max(...profiles.map(({ totalMs }) => totalMs));
  const bar = (profile: Profile, run: number) => {
    const parts = PHASES.map(([key]) => {
      const part = h("i", { class: key });
      part.style.width = `${(100 * (profile[key] ?? 0)) / longest}%`;
      return part;
    });
    return [h("span", {}, `Run ${run + 1}`), h("div", {}, ...parts)];
  };
  return h("div", { class: "bars", "aria-hidden": "true" }, ...profiles.flatMap(bar));
}
