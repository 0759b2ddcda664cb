// The library as a script gets it. Each call is watched: for where it was made, its shader, and whether it has ended.
import { compareAny, sweepAny } from "../../compare/any-job.ts";
import { memoryBudget, type Surroundings } from "../../compare/surroundings.ts";
import * as library from "../../crossover.ts";
import { snapshots } from "../../library/graph.ts";
import { askForMember } from "../../worker/start.ts";
import type { Files, News, Tell } from "../protocol.ts";
import type { Pending } from "./pending.ts";
import type { Problems, ShaderText } from "./problems.ts";
import type { Unpaced } from "./queue.ts";
import { findStart } from "./shader-place.ts";

const MOST_SHADERS_NAMED = 20;

interface Watchers {
  files: Files;
  problems: Problems;
  pending: Pending;
  tell: Tell;
  unpaced: Unpaced;
}

// biome-ignore lint/suspicious/noExplicitAny: any of the library's functions, with whatever a script passes
type Call = (...args: any[]) => any;

export function watchLibrary({ files, problems, pending, tell, unpaced }: Watchers): typeof library {
  const watched = new WeakSet<object>();
  const named = new Set<string>();

  /** `shadersOf` gives the shaders that a failure of the call may be about. */
  function watch<C extends Call>(call: C, shadersOf: (...args: Parameters<C>) => ShaderText[] = () => []): C {
    return function (this: unknown, ...args: Parameters<C>) {
      const origin = { call: new Error(), shaders: shadersOf(...args) };
      const rethrow = (thrown: unknown): never => {
        problems.noteOrigin(thrown, origin);
        throw thrown;
      };
      try {
        const result = call.apply(this, args);
        return result instanceof Promise ? pending.follow(result.then(watchArrays, rethrow)) : watchArrays(result);
      } catch (thrown) {
        return rethrow(thrown);
      }
    } as C;
  }

  /** Replaces methods, whether they are the object's own or its class's. */
  function watchMethods<T extends object>(owner: T, shaders?: () => ShaderText[], except: string[] = []): T {
    const prototype = Object.getPrototypeOf(owner);
    const members = Object.getOwnPropertyDescriptors(prototype === Object.prototype ? owner : prototype);
    for (const [name, member] of Object.entries(members)) {
      if (typeof member.value !== "function" || name === "constructor" || except.includes(name)) continue;
      Object.defineProperty(owner, name, { ...member, value: watch(member.value, shaders) });
    }
    return owner;
  }

  function watchArrays<T>(result: T): T {
    if (Object.prototype.toString.call(result) !== "[object DeviceArray]") return result;
    const prototype = Object.getPrototypeOf(result);
    if (!watched.has(prototype)) watched.add(watchMethods(prototype));
    return result;
  }

  function announce(shaders: ShaderText[]): void {
    for (const { target, source } of shaders) {
      if (named.has(source) || named.size >= MOST_SHADERS_NAMED) continue;
      named.add(source);
      tell({ kind: "shader", shader: { target, place: findStart(files, source) } });
    }
  }

  function watchDevice(device: library.Device): library.Device {
    const { kernel: makeKernel, plan: makePlan, parallel, tune } = device;
    const shaderOf = (bundle: library.Bundle | undefined, task?: string): ShaderText[] => {
      const targets = device.info.backend === "cpu" ? (["webgl"] as const) : (["wgsl", "glsl"] as const);
      const target = targets.find((name) => typeof bundle?.[name] === "string");
      return target ? [{ target, source: bundle?.[target] as string, task }] : [];
    };
    const shadersOf = (snapshot: library.Snapshot): ShaderText[] =>
      (snapshots.find(snapshot) ?? []).flatMap((step) =>
        step.call === "task" && typeof step.task !== "function" && step.task?.op === "kernel"
          ? shaderOf(step.task.bundle, step.name)
          : [],
      );

    device.tune = () => unpaced(tune);
    watchMethods(device, undefined, ["kernel", "plan", "parallel"]);
    device.parallel = watch(async (source) => {
      const loop = await parallel(source);
      return Object.assign(watch(loop), { explain: watch(loop.explain), destroy: watch(loop.destroy) });
    });
    device.plan = watch(async (snapshot) => {
      const shaders = shadersOf(snapshot);
      announce(shaders);
      return watchMethods(await makePlan(snapshot), () => shaders);
    }, shadersOf);
    device.kernel = watch(async (bundle) => {
      let shaders = shaderOf(bundle);
      announce(shaders);
      const kernel = watchMethods(await makeKernel(bundle), () => shaders, ["setBundle"]);
      const { setBundle } = kernel;
      const replace = (next: library.Bundle): library.Kernel => {
        announce(shaderOf(next));
        setBundle.call(kernel, next);
        shaders = shaderOf(next);
        return kernel;
      };
      return Object.defineProperty(kernel, "setBundle", { value: watch(replace, shaderOf) });
    }, shaderOf);
    return device;
  }

  // In Firefox a worker that starts workers may stall, so the page starts those of the all-cores contender.
  const surroundings = (): Surroundings => ({
    memoryBytes: memoryBudget(),
    hire: (script) => askForMember(script, (reply, transfer) => tell(reply as News, transfer)),
    onDismiss: () => tell({ kind: "dismiss" }),
  });

  return {
    ...library,
    openDevice: watch(async (options) => watchDevice(await library.openDevice(options))),
    compare: watch((options: library.CompareOptions) =>
      unpaced(() => compareAny(options, surroundings())),
    ) as typeof library.compare,
    sweep: watch((options: library.SweepOptions) =>
      unpaced(() => sweepAny(options, surroundings())),
    ) as typeof library.sweep,
  };
}
