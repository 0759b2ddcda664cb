// Fetched with the first plain loop. src/web/library/loops.rs is the other side.
import type { CoreDevice } from "#wasm/core";
import { CrossoverError, guard, guardAsync } from "../error.ts";
import { loadCompiler } from "./compiler.ts";
import type { ArgumentShape, LoopPlan } from "./protocol.ts";
import type { Loop, LoopArgument } from "./types.ts";

type PlainFunction = (...args: unknown[]) => unknown;

interface Call {
  shapes: (number | ArgumentShape)[];
  maxElements: number;
}

/** A function that is within the subset, whatever its arguments are. */
interface CheckedFunction {
  parameters: string[];
  plan(call: Call): LoopPlan;
  run(args: unknown[]): unknown;
}

const spell = (shape: number | ArgumentShape): ArgumentShape =>
  typeof shape === "number" ? { number: Object.is(shape, -0) ? "-0" : String(shape) } : shape;

function sourceOf(given: unknown): string {
  if (typeof given === "string") return given;
  if (typeof given === "function") return Function.prototype.toString.call(given);
  const found =
    Object(given) === given ? `of type ${Object.prototype.toString.call(given).slice(8, -1)}` : String(given);
  throw new CrossoverError("invalid-argument", `source is ${found}; expected a function, or its source as a string`);
}

/** For the CPU backend. The compiler has found that the function reaches nothing outside itself. */
function evaluate(expression: string): PlainFunction {
  try {
    return new Function(`return ${expression}`)();
  } catch (thrown) {
    throw new CrossoverError(
      "unsupported",
      `the CPU backend cannot evaluate a source, so pass the function: ${thrown}`,
    );
  }
}

export async function loadReader(): Promise<(given: unknown) => CheckedFunction> {
  const compile = await loadCompiler();
  return (given) => {
    const source = sourceOf(given);
    let itself = typeof given === "function" ? (given as PlainFunction) : undefined;
    const { parameters, expression } = compile<"check">({ ask: "check", source });
    return {
      parameters,
      plan: ({ shapes, maxElements }) =>
        compile<"plan">({ ask: "plan", source, arguments: shapes.map(spell), maxElements }),
      run(args) {
        itself ??= evaluate(expression);
        try {
          return itself(...args);
        } catch (thrown) {
          throw new CrossoverError("invalid-argument", `the function threw ${thrown}`);
        }
      },
    };
  };
}

/** `track` hears of each call that has yet to write its arrays. */
export async function makeLoop(device: CoreDevice, given: unknown, track: <R>(result: R) => R): Promise<Loop> {
  const checked = (await loadReader())(given);
  const core = device.parallel(checked);
  return Object.assign((...args: LoopArgument[]) => guardAsync(() => track(core.call(args))), {
    explain: (...args: LoopArgument[]) =>
      guardAsync(() => {
        const { shaders, loops } = checked.plan(core.shapes(args));
        return { wgsl: shaders, loops };
      }),
    destroy: () => guard(() => core.destroy()),
  });
}
