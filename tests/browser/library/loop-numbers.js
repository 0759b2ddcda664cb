// What a compiled loop computes: doubles in software, Math in f32, and threads that share a result.
import { assert, assertEqual, assertRefused, bits, seeded } from "./harness.js";

/** Gives the arguments and the result, after the device's run and after JavaScript's. */
async function runBoth(device, source, args) {
  const [ours, theirs] = [0, 1].map(() => args.map((argument) => argument.slice?.() ?? argument));
  const loop = await device.parallel(source);
  ours.push(await loop(...ours));
  theirs.push(new Function(`return ${source}`)()(...theirs));
  loop.destroy();
  return [ours, theirs];
}

async function assertExact(device, source, args) {
  const [ours, theirs] = await runBoth(device, String(source), args);
  const listed = (value) => (ArrayBuffer.isView(value) ? Array.from(value, String) : [String(value)]);
  for (const [at, value] of ours.entries()) assertEqual(listed(value), listed(theirs[at]), `${at} of ${source}`);
}

const share = (random) => random.word() / 2 ** 32;
const EDGES = [
  0,
  1,
  -1,
  2,
  -2,
  3,
  0.5,
  -0.5,
  1.5,
  -1.5,
  2.5,
  2 ** 24,
  2 ** 31,
  -(2 ** 31),
  2 ** 32,
  Infinity,
  -Infinity,
  NaN,
];

/** Each function with the range of its argument, whose sizes are spread evenly over their powers of ten. */
const MATH = {
  "sin cos": [1e-6, 1e30],
  tan: [1e-6, 1e4],
  "atan cbrt asinh tanh": [1e-12, 1e30],
  "asin acos atanh": [1e-9, 0.999],
  "exp expm1 sinh cosh": [1e-9, 10],
  "log log2 log10 log1p sqrt": [1e-20, 1e30, "positive"],
  acosh: [1.001, 1e30, "positive"],
};

