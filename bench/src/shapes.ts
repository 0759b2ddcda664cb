// Shapes of products that are drawn from a seed, so that nothing can be tuned to a list.

import { random } from "./page/inputs.ts";
import { type Product, product } from "./work.ts";

export const SHAPES_A_SEED = 30;

export function checkSeed(seed: unknown): number {
  if (typeof seed === "number" && seed === seed >>> 0) return seed;
  throw new Error(`a seed is ${seed}; expected a whole number from 0 to 2^32 - 1`);
}

export function freshSeed(): number {
  return Math.floor(1e6 * Math.random());
}

/** Sides are log-uniform from 2 to 2^20. A shape has 10^8 to 10^11 operations, and no array of over 2^24 elements. */
export function drawShapes(seed: number): Product[] {
  let draws = 0;
  const side = () => Math.round(2 ** (1 + (19 * (random(seed, draws++) >>> 0)) / 2 ** 32));
  const shapes: Product[] = [];
  while (shapes.length < SHAPES_A_SEED) {
    const [m, n, k] = [side(), side(), side()];
    const operations = 2 * m * n * k;
    if (operations >= 1e8 && operations <= 1e11 && Math.max(m * k, k * n, m * n) <= 2 ** 24) {
      shapes.push({ ...product(m, n, k), isDrawn: true });
    }
  }
  return shapes;
}
