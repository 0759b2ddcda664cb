// Defines <gpu-crossover>.
import { CrossoverElement } from "./element/element.ts";

export type { CrossoverAttributes } from "./element/jsx.ts";
export { setFilesUrl } from "./library/files.ts";
export type { CrossoverElement };

declare global {
  interface HTMLElementTagNameMap {
    "gpu-crossover": CrossoverElement;
  }
}

// A post may include the script once for each embed, and from more than one address. A server has no registry.
if (globalThis.customElements && !customElements.get("gpu-crossover"))
  customElements.define("gpu-crossover", CrossoverElement);