export const cases = {
  async "doubles have JavaScript's every bit"(device) {
    const random = seeded(1);
    const draw = () => (random.below(4) ? (share(random) - 0.5) * 2 ** (random.below(40) - 15) : random.pick(EDGES));
    const floats = Float32Array.from({ length: 4 * 1500 }, draw);
    const results =
      "a + b, a - b, a * b, a / b, a % b, Math.sqrt(a), Math.floor(a), Math.ceil(a), Math.round(a), Math.trunc(a)";
    const more =
      "Math.min(a, b), Math.max(a, b), Math.sign(a), Math.fround(a), Math.floor(a * 2 ** 30) % 1000003, a / 4 % 8";
    // An Int32Array keeps 32 bits of each, so the same result is stored at several scales.
    const source = `(floats, out) => {
      for (let i = 0; i < floats.length / 4; i++) {
        const a = i % 3 ? floats[4 * i] * floats[4 * i + 1] + floats[4 * i + 2] : floats[4 * i];
        const b = i % 5 ? floats[4 * i + 3] * floats[4 * i + 2] - floats[4 * i + 1] : floats[4 * i + 3];
        let at = 64 * i;
        for (const result of [${results}, ${more}]) for (const scale of [1, 2 ** 30, 2 ** 60, 2 ** 90]) out[at++] = result * scale;
      }
    }`;
    await assertExact(device, source, [floats, new Int32Array(64 * 1500)]);
  },

  async "Math is right to six digits, for arguments of every size"(device) {
    const random = seeded(2);
    const named = Object.entries(MATH).flatMap(([names, range]) => names.split(" ").map((name) => [name, ...range]));
    const count = 400;
    const x = new Float32Array(named.length * count).map((_, at) => {
      const [, least, most, positive] = named[Math.floor(at / count)];
      return least * (most / least) ** share(random) * (positive || random.coin() ? 1 : -1);
    });
    const calls = named.map(([name], k) => `x[${k * count} + i] = Math.${name}(x[${k * count} + i]);`);
    const [[found], [expected]] = await runBoth(
      device,
      `(x) => { for (let i = 0; i < ${count}; i++) { ${calls.join("")} } }`,
      [x],
    );
    for (const [at, value] of expected.entries()) {
      const [name] = named[Math.floor(at / count)];
      const slack = 4e-6 * Math.max(Math.abs(value), /^(sin|cos|tan)$/.test(name) ? 0.01 : 0);
      assert(Math.abs(found[at] - value) <= slack, `${name}(${x[at]}) is ${found[at]}, not ${value}`);
    }
  },

  async "powers, angles in four quadrants, and a phase far along a wave"(device) {
    const random = seeded(3);
    const x = Float32Array.from({ length: 3000 }, (_, at) => (at % 7 ? 8 * share(random) - 4 : random.below(5) - 2));
    const waves = (x, start) => {
      for (let i = 0; i < x.length; i += 6) {
        const [a, b] = [x[i], x[i + 1]];
        x[i] = Math.atan2(a, b);
        x[i + 1] = Math.abs(a) ** Math.abs(b);
        x[i + 2] = a ** (i % 7);
        x[i + 3] = Math.hypot(a * 1e30, b * 1e30) / 1e30;
        x[i + 4] = Math.sin(0.37 * (start + i));
        x[i + 5] = (a * 100) % 0.75;
      }
    };
    const [[found], [expected]] = await runBoth(device, String(waves), [x, 1e8]);
    for (const [at, value] of expected.entries()) {
      assert(
        Math.abs(found[at] - value) <= 4e-6 * Math.max(1, Math.abs(value)),
        `element ${at} is ${found[at]}, not ${value}`,
      );
    }
  },

  async "whole numbers stay whole through halving, logarithms and thresholds"(device) {
    const starts = Int32Array.of(1, 27, 999, 1000, 1023, 1024, 159_487, 999_999, 1_000_000, 16_777_215);
    const whole = (starts, out, tenths) => {
      for (let i = 0; i < starts.length; i++) {
        let steps = 0;
        for (let n = starts[i]; n > 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
        out[5 * i] = steps;
        out[5 * i + 1] = Math.floor(Math.log2(starts[i]));
        out[5 * i + 2] = Math.floor(Math.log10(starts[i]));
        out[5 * i + 3] = Math.floor(Math.sqrt(starts[i] ** 2 - 1));
        out[5 * i + 4] = (tenths[i] > 0.1) + 2 * (tenths[i] === 0.3) + 4 * (i * 0.1 <= 0.3) + 8 * (starts[i - 1] || 0);
      }
    };
    await assertExact(device, whole, [starts, new Int32Array(50), Float32Array.from(starts, (_, i) => i / 10)]);
  },

  async "digits, divisors and generators are exact through other variables"(device) {
    const digits = (x, seeds, out) => {
      for (let i = 0; i < x.length; i++) {
        let [n, sum, a, b, seed] = [x[i], 0, x[i], 123_456_789, seeds[i]];
        while (n > 0) {
          const digit = n % 10;
          sum += digit;
          n = (n - digit) / 10;
        }
        while (b) [a, b] = [b, a - ((a - (a % b)) / b) * b];
        for (let k = 0; k < 5; k++) seed = (seed * 16807) % 2147483647;
        [out[3 * i], out[3 * i + 1], out[3 * i + 2]] = [sum, a, seed];
      }
    };
    await assertExact(device, digits, [
      Int32Array.of(1_999_999_999, 987_654_321),
      Float32Array.of(15, 77),
      new Int32Array(6),
    ]);
  },

  async "a second loop finds the term that was the extreme"(device) {
    const place = (x, floats, floor) => {
      let [most, highest, at] = [x[0], floor, x.length];
      for (let i = 0; i < x.length; i++) {
        most = Math.max(most, x[i] / 3);
        if (floats[i] > highest) highest = floats[i];
      }
      for (let i = 0; i < x.length; i++) if (x[i] / 3 === most) at = Math.min(at, i);
      return highest === floor ? at : -1;
    };
    await assertExact(device, place, [Int32Array.of(1, 7, 2), Float32Array.of(0, 0.05, 0), 0.1]);
  },

  async "every kind of total"(device) {
    const random = seeded(4);
    const totals = (words, out) => {
      const add = (a, b) => a + b;
      let [sum, hash, all, least, most, seen] = [0, 0, -1, 1000, 3, false];
      for (let i = 0; i < words.length; i++) {
        sum = add(sum, words[i]);
        sum -= i;
        hash = (hash + words[i] * 31) >>> 0;
        all &= words[i] | 0x55;
        least = Math.min(least, words[i]);
        most = Math.max(most, i - words[i]);
        seen ||= words[i] === 17;
      }
      [out[0], out[1], out[2], out[3], out[4]] = [hash, all, least, most, seen];
      return sum;
    };
    for (const length of [0, 1, 70_001]) {
      const words = Uint32Array.from({ length }, (_, at) => (at === 60_000 ? 17 : random.word()));
      await assertExact(device, totals, [words, new Int32Array(5)]);
    }
  },

  async "threads that share elements lose nothing, and float sums repeat to the bit"(device) {
    const random = seeded(5);
    const shared = (keys, values, counts, sums, most, marks) => {
      for (let i = 0; i < keys.length; i++) {
        counts[keys[i] % counts.length] += keys[i] - 2000;
        sums[keys[i] % 3] += values[i];
        if (values[i] > most[keys[i] % 5]) most[keys[i] % 5] = values[i];
        marks[keys[i]] = 1;
      }
    };
    const keys = Uint32Array.from({ length: 6000 }, () => random.below(5000));
    const inputs = (values, bins) => [
      keys,
      values,
      new Int32Array(bins),
      Float32Array.of(1, 2, 3),
      new Float32Array(5),
      new Uint32Array(5000),
    ];
    // Either side of what a workgroup counts by itself.
    const quarters = Float32Array.from(keys, () => (random.below(801) - 400) / 4);
    for (const bins of [2048, 2049]) await assertExact(device, shared, inputs(quarters, bins));

    const values = Float32Array.from(keys, () => (share(random) - 0.5) * 2 ** random.below(60));
    const sumsOf = async (args) => bits((await runBoth(device, String(shared), args))[0][3]);
    const reversed = inputs(values.toReversed(), 7).with(0, keys.toReversed());
    assertEqual(await sumsOf(reversed), await sumsOf(inputs(values, 7)), "the sums in the opposite order");
  },

  async "a long sum within a thread keeps its digits"(device) {
    const tenths = (out, terms) => {
      for (let i = 0; i < out.length; i++) {
        let sum = 0;
        for (let k = 0; k < terms; k++) sum += out[i];
        out[i] = sum;
      }
    };
    const sums = assertExact(device, tenths, [Float32Array.from({ length: 4 }, (_, i) => 0.1 + i), 66_000]);
    // Mesa's software driver may end the loop early, and then it must be an error.
    await sums.catch((error) => assert(/65535 turns/.test(error.message), error.message));
  },

  async "more arrays than a shader can bind"(device) {
    const names = Array.from({ length: 12 }, (_, k) => `a${k}`);
    const body = names.map((name, k) => `${name}[i] += ${names[(k + 1) % 12]}[i] * ${k};`).join("");
    const arrays = names.map((_, k) => [Int32Array, Float32Array][k % 2].from({ length: 300 + k }, (_, at) => at - k));
    await assertExact(
      device,
      `(${names}) => { let sum = 0; for (let i = 0; i < 300; i++) { ${body} sum += a0[i]; } return sum; }`,
      arrays,
    );
  },

  async "a loop that never ends is an error with its line"(device) {
    const loop = await device.parallel(
      "(x) => {\nfor (let i = 0; i < x.length; i++) x[i] = i;\nwhile (x[0] < 1) x[1]++;\n}",
    );
    const x = Int32Array.of(5, 6);
    await assertRefused("compile", /^line 3: .*(limit of 1048576|after 65535) turns/, () => loop(x));
    assertEqual(x, [5, 6]);
  },
};
