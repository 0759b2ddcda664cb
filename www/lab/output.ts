// Shows what a script logs and draws.
import { fill, h } from "../element/dom.ts";
import { say } from "./language.ts";
import { profilesView } from "./profiles.ts";
import type { Entry, Output } from "./protocol.ts";

export class OutputView {
  readonly element = h("div");
  readonly #canvases = new Map<number, HTMLCanvasElement>();
  #tail: HTMLElement | undefined;

  show(output: Output): void {
    if (output.kind === "entry") this.element.append(this.#entry(output.entry));
    else if (output.kind === "pixels") this.#paint(output.id, output.image);
    else {
      const { omitted, entries } = output;
      const gap =
        omitted > 0 &&
        h(
          "p",
          { class: "omitted" },
          say((words) => words.omitted(omitted)),
        );
      this.#tail ??= this.element.appendChild(h("div"));
      fill(this.#tail, gap, ...entries.map((entry) => this.#entry(entry)));
    }
  }

  #entry(entry: Entry): Element {
    switch (entry.kind) {
      case "text":
        return h("p", { class: `line ${entry.level ?? ""}` }, entry.text);
      case "listing":
        return h("details", { open: true }, h("summary", {}, entry.title), h("pre", { tabindex: 0 }, entry.body));
      case "profiles":
        return profilesView(entry.profiles);
      case "canvas": {
        const { id, side, label } = entry;
        const canvas = h("canvas", { width: side, height: side, role: "img", "aria-label": label || "canvas" });
        this.#canvases.set(id, canvas);
        return canvas;
      }
    }
  }

  #paint(id: number, image: ImageData): void {
    const canvas = this.#canvases.get(id);
    if (!canvas) return;
    const { width, height } = image;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d")?.putImageData(image, 0, 0);
  }
}
