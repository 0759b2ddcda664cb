function histogram(samples, bins) {
  for (let i = 0; i < samples.length; i++) {
    const bin = Math.floor(samples[i] * bins.length);
    bins[Math.min(bin, bins.length - 1)]++;
  }
}

export default {
  name: "Histogram",
  run: histogram,
  inputs(n, random) {
    const bell = () => (random() + random() + random()) / 3;
    return [new Float32Array(n).map(bell), new Uint32Array(256)];
  },
  sizes: [1024, 2 ** 24],
  unit: "samples",
};
