// A script draws here, and the page gets copies of the pixels. So a picture stays when its worker ends.
import type { Tell } from "../protocol.ts";
import { showValue } from "./values.ts";

const LONGEST_SIDE = 4096;
const MOST_CANVASES = 100;
const DRAWING = [
  "clearRect",
  "drawImage",
  "fill",
  "fillRect",
  "fillText",
  "putImageData",
  "reset",
  "stroke",
  "strokeRect",
  "strokeText",
] as const;

interface Canvas {
  context: OffscreenCanvasRenderingContext2D;
  isChanged: boolean;
  /** Copies that the page has not shown yet. */
  unshown: number;
}

export class Canvases {
  readonly #tell: Tell;
  readonly #all: Canvas[] = [];

  constructor(tell: Tell) {
    this.#tell = tell;
  }

  readonly create = (side: number, label = ""): OffscreenCanvasRenderingContext2D => {
    if (!(side >= 1 && side <= LONGEST_SIDE)) {
      throw new RangeError(`a canvas's side is ${showValue(side)}; expected 1 to ${LONGEST_SIDE}`);
    }
    if (this.#all.length === MOST_CANVASES) throw new RangeError(`a run has at most ${MOST_CANVASES} canvases`);
    const context = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true }) as Canvas["context"];
    const canvas = { context, isChanged: false, unshown: 0 };
    const id = this.#all.push(canvas) - 1;
    for (const name of DRAWING) {
      const draw = context[name];
      context[name] = (...args: unknown[]) => {
        if (!canvas.isChanged) setTimeout(() => canvas.unshown === 0 && this.#send(id));
        canvas.isChanged = true;
        Reflect.apply(draw, context, args);
      };
    }
    this.#tell({ kind: "entry", entry: { kind: "canvas", id, side: context.canvas.width, label: showValue(label) } });
    return context;
  };

  markShown(id: number): void {
    if (--this.#all[id].unshown === 0) this.#send(id);
  }

  flush(): void {
    for (const id of this.#all.keys()) this.#send(id);
  }

  #send(id: number): void {
    const canvas = this.#all[id];
    const { width, height } = canvas.context.canvas;
    if (!canvas.isChanged || width * height === 0) return;
    const image = canvas.context.getImageData(0, 0, width, height);
    canvas.isChanged = false;
    canvas.unshown++;
    this.#tell({ kind: "pixels", id, image }, [image.data.buffer]);
  }
}
