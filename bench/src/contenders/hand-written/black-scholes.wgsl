struct Numbers { rate: f32, sigma: f32 }

@group(0) @binding(0) var<storage, read> spot: array<f32>;
@group(0) @binding(1) var<storage, read> strike: array<f32>;
@group(0) @binding(2) var<storage, read> years: array<f32>;
@group(0) @binding(3) var<storage, read_write> call: array<f32>;
@group(0) @binding(4) var<storage, read_write> put: array<f32>;
@group(0) @binding(5) var<uniform> given: Numbers;

fn normal(x: f32) -> f32 {
    let t = 1 / (1 + 0.2316419 * abs(x));
    let series = t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
    let tail = exp(-x * x / 2) * 0.3989422804 * series;
    return select(tail, 1 - tail, x > 0);
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    if i >= arrayLength(&spot) { return; }
    let spread = given.sigma * sqrt(years[i]);
    let drift = (given.rate + given.sigma * given.sigma / 2) * years[i];
    let d1 = (log(spot[i] / strike[i]) + drift) / spread;
    let present = strike[i] * exp(-given.rate * years[i]);
    let price = spot[i] * normal(d1) - present * normal(d1 - spread);
    call[i] = price;
    put[i] = price - spot[i] + present;
}
