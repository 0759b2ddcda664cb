import { seeded } from "../../browser/library/seeded.js";

/** Makers of arrays. Each case gets its own, so that adding one changes no other. */
export function inputMakers() {
  const random = seeded(14);
  return {
    floats: (length, least = -1, most = 1) =>
      Float32Array.from({ length }, () => least + (random.word() / 2 ** 32) * (most - least)),
    ints: (length, below = 100) => Int32Array.from({ length }, () => random.below(below)),
    words: (length) => Uint32Array.from({ length }, random.word),
  };
}
