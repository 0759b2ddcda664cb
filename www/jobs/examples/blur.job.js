function blur(image, blurred, width, height, radius) {
  const clamp = (at, size) => Math.min(Math.max(at, 0), size - 1);

  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let sum = 0;
      for (let dy = -radius; dy <= radius; dy++) {
        const row = clamp(y + dy, height) * width;
        for (let dx = -radius; dx <= radius; dx++) {
          sum += image[row + clamp(x + dx, width)];
        }
      }
      blurred[y * width + x] = sum / (2 * radius + 1) ** 2;
    }
  }
}

export default {
  name: "Blur",
  run: blur,
  inputs(side, random) {
    const empty = () => new Float32Array(side * side);
    return [empty().map(random), empty(), side, side, 3];
  },
  sizes: [16, 4096],
  unit: "pixels a side",
};
