// Defines <gpu-crossover>.
import type { CustomReport, CustomSweep } from "./compare/custom/types.ts";
import { CrossoverElement } from "./element/element.ts";
import type { Settings } from "./element/settings.ts";

export type { CrossoverAttributes } from "./element/jsx.ts";
export { setFilesUrl } from "./library/files.ts";
export type { CrossoverElement };

/** The element while its job is "custom". */
export interface LoopElement extends Omit<CrossoverElement, "settings" | "run" | "sweep"> {
  readonly settings: Settings & { job: "custom" };
  run(): Promise<CustomReport & { source: string }>;
  sweep(): Promise<Omit<CustomSweep, "name"> & { source: string }>;
}

declare global {
  interface HTMLElementTagNameMap {
    "gpu-crossover": CrossoverElement;
  }
}

// A post may include the script once for each embed, and from more than one address. A server has no registry.
if (globalThis.customElements && !customElements.get("gpu-crossover"))
  customElements.define("gpu-crossover", CrossoverElement);
