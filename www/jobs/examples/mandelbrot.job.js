function mandelbrot(counts, side, limit) {
  for (let row = 0; row < side; row++) {
    for (let column = 0; column < side; column++) {
      const re = -2.1 + (2.75 * column) / side;
      const im = -1.375 + (2.75 * row) / side;
      let [x, y, count] = [0, 0, 0];
      while (x * x + y * y <= 4 && count < limit) {
        [x, y] = [x * x - y * y + re, 2 * x * y + im];
        count++;
      }
      counts[row * side + column] = count;
    }
  }
}

export default {
  name: "Mandelbrot",
  run: mandelbrot,
  inputs: (side) => [new Uint32Array(side * side), side, 256],
  sizes: [32, 4096],
  unit: "pixels a side",
  // Near the set's edge, f32 and f64 part ways.
  outliers: 0.01,
};

// The page draws this from the arguments after a run.
export function picture(counts, side, limit) {
  const image = new ImageData(side, side);
  counts.forEach((count, at) => {
    const t = count < limit ? Math.log2(count + 1) / Math.log2(limit) : 0;
    const colour = [400 * t * t, 300 * t, 40 + 640 * t * (1 - t), 255];
    image.data.set(colour, 4 * at);
  });
  return image;
}
