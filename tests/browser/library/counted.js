// Sorts of only some keys, or by only some bits.
import { assertEqual, library, seeded } from "./harness.js";
import { checkSort } from "./oracle.js";
import { checkWide } from "./wide.js";

export const cases = {
  async "a count and the lowest bits, with every method"(device) {
    const random = seeded(1);
    for (const length of [300, 3000, 9000]) {
      for (let i = 0; i < 4; i++) {
        await checkSort(device, random, length, { inPart: true, resident: true, algorithm: "auto" });
      }
    }
    await checkWide(device, seeded(2), 300, true);
  },
  async "a count in a long array, again and again"(device) {
    const keys = device.upload(new Int32Array(500_000).map((_, index) => -index));
    const [count, out] = [new Uint32Array(1), new Uint32Array(keys.length)].map(device.upload);
    const expected = new Uint32Array(keys.length);
    for (const alive of [20_001, 0, 5, 4000]) {
      count.write(Uint32Array.of(alive));
      await device.argsort(keys, { count, out });
      for (let i = 0; i < alive; i++) expected[i] = alive - 1 - i;
      assertEqual(await out.read(), expected, `${alive} alive`);
    }
  },
  async "a graph's count comes from an earlier task"(device) {
    const [flags, sums, last, count] = [[1, 0, 1, 1], [0, 0, 0, 0], [3], [0]].map((words) => Uint32Array.from(words));
    const [keys, out] = [Uint32Array.of(0x13, 0x21, 0x03, 0), new Uint32Array(4).fill(9)];
    const graph = new library.TaskGraph("g")
      .transferToDevice("first", flags, last, keys)
      .task("sums", { op: "scan", data: flags, out: sums })
      .task("count", { op: "gather", data: sums, indices: last, out: count })
      .task("sort", { op: "sort", keys, count, bits: 4, out })
      .transferToHost("every", out);
    await (await device.plan(graph.snapshot())).execute();
    assertEqual(out, [0x21, 0x13, 0x03, 9]);
  },
};
