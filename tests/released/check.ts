// Never run: if tsc refuses this file, it also refuses some program that was written against 0.1.0.
import type * as Today from "../../www/crossover.ts";
import type * as Embed from "../../www/embed.ts";
import type * as Released from "./declarations.d.ts";
import type { Lost, LostFields, Same } from "./lost.d.ts";

/** Programs write these, so today's must accept the released. */
type Input<Old extends New, New> = Kept<Old, New>;
/** Programs read these, so today's must pass for the released. */
type Output<Old, New extends Old> = Kept<Old, New>;
type Kept<Old, New> = Lost<Old, New, "">;
/** An object of the library, less the members that it inherits. */
type Members<Old, New extends Old, Base = unknown> = LostFields<Old, New, "", Exclude<keyof Old, keyof Base>>;
type None<Paths extends never> = Paths;

type OnDevice = Today.DeviceArray<Float32Array>;

export type Checks = [
  None<Output<typeof Released, typeof Today>>,
  None<Output<Released.CrossoverElementClass, typeof Embed.CrossoverElement>>,
  None<Members<Released.CrossoverElement, Embed.CrossoverElement, HTMLElement>>,
  None<Members<Released.CrossoverElement, HTMLElementTagNameMap["gpu-crossover"], HTMLElement>>,
  None<Members<Released.CrossoverError, Today.CrossoverError>>,
  None<Members<Released.Device, Today.Device>>,
  None<Members<Released.DeviceArray, Today.DeviceArray>>,
  None<Members<Released.DeviceArray<Int32Array>, Today.DeviceArray<Int32Array>>>,
  None<Members<Released.Kernel, Today.Kernel>>,
  None<Members<Released.Plan, Today.Plan>>,
  None<Members<Released.Snapshot, Today.Snapshot>>,
  None<Members<Released.TaskGraph, Today.TaskGraph>>,
  None<Input<Released.Binding, Today.Binding>>,
  None<Input<Released.Bundle, Today.Bundle>>,
  None<Input<Released.CompareOptions, Today.CompareOptions>>,
  None<Input<Released.Data, Today.Data>>,
  None<Input<Released.DeviceOptions, Today.DeviceOptions>>,
  None<Input<Released.ErrorCode, Today.ErrorCode>>,
  None<Input<Released.Floats, Today.Floats>>,
  None<Input<Released.MatmulOptions<Float32Array>, Today.MatmulOptions<Float32Array>>>,
  None<Input<Released.MatmulOptions<OnDevice>, Today.MatmulOptions<OnDevice>>>,
  None<Input<Released.Matrix, Today.Matrix>>,
  None<Input<Released.Matrix<OnDevice>, Today.Matrix<OnDevice>>>,
  None<Input<Released.Numbers, Today.Numbers>>,
  None<Input<Released.SortOptions, Today.SortOptions>>,
  None<Input<Released.SweepOptions, Today.SweepOptions>>,
  None<Input<Released.Task, Today.Task>>,
  None<Input<Released.TuningProfile, Today.TuningProfile>>,
  None<Input<Released.Workgroups, Today.Workgroups>>,
  None<Input<Released.Workload, Today.Workload>>,
  None<Output<Released.Breakdown, Today.Breakdown>>,
  None<Output<Released.Crossover, Today.Crossover>>,
  None<Output<Released.DeviceInfo, Today.DeviceInfo>>,
  None<Output<Released.ErrorCode, Today.ErrorCode>>,
  None<Output<Released.Indices<Float32Array>, Today.Indices<Float32Array>>>,
  None<Output<Released.Indices<OnDevice>, Today.Indices<OnDevice>>>,
  None<Output<Released.Matrix, Today.Matrix>>,
  None<Output<Released.Matrix<OnDevice>, Today.Matrix<OnDevice>>>,
  None<Output<Released.Numbers, Today.Numbers>>,
  None<Output<Released.Profile, Today.Profile>>,
  None<Output<Released.Progress<"partial">, Today.Progress<"partial">>>,
  None<Output<Released.Report, Today.Report>>,
  None<Output<Released.Result, Today.Result>>,
  None<Output<Released.Skipped, Today.Skipped>>,
  None<Output<Released.Sweep, Today.Sweep>>,
  None<Output<Released.Translation, Today.Translation>>,
  None<Output<Released.TuningProfile, Today.TuningProfile>>,
  None<Output<Released.Workload, Today.Workload>>,
];

declare function typeOf<Found>(found: Found): {
  is<Expected>(this: Same<Found, Expected> extends true ? unknown : never): void;
};

/** A result has narrowed since, so that `queue.writeBuffer` takes it. */
type Returned<T> = Today.Returned<T>;

/** tsc erases type parameters when it compares overloads, so what they infer is checked by calls. */
export async function inferences<Keys extends Today.Data>(
  device: Today.Device,
  floats: Float32Array,
  ints: Int32Array,
  keys: Keys,
) {
  const resident = device.upload(floats);
  const matrix = <D>(data: D) => ({ rows: 1, cols: 1, data });
  typeOf(resident).is<OnDevice>();
  typeOf(await device.sort(ints, { out: ints })).is<Returned<Int32Array>>();
  typeOf(await device.sort(resident, { out: resident })).is<OnDevice>();
  device.sort(keys) satisfies Promise<Keys>;
  typeOf(await device.sortPairs(floats, ints)).is<{ keys: Returned<Float32Array>; values: Returned<Int32Array> }>();
  typeOf(await device.sortPairs(resident, resident)).is<{ keys: OnDevice; values: OnDevice }>();
  typeOf(await device.argsort(floats)).is<Returned<Uint32Array>>();
  typeOf(await device.argsort(resident)).is<Today.DeviceArray<Uint32Array>>();
  typeOf((await device.matmul(matrix(floats), matrix(floats))).data).is<Returned<Float32Array>>();
  typeOf((await device.matmul(matrix(resident), matrix(resident))).data).is<OnDevice>();
  typeOf(device.batch(() => ints)).is<Int32Array>();
}

/** What `queue.writeBuffer` takes, by @webgpu/types. */
export async function results(device: Today.Device, kernel: Today.Kernel, keys: Float32Array, a: Today.Matrix) {
  const zeros = device.zeros(BigInt64Array, 1);
  return [
    await device.sort(keys),
    await device.argsort(keys),
    (await device.sortPairs(keys, keys)).values,
    (await device.topK(keys, 1)).indices,
    await device.gather(keys, new Uint32Array(1)),
    await device.scan(keys),
    (await device.matmul(a, a)).data,
    await device.upload(keys).subarray(1).read(),
    (await zeros.read()) satisfies BigInt64Array,
    await (await device.argsort(zeros)).read(),
    await kernel.getOutput(),
  ] satisfies BufferSource[];
}
