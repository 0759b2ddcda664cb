// gpu.js on WebGPU, with every number a constant of the kernel. A result is left in the shape that gpu.js gives it.

import { GPU, Input } from "gpu.js";
import type { Contender } from "../page/contender.ts";
import type { Floats } from "../page/inputs.ts";
import type { ExampleName } from "../work.ts";

type Result = Floats | Floats[];
type Kernel = (...given: unknown[]) => Promise<Result>;
type Make = (source: string, output: number[], constants: Record<string, number>, settings?: object) => Kernel;
/** Makes the example's kernels, and gives one call of them. */
type Example = (make: Make, size: number, ...given: (Floats & number)[]) => () => Promise<Result>;

/** Its declarations lack typed arrays here. */
const shaped = (flat: Floats, size: [number, number]) => new Input(flat as unknown as number[], size);

/** It cannot scatter, so a thread counts one bin in one of so many slices, and a second kernel adds those up. */
const SLICES = 1024;

const EXAMPLES: Record<ExampleName, Example> = {
  saxpy(make, n, a, x, y) {
    const source = "function (x, y) { return y[this.thread.x] + this.constants.a * x[this.thread.x]; }";
    const kernel = make(source, [n], { a });
    return () => kernel(x, y);
  },
  matmul(make, n, a, b) {
    const source = `function (a, b) {
      let sum = 0;
      for (let k = 0; k < this.constants.n; k++) sum += a[this.thread.y][k] * b[k][this.thread.x];
      return sum;
    }`;
    const kernel = make(source, [n, n], { n });
    return () => kernel(shaped(a, [n, n]), shaped(b, [n, n]));
  },
  nbody(make, n, bodies, _acceleration, softening) {
    const source = `function (bodies) {
      const x = bodies[this.thread.x][0], y = bodies[this.thread.x][1], z = bodies[this.thread.x][2];
      let ax = 0, ay = 0, az = 0;
      for (let j = 0; j < this.constants.n; j++) {
        const dx = bodies[j][0] - x, dy = bodies[j][1] - y, dz = bodies[j][2] - z;
        const r2 = dx * dx + dy * dy + dz * dz + this.constants.softening;
        const pull = bodies[j][3] / (r2 * Math.sqrt(r2));
        ax += dx * pull;
        ay += dy * pull;
        az += dz * pull;
      }
      return [ax, ay, az];
    }`;
    const kernel = make(source, [n], { n, softening });
    return () => kernel(shaped(bodies, [4, n]));
  },
  mandelbrot(make, side, _counts, _side, limit) {
    const source = `function () {
      const re = -2.1 + (2.75 * this.thread.x) / this.constants.side;
      const im = -1.375 + (2.75 * this.thread.y) / this.constants.side;
      let x = 0, y = 0, count = 0;
      for (let step = 0; step < this.constants.limit; step++) {
        if (x * x + y * y > 4) break;
        const next = x * x - y * y + re;
        y = 2 * x * y + im;
        x = next;
        count++;
      }
      return count;
    }`;
    return make(source, [side, side], { side, limit });
  },
  // The calls and then the puts. A thread that returned both would cost the host a small array for each option.
  "black-scholes"(make, n, spot, strike, years, _call, _put, rate, sigma) {
    const source = `function (spot, strike, years) {
      function normal(x) {
        const t = 1 / (1 + 0.2316419 * Math.abs(x));
        const high = 1.781477937 + t * (-1.821255978 + t * 1.330274429);
        const tail = Math.exp((-x * x) / 2) * 0.3989422804 * t * (0.31938153 + t * (-0.356563782 + t * high));
        return x > 0 ? 1 - tail : tail;
      }
      let i = this.thread.x;
      if (i >= this.constants.n) i -= this.constants.n;
      const spread = this.constants.sigma * Math.sqrt(years[i]);
      const drift = (this.constants.rate + (this.constants.sigma * this.constants.sigma) / 2) * years[i];
      const d1 = (Math.log(spot[i] / strike[i]) + drift) / spread;
      const present = strike[i] * Math.exp(-this.constants.rate * years[i]);
      const call = spot[i] * normal(d1) - present * normal(d1 - spread);
      return this.thread.x < this.constants.n ? call : call - spot[i] + present;
    }`;
    const kernel = make(source, [2 * n], { n, rate, sigma });
    return () => kernel(spot, strike, years);
  },
  blur(make, side, image, _blurred, _width, _height, radius) {
    const source = `function (image) {
      let sum = 0;
      for (let dy = 0; dy < this.constants.span; dy++) {
        const y = Math.min(Math.max(this.thread.y + dy - this.constants.radius, 0), this.constants.last);
        for (let dx = 0; dx < this.constants.span; dx++) {
          const x = Math.min(Math.max(this.thread.x + dx - this.constants.radius, 0), this.constants.last);
          sum += image[y][x];
        }
      }
      return sum / (this.constants.span * this.constants.span);
    }`;
    const kernel = make(source, [side, side], { radius, span: 2 * radius + 1, last: side - 1 });
    return () => kernel(shaped(image, [side, side]));
  },
  histogram(make, n, samples, { length: bins }) {
    const length = n / SLICES;
    const counting = `function (samples) {
      let count = 0;
      for (let i = 0; i < this.constants.length; i++) {
        const bin = Math.min(Math.floor(samples[this.thread.y][i] * this.constants.bins), this.constants.bins - 1);
        if (bin === this.thread.x) count++;
      }
      return count;
    }`;
    const adding = `function (counts) {
      let sum = 0;
      for (let slice = 0; slice < this.constants.slices; slice++) sum += counts[slice][this.thread.x];
      return sum;
    }`;
    const count = make(counting, [bins, SLICES], { length, bins }, { pipeline: true });
    const add = make(adding, [bins], { slices: SLICES });
    return async () => add(await count(shaped(samples, [length, SLICES])));
  },
};

export async function open(): Promise<Contender> {
  const gpu = new GPU({ mode: "webgpu" });
  return {
    async loop({ name, size }, given) {
      const kernels: { destroy(): void }[] = [];
      const make: Make = (source, output, constants, settings) => {
        const kernel = gpu.createKernel(source as never, { output, constants, ...settings });
        kernel.setLoopMaxIterations(2 ** 30);
        kernels.push(kernel);
        return kernel as unknown as Kernel;
      };
      const call = EXAMPLES[name as ExampleName](make, size, ...(given as (Floats & number)[]));
      let result: Result = [];
      return {
        async run(calls) {
          for (let made = 0; made < calls; made++) result = await call();
        },
        reset() {
          result = [];
        },
        async read() {
          if (Array.isArray(result)) return [result.flatMap((row) => [...row])];
          return name === "black-scholes" ? [result.subarray(0, size), result.subarray(size)] : [result];
        },
        dispose() {
          for (const kernel of kernels) kernel.destroy();
        },
      };
    },
  };
}
