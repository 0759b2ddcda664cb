// Images, matrices and stencils. Each case is a function and its arguments.

export const grids = {
  "grey from packed pixels": [
    (pixels, grey) => {
      for (let i = 0; i < pixels.length; i++) {
        const pixel = pixels[i];
        const [r, g, b] = [pixel & 0xff, (pixel >> 8) & 0xff, (pixel >>> 16) & 0xff];
        const y = (r * 77 + g * 150 + b * 29) >> 8;
        grey[i] = (pixel & 0xff000000) | (y << 16) | (y << 8) | y;
      }
    },
    ({ words }) => [words(70), words(70)],
  ],
  "sepia, four channels at a step, in place": [
    (data) => {
      for (let i = 0; i < data.length; i += 4) {
        const r = data[i];
        const g = data[i + 1];
        const b = data[i + 2];
        data[i] = Math.min(1, 0.393 * r + 0.769 * g + 0.189 * b);
        data[i + 1] = Math.min(1, 0.349 * r + 0.686 * g + 0.168 * b);
        data[i + 2] = Math.min(1, 0.272 * r + 0.534 * g + 0.131 * b);
      }
    },
    ({ floats }) => [floats(280, 0, 1)],
  ],
  "gamma, with a loop over the channels": [
    (data, width, height, gamma) => {
      for (let y = 0; y < height; y++)
        for (let x = 0; x < width; x++)
          for (let c = 0; c < 3; c++) {
            const at = (y * width + x) * 4 + c;
            data[at] = 255 * (data[at] / 255) ** (1 / gamma);
          }
    },
    ({ floats }) => [floats(9 * 7 * 4, 1, 255), 9, 7, 2.2],
  ],
  "Sobel's edges, with a helper and tables": [
    (image, edges, w, h) => {
      const gx = [-1, 0, 1, -2, 0, 2, -1, 0, 1];
      const gy = [-1, -2, -1, 0, 0, 0, 1, 2, 1];
      const clamp = (v, low, high) => Math.max(low, Math.min(v, high));
      const pixel = (x, y) => image[clamp(y, 0, h - 1) * w + clamp(x, 0, w - 1)];
      for (let y = 0; y < h; y++)
        for (let x = 0; x < w; x++) {
          let [sx, sy, k] = [0, 0, 0];
          for (let dy = -1; dy <= 1; dy++)
            for (let dx = -1; dx <= 1; dx++, k++) {
              sx += gx[k] * pixel(x + dx, y + dy);
              sy += gy[k] * pixel(x + dx, y + dy);
            }
          edges[y * w + x] = Math.hypot(sx, sy);
        }
    },
    ({ floats }) => [floats(77), floats(77), 11, 7],
  ],
  "a median of nine, by insertion sort": [
    (from, to, w, h) => {
      for (let y = 1; y < h - 1; y++)
        for (let x = 1; x < w - 1; x++) {
          const near = new Float32Array(9);
          let count = 0;
          for (let j = y - 1; j <= y + 1; j++) for (let i = x - 1; i <= x + 1; i++) near[count++] = from[j * w + i];
          for (let i = 1; i < 9; i++)
            for (let j = i; j > 0 && near[j - 1] > near[j]; j--) [near[j - 1], near[j]] = [near[j], near[j - 1]];
          to[y * w + x] = near[4];
        }
    },
    ({ floats }) => [floats(77), floats(77), 11, 7],
  ],
  "bilinear resizing": [
    (from, to, w, h, scale) => {
      const lerp = (a, b, t) => a + (b - a) * t;
      const wide = Math.floor(w * scale);
      const high = Math.floor(h * scale);
      for (let y = 0; y < high; y++)
        for (let x = 0; x < wide; x++) {
          const [x0, y0] = [Math.floor(x / scale), Math.floor(y / scale)];
          const [x1, y1] = [Math.min(x0 + 1, w - 1), Math.min(y0 + 1, h - 1)];
          const top = lerp(from[y0 * w + x0], from[y0 * w + x1], x / scale - x0);
          const bottom = lerp(from[y1 * w + x0], from[y1 * w + x1], x / scale - x0);
          to[y * wide + x] = lerp(top, bottom, y / scale - y0);
        }
    },
    ({ floats }) => [floats(20), floats(180), 5, 4, 3],
  ],
  "a mirror image, in place": [
    (image, w, h) => {
      for (let y = 0; y < h; y++)
        for (let x = 0; x < w >> 1; x++) {
          const held = image[y * w + x];
          image[y * w + x] = image[y * w + w - 1 - x];
          image[y * w + w - 1 - x] = held;
        }
    },
    ({ words }) => [words(77), 11, 7],
  ],
  "a convolution that skips what is outside": [
    (signal, taps, out) => {
      const half = (taps.length - 1) / 2;
      for (let i = 0; i < signal.length; i++) {
        out[i] = 0;
        for (let k = 0; k < taps.length; k++) {
          const at = i + k - half;
          if (at < 0 || at >= signal.length) continue;
          out[i] += signal[at] * taps[k];
        }
      }
    },
    ({ floats }) => [floats(70), floats(5), floats(70)],
  ],
  "pooling, with the place taken from a flat index": [
    (from, to, w) => {
      for (let i = 0; i < to.length; i++) {
        const at = Math.floor(i / (w / 2)) * 2 * w + (i % (w / 2)) * 2;
        to[i] = Math.max(from[at], from[at + 1], from[at + w], from[at + w + 1]);
      }
    },
    ({ floats }) => [floats(80), floats(20), 10],
  ],
  "life, on a torus": [
    (cells, next, w, h) => {
      for (let y = 0; y < h; y++)
        for (let x = 0; x < w; x++) {
          let around = 0;
          for (const dy of [-1, 0, 1])
            for (const dx of [-1, 0, 1]) if (dx || dy) around += cells[((y + dy + h) % h) * w + ((x + dx + w) % w)];
          next[y * w + x] = around === 3 || (cells[y * w + x] && around === 2) ? 1 : 0;
        }
    },
    ({ ints }) => [ints(77, 2), ints(77), 11, 7],
  ],
  "a transpose": [
    (a, t, rows, columns) => {
      for (let r = 0; r < rows; r++) for (let c = 0; c < columns; c++) t[c * rows + r] = a[r * columns + c];
    },
    ({ floats }) => [floats(77), floats(77), 11, 7],
  ],
  "a product in the order i, k, j": [
    (a, b, c, n) => {
      for (let i = 0; i < n; i++)
        for (let k = 0; k < n; k++) {
          const factor = a[i * n + k];
          for (let j = 0; j < n; j++) c[i * n + j] += factor * b[k * n + j];
        }
    },
    ({ floats }) => [floats(81), floats(81), floats(81), 9],
  ],
  "a sparse matrix times a vector": [
    (starts, columns, values, x, y) => {
      for (let row = 0; row < y.length; row++) {
        let sum = 0;
        for (let k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
        y[row] = sum;
      }
    },
    ({ floats, ints }) => [ints(21, 60).sort(), ints(60, 20), floats(60), floats(20), floats(20)],
  ],
  "softmax of each row": [
    (x, rows, width) => {
      for (let row = 0; row < rows; row++) {
        const start = row * width;
        let most = -Infinity;
        for (let j = 0; j < width; j++) most = Math.max(most, x[start + j]);
        let sum = 0;
        for (let j = 0; j < width; j++) {
          x[start + j] = Math.exp(x[start + j] - most);
          sum += x[start + j];
        }
        for (let j = 0; j < width; j++) x[start + j] /= sum;
      }
    },
    ({ floats }) => [floats(77, -5, 5), 7, 11],
  ],
  "sums of columns, row by row": [
    (a, sums, rows, columns) => {
      for (let r = 0; r < rows; r++) for (let c = 0; c < columns; c++) sums[c] += a[r * columns + c];
    },
    ({ floats }) => [floats(77), floats(7), 11, 7],
  ],
  "distances of all pairs, over a triangle": [
    (x, distances, n) => {
      for (let i = 0; i < n; i++) for (let j = i + 1; j < n; j++) distances[i * n + j] = Math.abs(x[i] - x[j]);
    },
    ({ floats }) => [floats(9), floats(81), 9],
  ],
  "Jacobi steps, with the arrays swapped": [
    (grid, spare, n, steps) => {
      let [from, to] = [grid, spare];
      for (let step = 0; step < steps; step++) {
        for (let y = 1; y < n - 1; y++)
          for (let x = 1; x < n - 1; x++) {
            const at = y * n + x;
            to[at] = 0.25 * (from[at - 1] + from[at + 1] + from[at - n] + from[at + n]);
          }
        [from, to] = [to, from];
      }
    },
    ({ floats }) => [floats(81), floats(81), 9, 5],
  ],
  "heat, through an array of its own": [
    (u, rate, steps) => {
      const next = new Float32Array(u.length);
      for (let step = 0; step < steps; step++) {
        for (let i = 1; i < u.length - 1; i++) next[i] = u[i] + rate * (u[i - 1] - 2 * u[i] + u[i + 1]);
        for (let i = 1; i < u.length - 1; i++) u[i] = next[i];
      }
    },
    ({ floats }) => [floats(70), 0.2, 3],
  ],
};
