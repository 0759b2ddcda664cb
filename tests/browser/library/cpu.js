// The CPU's own kernels, whose SIMD exists only in wasm.
import { seeded } from "./harness.js";
import { checkProduct, checkSort } from "./oracle.js";

export const cases = {
  async "sorts that are cut into buckets"(device) {
    const random = seeded(3);
    for (const length of [2 ** 15, 100_003, 2 ** 19 + 5]) {
      for (const type of ["Float32Array", "Uint32Array"]) {
        await checkSort(device, random, length, { type, distribution: "random", call: "sort" });
      }
      await checkSort(device, random, length, { distribution: "random", call: "sortPairs" });
      for (const distribution of ["awkward", "few", "narrow"])
        await checkSort(device, random, length, { distribution });
    }
  },
  async "products around every tile and block"(device) {
    const random = seeded(4);
    for (let i = 0; i < 60; i++) {
      const edges = [
        [2, 4, 8, 64, 66, 70],
        [2, 8, 192, 200],
        [2, 4, 256, 260],
      ];
      await checkProduct(device, random, edges.map(random.near));
    }
    await checkProduct(device, random, [1031, 9, 5], { alpha: 1 });
  },
};
