function blackScholes(spot, strike, years, call, put, rate, sigma) {
  // The normal distribution, by Abramowitz and Stegun's 26.2.17.
  function normal(x) {
    const t = 1 / (1 + 0.2316419 * Math.abs(x));
    const high = 1.781477937 + t * (-1.821255978 + t * 1.330274429);
    const series = t * (0.31938153 + t * (-0.356563782 + t * high));
    const density = Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI);
    return x > 0 ? 1 - density * series : density * series;
  }

  for (let i = 0; i < spot.length; i++) {
    const spread = sigma * Math.sqrt(years[i]);
    const drift = (rate + (sigma * sigma) / 2) * years[i];
    const d1 = (Math.log(spot[i] / strike[i]) + drift) / spread;
    const present = strike[i] * Math.exp(-rate * years[i]);
    call[i] = spot[i] * normal(d1) - present * normal(d1 - spread);
    put[i] = call[i] - spot[i] + present;
  }
}

export default {
  name: "Black-Scholes",
  run: blackScholes,
  inputs(n, random) {
    const empty = () => new Float32Array(n);
    const within = (a, b) => empty().map(() => a + (b - a) * random());
    const terms = [within(5, 30), within(1, 100), within(0.25, 10)];
    return [...terms, empty(), empty(), 0.02, 0.3];
  },
  sizes: [256, 2 ** 22],
  unit: "options",
};
