// Loops that must be refused. Each case is a function, its arguments, and what the error says.

export const refused = {
  "a running sum": [
    (x) => {
      for (let i = 1; i < x.length; i++) x[i] += x[i - 1];
    },
    ({ ints }) => [ints(70)],
    /line 2: .*scan/,
  ],
  "an exponential average": [
    (x, out) => {
      let level = 0;
      for (let i = 0; i < x.length; i++) {
        level = 0.9 * level + 0.1 * x[i];
        out[i] = level;
      }
    },
    ({ floats }) => [floats(70), floats(70)],
    /line [345]: .*level/,
  ],
  "a filter that packs what it keeps": [
    (x, kept) => {
      let count = 0;
      for (let i = 0; i < x.length; i++) if (x[i] > 0) kept[count++] = x[i];
      return count;
    },
    ({ floats }) => [floats(70), floats(70)],
    /line 3: .*(count|kept)/,
  ],
  "Gauss-Seidel, in place": [
    (u, n) => {
      for (let y = 1; y < n - 1; y++)
        for (let x = 1; x < n - 1; x++) u[y * n + x] = (u[y * n + x - 1] + u[(y - 1) * n + x]) / 2;
    },
    ({ floats }) => [floats(81), 9],
    /line [23]: .*\bu\b/,
  ],
  "a scatter, whose places may repeat": [
    (places, from, to) => {
      for (let i = 0; i < from.length; i++) to[places[i]] = from[i];
    },
    ({ floats, ints }) => [ints(70, 70), floats(70), floats(70)],
    /line 2: .*\bto\b/,
  ],
  "a blur onto its own input": [
    (from, to) => {
      for (let i = 1; i < to.length - 1; i++) to[i] = (from[i - 1] + from[i + 1]) / 2;
    },
    ({ floats }) => Array(2).fill(floats(70)),
    /line 2: .*\b(from|to)\b/,
  ],
  "steps with no bound": [
    (x) => {
      let most = 9;
      while (most > 1) {
        most = 0;
        for (let i = 0; i < x.length; i++) {
          x[i] /= 2;
          most = Math.max(most, x[i]);
        }
      }
    },
    ({ floats }) => [floats(70, 0, 9)],
    /line 3: .*step < 100/,
  ],
  "steps whose own loop is not parallel": [
    (u) => {
      for (let step = 0; step < 9; step++) {
        for (let i = 1; i < u.length; i++) u[i] = (u[i - 1] + u[i]) / 2;
        if (u[1] < 0) break;
      }
    },
    ({ floats }) => [floats(70)],
    /line 3: .*`u`.*second array/,
  ],
  "an array that the last step chooses": [
    (from, to, out) => {
      for (let step = 0; step < 4; step++) {
        for (let i = 0; i < to.length; i++) to[i] = from[i] >> 1;
        [from, to] = [to, from];
        if (from[0] < 9) break;
      }
      for (let i = 0; i < out.length; i++) out[i] = from[i];
    },
    ({ ints }) => [ints(70), ints(70), ints(70)],
    /line 7: .*`from`.*swap/,
  ],
  "a new array that only some data return": [
    (x) => {
      const doubled = new Int32Array(x.length);
      if (x[0] < 0) return -1;
      for (let i = 0; i < x.length; i++) doubled[i] = 2 * x[i];
      return doubled;
    },
    ({ ints }) => [ints(70)],
    /line 5: .*new array/,
  ],
  "one generator for all iterations": [
    (out, seed) => {
      let state = seed;
      for (let i = 0; i < out.length; i++) {
        state = Math.imul(state, 48271) >>> 1;
        out[i] = state;
      }
    },
    ({ ints }) => [ints(70), 7],
    /line [345]: .*state/,
  ],
  "console.log": [
    "(x) => {\nfor (let i = 0; i < x.length; i++) console.log(x[i]);\n}",
    ({ floats }) => [floats(9)],
    /line 2: .*no console\. Remove the call/,
  ],
  "a function of Math in brackets": [
    "(x) => {\nfor (let i = 0; i < x.length; i++) x[i] = Math['sqrt'](x[i]);\n}",
    ({ floats }) => [floats(9)],
    /line 2: `Math\['sqrt'\]` .*after a dot/,
  ],
  "Math.random": [
    "(x) => {\nfor (let i = 0; i < x.length; i++) x[i] = Math.random();\n}",
    ({ floats }) => [floats(9)],
    /line 2: .*random/,
  ],
  recursion: [
    "(x) => {\nconst fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2));\nfor (let i = 0; i < x.length; i++) x[i] = fib(i);\n}",
    ({ ints }) => [ints(9)],
    /line [23]: .*calls itself/,
  ],
  "a list that grows": [
    "(x) => {\nconst all = [];\nfor (let i = 0; i < x.length; i++) all.push(x[i]);\nreturn all.length;\n}",
    ({ ints }) => [ints(9)],
    /line [23]: /,
  ],
  "one step too far": [
    (x, out) => {
      for (let i = 0; i < x.length; i++) out[i] = x[i + 1] - x[i];
    },
    ({ floats }) => [floats(70), floats(70)],
    /^invalid-argument: line 2: (?=.*\bx\b).*\b70\b/,
  ],
  "a value past a histogram's last bin": [
    (x, bins) => {
      for (const value of x) bins[value]++;
    },
    ({ ints }) => [Int32Array.of(3, 16, 5), ints(16)],
    /^invalid-argument: line 2: (?=.*\bbins\b).*\b16\b/,
  ],
};
