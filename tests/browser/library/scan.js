// Running sums.
import { assertEqual, assertRefused, library, seeded } from "./harness.js";

/** Whole floats, so that every type's sums are exact. */
export async function checkScan(device, random, length) {
  const Type = random.pick([Uint32Array, Int32Array, Float32Array]);
  const data = new Type(length).map(() => (Type === Float32Array ? random.below(5) - 2 : random.word()));
  const [exclusive, resident, inPlace] = [random.coin(), random.coin(), random.coin()];
  const sums = new Type(length + 1);
  for (let i = 0; i < length; i++) sums[i + 1] = sums[i] + data[i];
  const input = resident ? device.upload(data) : data.slice();
  const result = await device.scan(input, { exclusive, out: inPlace ? input : undefined });
  const label = JSON.stringify({ length, type: Type.name, exclusive, resident, inPlace });
  assertEqual(resident ? await result.read() : result, exclusive ? sums.subarray(0, length) : sums.subarray(1), label);
  if (resident) for (const array of [input, result]) array.destroy();
}

export const cases = {
  async "sums around every tile"(device) {
    const random = seeded(1);
    for (let i = 0; i < 60; i++) await checkScan(device, random, random.near([1, 4, 8, 128, 2048, 4096, 20_000]));
    await checkScan(device, random, 600_001);
  },
  async "a scan is a task, and names what it refuses"(device) {
    const data = Uint32Array.of(2, 0, 5);
    const graph = new library.TaskGraph("g").transferToDevice("every", data).transferToHost("every", data);
    await (await device.plan(graph.task("t", { op: "scan", data, out: data, exclusive: true }).snapshot())).execute();
    assertEqual(data, [0, 2, 2]);
    const invalid = (wording, call) => assertRefused("invalid-argument", wording, call);
    await invalid(/^exclusive is 1/, () => device.scan(data, { exclusive: 1 }));
    await invalid(/^out is of type Float32Array/, () => device.scan(data, { out: new Float32Array(3) }));
    await invalid(/^out is in the same memory as data/, () =>
      device.scan(data.subarray(1), { out: data.subarray(0, 2) }),
    );
    await invalid(/^in task "u", out is undefined/, () =>
      device.plan(graph.task("u", { op: "scan", data }).snapshot()),
    );
  },
};
