// Particular inputs and orders of calls, with their answers written out.
import { assert, assertEqual, bits, library } from "./harness.js";

const f32 = (...numbers) => new Float32Array(numbers);
const matrix = (rows, cols, ...numbers) => ({ rows, cols, data: f32(...numbers) });
const ALGORITHMS = ["auto", "radix", "bitonic"];

export const cases = {
  async "floats keep their bits and take one fixed order"(device) {
    const ordered = [
      0xff800000, 0xbf800000, 0x80000001, 0x80000000, 0, 1, 0x7f800000, 0x7f800001, 0x7fc00000, 0xffffffff, 0xff800001,
    ];
    const keys = new Float32Array(Uint32Array.from(ordered, (_, i) => ordered[(i * 7) % ordered.length]).buffer);
    for (const algorithm of ALGORITHMS) {
      assertEqual(bits(await device.sort(keys, { algorithm })), ordered);
      assertEqual(bits(await device.sort(keys, { algorithm, descending: true })), ordered.toReversed());
    }
  },
  async "the greatest and least keys are not mistaken for padding"(device) {
    for (const algorithm of ALGORITHMS) {
      assertEqual(await device.argsort(Uint32Array.of(2 ** 32 - 1, 0, 2 ** 32 - 1), { algorithm }), [1, 0, 2]);
      assertEqual(
        await device.argsort(Int32Array.of(-(2 ** 31), 5, -(2 ** 31)), { algorithm, descending: true }),
        [1, 0, 2],
      );
    }
  },
  async "views of a larger buffer leave the rest of it alone"(device) {
    const whole = Int32Array.of(9, 3, -1, 2, 9, 0, 0, 0, 9);
    const out = whole.subarray(5, 8);
    assert((await device.sort(whole.subarray(1, 4), { out })) === out, "the result is not `out`");
    assertEqual(whole, [9, 3, -1, 2, 9, -1, 2, 3, 9]);
  },
  async "one array can be both keys and values"(device) {
    const both = device.upload(Uint32Array.of(8, 6, 7));
    assertEqual(await (await device.sortPairs(both, both)).values.read(), [6, 7, 8]);
    assertEqual(await both.read(), [8, 6, 7]);
  },
  async "arguments are read before a call returns"(device) {
    const [keys, a] = [f32(2, 1), matrix(1, 2, 3, 4)];
    const calls = [device.sort(keys), device.sortPairs(keys, keys), device.matmul(a, a, { transposeB: true })];
    keys.fill(0);
    a.data.fill(0);
    const [sorted, pairs, product] = await Promise.all(calls);
    assertEqual([...sorted, ...pairs.values, ...product.data], [1, 2, 1, 2, 25]);
  },
  async "resident calls take effect in order, in a batch or not"(device) {
    for (const together of [(calls) => calls(), device.batch]) {
      const [keys, copy] = [device.upload(f32(1, 3, 2)), device.upload(f32(0, 0, 0))];
      const reads = together(() => {
        device.sort(keys, { out: copy, descending: true });
        keys.write(f32(6, 4, 5));
        const before = copy.read();
        device.sort(keys, { out: copy });
        keys.destroy();
        return [before, copy.read()];
      });
      assertEqual(
        (await Promise.all(reads)).flatMap((read) => [...read]),
        [3, 2, 1, 4, 5, 6],
      );
    }
  },
  async "an array of several chunks arrives whole, through fresh and reused staging"(device) {
    const resident = device.upload(new Uint32Array(1_600_001));
    for (const step of [3, 5]) {
      const data = new Uint32Array(resident.length).map((_, index) => index * step);
      resident.write(data);
      assertEqual(await resident.read(), data);
    }
    resident.destroy();
  },
  async "zeros for alpha and beta leave NaNs unread"(device) {
    const [nan, two] = [matrix(1, 1, Number.NaN), matrix(1, 1, 2)];
    assertEqual((await device.matmul(two, two, { c: nan })).data, [4]);
    assertEqual((await device.matmul(nan, nan, { alpha: 0, beta: 3, c: two })).data, [6]);
    assertEqual((await device.matmul(matrix(1, 0), matrix(0, 1), { alpha: Number.NaN, beta: 1, c: two })).data, [2]);
  },
  async "an infinity spoils only its own row"(device) {
    const { data } = await device.matmul(matrix(2, 3, 1, 1, 1, Infinity, 1, 1), matrix(3, 2, 1, 2, 3, 4, 5, 6));
    assertEqual(data.subarray(0, 2), [9, 12]);
  },
  async "products are true f32"(device) {
    const { data } = await device.matmul(matrix(2, 2, 100_003, 1, 0, 8191), matrix(2, 2, 1, 0, 1, 2047));
    assertEqual(data, [100_004, 2047, 8191, 16_766_977]);
  },
  async "packed matrices go in and come out"(device) {
    const a = library.fromPacked(f32(2, 2, 1, 2, 3, 4));
    const out = { ...matrix(2, 2, 0, 0, -1, 0, 0), stride: 3 };
    assertEqual(library.toPacked(await device.matmul(a, a, { out })), [2, 2, 7, 10, 15, 22]);
  },
};
