// What compilers and minifiers make of loops. Each case is a source and its arguments.

export const emitted = {
  "TypeScript's ES5 for a for-of": [
    `function total(values) {
      var sum = 0;
      for (var _i = 0, values_1 = values; _i < values_1.length; _i++) {
          var value = values_1[_i];
          sum += Math.pow(value, 2);
      }
      return sum;
    }`,
    ({ floats }) => [floats(70)],
  ],
  "TypeScript's ES5 for destructuring and a default": [
    `function order(a, b, gain) {
      var _a;
      if (gain === void 0) { gain = 1; }
      for (var i = 0; i < a.length; i++) {
          var _b = [a[i], b[i]], low = _b[0], high = _b[1];
          if (low > high)
              _a = [high, low], low = _a[0], high = _a[1];
          a[i] = low * gain;
          b[i] = high * gain;
      }
    }`,
    ({ floats }) => [floats(70), floats(70), 1.5],
  ],
  "TypeScript's ES5 for a closure in a loop": [
    `function shift(x, out) {
      var _loop_1 = function (i) {
          var at = function (k) { return x[(i + k) % x.length]; };
          out[i] = at(1) - at(0);
      };
      for (var i = 0; i < x.length; i++) {
          _loop_1(i);
      }
    }`,
    ({ floats }) => [floats(70), floats(70)],
  ],
  "defaults for TypeScript's unchecked indices": [
    (keys, table, bins, seen) => {
      for (let i = 0; i < keys.length; i++) {
        const bin = (table[keys[i] ?? 0] ?? 7) % bins.length;
        bins[bin] = (bins[bin] ?? 0) + 1;
        if (keys[i + 1] !== undefined) seen[bin] = (seen[bin] || 0) + keys[i + 1];
      }
    },
    ({ ints }) => [ints(70), ints(50), ints(16), ints(16)],
  ],
  "chained defaults, and tests for null": [
    `function(x, y, bins) {
      var _a, most = 0;
      for (var i = 0; i < x.length; i++) {
        y[i] = (x[i - 2] ?? x[i - 1] ?? 5) + (x[i + 2] || x[i + 1] || 7) + (x[i - 3] == null ? 1 : 2);
        y[i] += (_a = x[i]) !== null && _a !== void 0 ? _a : 0;
        bins[x[i] ?? 0] = (bins[x[i] ?? 0] ?? 0) + 1;
        if ((x[i] ?? 0) > most) most = x[i] ?? 0;
      }
      return most;
    }`,
    ({ ints }) => [ints(70, 9), ints(70), ints(9)],
  ],
  "a directive, comments, a BOM and CRLF": [
    '\ufefffunction twice(x /* in place */) {\r\n  "use strict";\r\n  // é\r\n  for (var i = 0; i < x.length; ++i) x[i] *= 2\r\n}\r\n',
    ({ floats }) => [floats(70)],
  ],
  "counters that share one var": [
    "function(t,n,r){var o,f,e;for(o=0;o<r;o++)for(f=0;f<r;f++)e=o*r+f,n[e]=t[e]+o;for(o=0;o<r;o++)n[o]*=2}",
    ({ floats }) => [floats(81), floats(81), 9],
  ],
  "a count down in the test": [
    "function(t,n){for(var r=t.length;r--;)n[r]=t[r]>0?t[r]:0}",
    ({ floats }) => [floats(70), floats(70)],
  ],
  "a step inside the body": [
    "(t,n)=>{let r=0,e=0;for(;e<t.length;)r+=t[e]*n[e++];return r}",
    ({ floats }) => [floats(70), floats(70)],
  ],
  "a test that assigns, and an inlined helper": [
    "function(t,n){for(var r,e=0,o=-1/0;e<t.length;e++)(r=function(t){return t*t}(t[e]))>o&&(o=r);return n[0]=o,o}",
    ({ floats }) => [floats(70), floats(1)],
  ],
  "two counters in step": [
    "function(t,n){for(let r=0,e=0;r<t.length;r+=3,e++)n[e]=(t[r]+t[r+1]+t[r+2])/3}",
    ({ floats }) => [floats(210), floats(70)],
  ],
  "asm.js's coercions": [
    `function(x, n) {
      n = n | 0;
      var i = 0, sum = 0.0;
      for (i = 0; (i | 0) < (n | 0); i = (i + 1) | 0) sum = sum + +x[i << 2 >> 2];
      return +sum;
    }`,
    ({ floats }) => [floats(70), 70],
  ],
};
