// Defines <gpu-crossover>.
import { CrossoverElement } from "./element/element.ts";

export type { CrossoverElement };

declare global {
  interface HTMLElementTagNameMap {
    "gpu-crossover": CrossoverElement;
  }
}

// A post may include the script once for each embed, and from more than one address.
if (!customElements.get("gpu-crossover")) customElements.define("gpu-crossover", CrossoverElement);
