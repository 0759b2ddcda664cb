// The GPU's contenders, and the two transfers alone.
import { type Device, openDevice } from "../../library/device.ts";
import type { Loop } from "../../library/loops/types.ts";
import type { DeviceArray, Numbers, TuningProfile } from "../../library/types.ts";
import { arraysOf, mapArrays } from "./inputs.ts";
import type { Problem } from "./problem.ts";
import type { Runner } from "./runner.ts";

/** As for the other jobs: see src/compare/gpu.rs. */
const CALLS_A_BATCH = 16;
const COPY = "function copy(from, to) { for (let i = 0; i < to.length; i++) to[i] = from[i]; }";

export interface Gpu {
  device: Device;
  loop: Loop;
}

export async function openGpu(source: string, profile: TuningProfile | undefined): Promise<Gpu> {
  const device = await openDevice({ backend: "webgpu", profile });
  try {
    return { device, loop: await device.parallel(source) };
  } catch (problem) {
    device.destroy();
    throw problem;
  }
}

/** From typed arrays to typed arrays. */
function fromHost(problem: Problem, call: (...args: Parameters<Loop>) => ReturnType<Loop>): Runner {
  const args = problem.fresh();
  let returned: number | undefined;
  return {
    rewinds: problem.rewound.length > 0,
    async run(times) {
      for (let count = 0; count < times; count++) {
        if (count > 0) problem.putBack(args, problem.rewound);
        returned = await call(...args);
      }
    },
    rewind(times) {
      for (let count = 0; count < times; count++) problem.putBack(args, problem.rewound);
    },
    reset: () => problem.putBack(args, problem.written),
    outcome: () => ({ args, returned }),
  };
}

export const roundTrip = (problem: Problem, { loop }: Gpu): Runner => fromHost(problem, loop);

export const cold = (problem: Problem, profile: TuningProfile | undefined): Runner =>
  fromHost(problem, async (...args) => {
    const { device, loop } = await openGpu(problem.job.source, profile);
    return loop(...args).finally(() => device.destroy());
  });

export async function resident(problem: Problem, { device, loop }: Gpu): Promise<Runner> {
  const copy = await device.parallel(COPY);
  const held: DeviceArray<Numbers>[] = [];
  const leave = (): void => {
    for (const each of [copy, ...held]) each.destroy();
  };
  const upload = (array: Numbers): DeviceArray<Numbers> => held[held.push(device.upload(array)) - 1];
  try {
    const args = mapArrays(problem.inputs, upload);
    const spares = problem.rewound.map((at) => [upload(problem.inputs[at] as Numbers), args[at]]);
    const rewind = () => spares.map((pair) => copy(...pair));
    let returned: number | undefined;

    const repeat = async (times: number, queue: (count: number) => ReturnType<Loop>[]): Promise<number | undefined> => {
      const calls: ReturnType<Loop>[] = [];
      for (let first = 0; first < times; first += CALLS_A_BATCH) {
        device.batch(() => {
          for (let count = first; count < Math.min(times, first + CALLS_A_BATCH); count++) calls.push(...queue(count));
        });
      }
      return (await Promise.all([Promise.all(calls), device.finish()]))[0].at(-1);
    };
    return {
      rewinds: spares.length > 0,
      async run(times) {
        returned = await repeat(times, (count) => [...(count > 0 ? rewind() : []), loop(...args)]);
      },
      rewind: (times) => repeat(times, rewind),
      reset() {
        for (const at of problem.written) (args[at] as DeviceArray<Numbers>).write(problem.inputs[at] as Numbers);
        // Or the next sample would wait for this upload.
        return device.finish();
      },
      async outcome() {
        const read = await Promise.all(mapArrays(problem.inputs, (_, at) => (args[at] as DeviceArray<Numbers>).read()));
        return { args: read, returned };
      },
      leave,
    };
  } catch (thrown) {
    leave();
    throw thrown;
  }
}

/** Moves the arrays that a round trip moves in one direction. */
export function transfer(problem: Problem, { device }: Gpu, way: "upload" | "read-back"): Runner {
  const { inputs, plan, written } = problem;
  const moved = arraysOf(inputs)
    .filter(([at]) => (way === "upload" ? plan.usage[at]?.reads : written.includes(at)))
    .map(([, onHost]) => ({ onHost, onDevice: device.upload(onHost) }));
  const move = ({ onHost, onDevice }: (typeof moved)[number]) =>
    way === "upload" ? onDevice.write(onHost) : onDevice.read();
  return {
    rewinds: false,
    async run(times) {
      for (let count = 0; count < times; count++) await Promise.all([...moved.map(move), device.finish()]);
    },
    rewind() {},
    reset() {},
    outcome: () => ({ args: inputs, returned: undefined }),
    leave() {
      for (const { onDevice } of moved) onDevice.destroy();
    },
  };
}
