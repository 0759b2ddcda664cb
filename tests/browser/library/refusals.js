// Bad arguments are named, and harm nothing.
import { assert, assertEqual, assertRefused, callsOf, library, seeded, withDevice } from "./harness.js";
import { SORTS, TILES } from "./policies.js";

const zeros = (length) => new Float32Array(length);
const square = (data = zeros(4)) => ({ rows: 2, cols: 2, data });
const invalid = (wording, call, options) => assertRefused("invalid-argument", wording, call, options);

function detached() {
  const array = zeros(4);
  structuredClone(array.buffer, { transfer: [array.buffer] });
  return array;
}

export const cases = {
  async "types, lengths and options"(device) {
    await invalid(/^keys is of type Int16Array; expected a Float32Array/, () => device.sort(new Int16Array(1)));
    await invalid(/^keys is of type Array/, () => device.sort([1]));
    await invalid(/^keys is undefined/, () => device.argsort());
    await invalid(/^values.length is 1; expected 2/, () => device.sortPairs(zeros(2), zeros(1)));
    await invalid(/^out.length is 3; expected 2/, () => device.sort(zeros(2), { out: zeros(3) }));
    await invalid(/^out is of type Float32Array; expected Uint32Array/, () =>
      device.argsort(zeros(2), { out: zeros(2) }),
    );
    await invalid(/^out.values is undefined/, () => device.sortPairs(zeros(1), zeros(1), { out: { keys: zeros(1) } }));
    await invalid(/"reverse"; expected one of descending/, () => device.sort(zeros(1), { reverse: true }));
    await invalid(/^algorithm is "quick"/, () => device.sort(zeros(1), { algorithm: "quick" }));
    await invalid(/^descending is 1; expected true or false/, () => device.sort(zeros(1), { descending: 1 }));
    await invalid(/^options is null/, () => device.sort(zeros(1), null));
    await invalid(/^backend is "cuda"/, () => library.openDevice({ backend: "cuda" }));
    await invalid(/^data.length is 1; expected 2/, () => device.upload(zeros(2)).write(zeros(1)), { throws: true });
    await invalid(/^calls is 3/, () => device.batch(3), { throws: true });
  },
  async "a sort's bits and count"(device) {
    const words = new Uint32Array(2);
    for (const bits of [0, 33, 1.5, -1, 2 ** 32 + 8, "8", null]) {
      await invalid(new RegExp(`^bits is "?${bits}"?; expected .* 1 to 32`), () => device.sort(words, { bits }));
    }
    await invalid(/^bits is 8, for keys of type Int32Array/, () => device.argsort(new Int32Array(2), { bits: 8 }));
    const [keys, count] = [words, words].map(device.upload);
    await invalid(/^count is 2; expected a DeviceArray/, () => device.sort(keys, { count: 2 }));
    await invalid(/^count is of type Uint32Array; expected a DeviceArray/, () => device.sort(words, { count: words }));
    await invalid(/^count is a DeviceArray; expected an array on the host/, () => device.sort(words, { count }));
    await invalid(/^count is of type Float32Array/, () => device.sort(keys, { count: device.upload(zeros(1)) }));
    await invalid(/^count.length is 0/, () => device.sort(keys, { count: device.upload(new Uint32Array()) }));
    await invalid(/^out is the same array as count/, () => device.sort(keys, { count, out: count }));
  },
  async "stray and misplaced arguments"(device) {
    const [array, throws] = [device.upload(Float32Array.of(2, 1)), { throws: true }];
    await invalid(/^argument 1 of read is 0; expected no arguments; subarray/, () => array.read(0, 2));
    await invalid(/^argument 2 of write is 1; expected at most 1 argument;/, () => array.write(zeros(2), 1), throws);
    await invalid(/^argument 2 of upload is 1/, () => device.upload(zeros(2), 1), throws);
    await invalid(/^argument 3 of zeros is 7/, () => device.zeros(Float32Array, 2, 7), throws);
    await invalid(/^argument 3 of sort is of type Object/, () =>
      device.sort(array, { out: array }, { descending: true }),
    );
    await invalid(/^argument 4 of gather/, () => device.gather(zeros(1), new Uint32Array(1), undefined, {}));
    await invalid(/^options is of type DeviceArray/, () => device.sort(array, array));
    await invalid(/^options is of type Promise/, () => device.sort(array, Promise.resolve({})));
    await invalid(/^argument 2 of kernel/, () => device.kernel({}, {}));
    await invalid(/^argument 2 of openDevice/, () => library.openDevice({}, { backend: "cpu" }));
    await invalid(/^argument 2 of toPacked/, () => library.toPacked(square(), zeros(6)), throws);
    await invalid(/^argument 2 of compare/, () => library.compare({ job: "sort" }, { size: 1 }));
    const plan = await device.plan(new library.TaskGraph("empty").snapshot());
    await invalid(/^argument 1 of execute is 3/, () => plan.execute(3));
    assertEqual(await array.read(undefined), [2, 1]);
    // As callbacks, which released programs may use them as.
    const list = [zeros(1), zeros(2)];
    const uploaded = [list.map(device.upload), list.map(device.upload, device), Array.from(list, device.upload)];
    assertEqual(
      uploaded.flat().map(({ length }) => length),
      [1, 2, 1, 2, 1, 2],
    );
    assertEqual([1, 5].map(library.recommendedStride), [4, 8]);
    await Promise.resolve(1).then(plan.execute).then(device.finish);
    // As lodash's mapValues and Node's EventEmitter call them.
    assertEqual([device.upload(list[1], "second", { second: list[1] }).length], [2]);
    await plan.execute.call({ emit() {} }, "payload");
    assertEqual(await Promise.resolve(array).then(array.read.bind(array)), [2, 1]);
  },
  async shapes(device) {
    for (const rows of [-1, 1.5, Number.NaN, Infinity, "2"]) {
      await invalid(new RegExp(`^a.rows is "?${rows}`), () => device.matmul({ ...square(), rows }, square()));
    }
    await invalid(/^b.rows is 1; expected 2/, () => device.matmul(square(), { ...square(), rows: 1 }));
    await invalid(/^b.stride is 1; expected at least b.cols, 2/, () =>
      device.matmul(square(), { ...square(), stride: 1 }),
    );
    await invalid(/^a.data.length is 3; expected at least 4/, () => device.matmul(square(zeros(3)), square()));
    await invalid(/^out is 1 by 2; expected 2 by 2/, () =>
      device.matmul(square(), square(), { out: { ...square(), rows: 1 } }),
    );
    await invalid(/beta is not 0/, () => device.matmul(square(), square(), { beta: 1 }));
    // In 32 bits, this many elements would wrap round to none.
    await invalid(/at least 4294967296/, () => device.matmul({ rows: 65_536, cols: 65_536, data: zeros(4) }, square()));
  },
  async "batches that disagree, run past their data or overlap"(device) {
    const three = (fields) => ({ ...square(zeros(12)), batch: 3, ...fields });
    const refused = (pattern, b, options) => invalid(pattern, () => device.matmul(three(), b, options));
    await refused(/^b.batch is 2; expected 3, the same as a.batch/, three({ batch: 2 }));
    await refused(/^b.batch is 1.5/, three({ batch: 1.5 }));
    await refused(/^b.batchStride is -4/, three({ batchStride: -4 }));
    await refused(/^b.data.length is 12; expected at least 14/, three({ batchStride: 5 }));
    await refused(/^out.batch is missing; expected 3/, three(), { out: square(zeros(12)) });
    for (const fields of [{ batchStride: 0 }, { batchStride: 3 }, { stride: 4, batchStride: 2 }]) {
      await refused(/^out.batchStride is \d; expected one at which no two results overlap/, three(), {
        out: three(fields),
      });
    }
    const out = three();
    await refused(/^out is the same array as c/, three(), { beta: 1, c: square(out.data), out });
    await invalid(/^matrix.batch is 3/, async () => library.toPacked(three()));
  },
  async "a matrix's offset and near misses of its fields, but not fields of the caller's own"(device) {
    for (const key of [
      "offset",
      "offsets",
      "strides",
      "Stride",
      "stirde",
      "strode",
      "col",
      "batches",
      "batch_stride",
    ]) {
      const matrix = { ...square(), [key]: 1 };
      await invalid(new RegExp(`^c.${key} is not a field`), () => device.matmul(square(), square(), { c: matrix }));
      await invalid(new RegExp(`^matrix.${key} is not a field`), async () => library.toPacked(matrix));
    }
    const own = { ...square(Float32Array.of(1, 2, 3, 4)), label: "mine", date: 1, patch: 2, colors: [], shape: [2, 2] };
    Object.assign(own, { _data: own.data, _rows: 2, _offset: 0, row() {} });
    assertEqual(library.toPacked(await device.matmul(own, own)), [2, 2, 7, 10, 15, 22]);
    assertEqual(library.toPacked(own), [2, 2, 1, 2, 3, 4]);
  },
  async "detached buffers"(device) {
    await invalid(/^keys is detached/, () => device.sort(detached()));
    await invalid(/^out.data is detached/, () => device.matmul(square(), square(), { out: square(detached()) }));
    const out = zeros(4);
    const pending = device.sort(zeros(4), { out });
    structuredClone(out.buffer, { transfer: [out.buffer] });
    await invalid(/^out is detached/, () => pending);
  },
  async "outputs that overlap"(device) {
    const [host, resident] = [zeros(5), device.upload(zeros(4))];
    await invalid(/^out is in the same memory as keys/, () =>
      device.sort(host.subarray(1), { out: host.subarray(0, 4) }),
    );
    for (const data of [host.subarray(1), resident]) {
      await invalid(/^out.*overlap/, () => device.matmul(square(data), square(data), { out: square(data) }));
      await invalid(/^out.values.*overlap/, () => device.sortPairs(data, data, { out: { keys: data, values: data } }));
    }
  },
  async "arrays in the wrong place, or destroyed"(device) {
    const resident = device.upload(zeros(4));
    await invalid(/^values is on the host; expected a DeviceArray/, () => device.sortPairs(resident, zeros(4)));
    await invalid(/^out is a DeviceArray/, () => device.sort(zeros(4), { out: resident }));
    await withDevice({ backend: "cpu" }, (other) =>
      invalid(/^keys is an array of another device/, () => other.sort(resident)),
    );
    resident.destroy();
    resident.destroy();
    await assertRefused("destroyed", /^keys was destroyed/, () => device.sort(resident));
    await assertRefused("destroyed", /destroyed/, () => resident.read());
  },
  async "a size past the limit, before anything is allocated"(device) {
    const [data, limit] = [zeros(100_000), device.info.maxElements];
    const outer = () => device.matmul({ rows: data.length, cols: 1, data }, { rows: 1, cols: data.length, data });
    const buffers = await callsOf(GPUDevice.prototype, "createBuffer", async () => {
      await assertRefused("too-large", new RegExp(`is 10000000000, past the limit of ${limit}$`), outer);
      await assertRefused("too-large", /^a.rows is 1099511627776/, () =>
        device.matmul({ ...square(), rows: 2 ** 40 }, square()),
      );
    });
    assertEqual(buffers, []);
  },
  async "a mangled profile opens if it is valid, and is refused by name if not"() {
    const stored = { version: 1, adapter: "nvidia", sort: "arrival-16", matmul: "128x128x16-8x16", units: 128 };
    const junk = [
      undefined,
      null,
      -1,
      0,
      1,
      1.5,
      2,
      256,
      257,
      2 ** 32 + 1,
      Number.NaN,
      "",
      "1",
      "\ud800",
      [],
      {},
      1n,
      Symbol(),
    ];
    const isValid = {
      version: (value) => value === 1,
      // It only records where the profile was measured.
      adapter: () => true,
      sort: (value) => SORTS.includes(value),
      matmul: (value) => TILES.includes(value),
      units: (value) => Number.isInteger(value) && value >= 1 && value <= 256,
    };
    for (const field of Object.keys(stored)) {
      for (const value of [...junk, ...SORTS, ...TILES]) {
        const outcome = await library.openDevice({ backend: "cpu", profile: { ...stored, [field]: value } }).then(
          (device) => {
            device.destroy();
            return "opened";
          },
          (error) => `${error.code}: ${error.message}`,
        );
        const expected = isValid[field](value) ? "opened" : `invalid-argument: profile.${field} is`;
        assert(outcome.startsWith(expected), `${field} = ${String(value)} (${typeof value}) gave "${outcome}"`);
      }
    }
  },
  async "a mangled packed matrix comes back the same, or is refused"() {
    const random = seeded(2);
    const side = () => random.pick([0, 1, 2, 3, -1, 0.5, Number.NaN, Infinity, 2 ** 24, 2 ** 32, 3e38]);
    let accepted = 0;
    for (let i = 0; i < 3000; i++) {
      const packed = Float32Array.from({ length: random.below(9) }, side);
      try {
        assertEqual(
          new Uint32Array(library.toPacked(library.fromPacked(packed)).buffer),
          new Uint32Array(packed.buffer),
        );
        accepted++;
      } catch (error) {
        assert(["invalid-argument", "too-large"].includes(error.code), `${packed}: ${error}`);
      }
    }
    assert(accepted > 0, "no packed matrix was valid");
  },
};
