// Inner loops that take several turns at a time. Thread i has about i turns, and its hash shows each one and their order.

const HEADS = {
  "up to a bound": "let k = 0; k < i; k++",
  "up to and with a bound": "let k = 0; k <= i; k++",
  "down to a bound": "let k = i; k > 0; k--",
  "down to and with a bound, by three": "let k = 3 * i; k >= 2; k -= 3",
  "from below zero, by an argument": "let k = -i; k < 4 * i; k += step",
  "up to a fraction": "let k = i; k < step + 9.5; k++",
  "near the end of i32": "let k = 2 ** 31 - 20 - i; k < 2 ** 31 - 20; k++",
  "near the start of i32": "let k = i + 20 - 2 ** 31; k > 20 - 2 ** 31; k--",
  "near the end of u32": "let k = 2 ** 32 - 20 - i; k < 2 ** 32 - 20; k++",
  "over more than half of i32": "let k = -(2 ** 31) + i; k < 2 ** 30 + 2 ** 29; k += 2 ** 28",
};

const NOT_COUNTED = {
  "towards a bound that moves": "let k = 0, end = 2 * i; k < end; k++, end--",
  "by a step that the data give": "let k = 0; k < 3 * i; k += 1 + (x[i] & 3)",
  "until a value is met": "let k = 0; k < i && (x[k] & 7) > 0; k++",
};

const hashing = ([name, head]) => [
  `turns ${name}`,
  [
    `(x, y, step) => {
      for (let i = 0; i < y.length; i++) {
        let hash = 1;
        for (${head}) hash = Math.imul(hash, 31) ^ x[k & 15];
        y[i] = hash;
      }
    }`,
    ({ words }) => [words(16), words(14), 5],
  ],
];

export const batched = Object.fromEntries(Object.entries(HEADS).map(hashing));
export const unbatched = Object.fromEntries(Object.entries(NOT_COUNTED).map(hashing));

// NVIDIA's compiler makes `p + (uniform >> 31)` a wide multiply-add, and may reuse it in a batch's next turn.
export const rehidden = Object.fromEntries(
  [
    ["5", "&=", "i"],
    ["9", "^=", "k"],
    ["turns", "^=", "i"],
  ].map(([bound, mix, start]) => [
    `a maximum of what changes in place, by ${mix} for ${bound} turns`,
    [
      `(x, y, k, n, turns) => {
        function mixed(p) {
          for (let j = 0; j < ${bound}; j++) {
            p ${mix} (Math.max(p, p) >> 2) + x[n - 2];
            if ((1 < x.length ? x[1] : 7) & 0x80000000) p = (1664525 + p) | 0;
          }
          return p;
        }
        for (let i = 0; i < y.length; i++) y[i] = mixed(${start});
      }`,
      () => [Int32Array.of(9, -346718989, -1, 5, 3, 20081855, -852447760, 1), new Int32Array(40), 1558778745, 8, 5],
    ],
  ]),
);
