// Seeded random calls, at the sizes where a kernel or a tile ends.
import { seeded } from "./harness.js";
import { checkProduct, checkSort } from "./oracle.js";

export const SORT_EDGES = [1, 8, 16, 32, 256, 1024, 2048, 3584, 4096, 5376, 7168, 8192, 16384];
export const SIDE_EDGES = [1, 1, 4, 8, 32, 64, 128, 256];
export const DEPTH_EDGES = [1, 4, 8, 16, 32, 256, 1024];

export const cases = {
  async "sorts around every tile and threshold"(device) {
    const random = seeded(1);
    for (let i = 0; i < 100; i++) await checkSort(device, random, random.near(SORT_EDGES));
  },
  async "products around every tile and threshold"(device) {
    const random = seeded(2);
    for (let i = 0; i < 50; i++) {
      await checkProduct(device, random, [SIDE_EDGES, SIDE_EDGES, DEPTH_EDGES].map(random.near));
    }
  },
  async "batches of small products"(device) {
    const random = seeded(3);
    for (let i = 0; i < 10; i++) {
      await checkProduct(
        device,
        random,
        [4, 4, 8].map((side) => random.near([1, side])),
        { batch: random.near([2, 200]) },
      );
    }
  },
  async "a k long enough to be cut"(device) {
    for (const shape of [
      [3, 2, 9001],
      [1, 1, 70_001],
      [1, 40, 3000],
      [40, 1, 3000],
    ]) {
      await checkProduct(device, seeded(shape[2]), shape, { alpha: -0.5 });
    }
  },
  async "calls that overlap, and so share pooled buffers"(device) {
    const sorts = Array.from({ length: 16 }, (_, seed) =>
      checkSort(device, seeded(seed), 600 + 40 * seed, { algorithm: "auto" }),
    );
    const products = Array.from({ length: 8 }, (_, seed) => checkProduct(device, seeded(seed), [20, 24, 28 + seed]));
    await Promise.all([...sorts, ...products]);
  },
};
