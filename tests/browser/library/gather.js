// Elements by their indices.
import { assertEqual, assertRefused, bits, library, seeded } from "./harness.js";

export async function checkGather(device, random, length, count) {
  const words = new Uint32Array(length).map(random.word);
  const data = new (random.pick([Uint32Array, Int32Array, Float32Array]))(words.buffer);
  const indices = new Uint32Array(count).map(() => (random.below(9) === 0 ? random.word() : random.below(length + 4)));
  const resident = random.coin() ? [data, indices].map(device.upload) : undefined;
  const result = await device.gather(...(resident ?? [data, indices]));
  const found = resident ? await result.read() : result;
  assertEqual([found.constructor], [data.constructor], "the type");
  assertEqual(
    bits(found),
    indices.map((index) => words[index] ?? 0),
    `${count} of ${length}`,
  );
  if (resident) for (const array of [...resident, result]) array.destroy();
}

export const cases = {
  async "gathers around every workgroup"(device) {
    const random = seeded(1);
    for (let i = 0; i < 60; i++)
      await checkGather(device, random, random.near([1, 4, 5000]), random.near([1, 256, 1024, 3072]));
  },
  async "a gather is a task, and names what it refuses"(device) {
    const [data, indices, out] = [Int32Array.of(-7, 8), Uint32Array.of(1, 2, 0), new Int32Array(3)];
    const graph = new library.TaskGraph("g").transferToDevice("every", data, indices).transferToHost("every", out);
    await (await device.plan(graph.task("t", { op: "gather", data, indices, out }).snapshot())).execute();
    assertEqual(out, [8, 0, -7]);
    const invalid = (wording, call) => assertRefused("invalid-argument", wording, call);
    await invalid(/^indices is of type Int32Array; expected Uint32Array/, () => device.gather(data, out));
    await invalid(/^out.length is 2; expected 3, the same as indices/, () =>
      device.gather(out, indices, { out: data }),
    );
    await invalid(/^out is the same array as data/, () => device.gather(out, indices, { out }));
    await invalid(/^indices is on the host/, () => device.gather(device.upload(data), indices));
  },
};
