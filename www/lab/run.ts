// Runs an example's script, and finds the line that a failure is about.
import { type Device, TaskGraph } from "../crossover.ts";
import { findSyntaxError, type Mark } from "./editor.ts";
import { SCRIPT } from "./examples.ts";
import type { Output } from "./output.ts";

export async function runScript(files: Record<string, string>, device: Device, output: Output): Promise<unknown> {
  const source = `${files[SCRIPT]}\n//# sourceURL=lab-${SCRIPT}`;
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  try {
    const script = await import(url);
    const nextFrame = () => new Promise(requestAnimationFrame);
    return await script.default({ device, TaskGraph, files: { ...files }, nextFrame, ...output });
  } finally {
    URL.revokeObjectURL(url);
  }
}

export function locate(
  error: unknown,
  files: Record<string, string>,
  isGpu: boolean,
): (Mark & { file: string }) | undefined {
  if (!(error instanceof Error)) return undefined;
  const { message, stack = "" } = error;
  const at = (file?: string, match?: RegExpExecArray | null) =>
    file && match ? { file, line: Number(match[1]), column: Number(match[2]), message } : undefined;
  const shader = Object.keys(files).find((name) => (isGpu ? /\.(wgsl|comp)$/ : /\.frag$/).test(name));
  const syntax = error instanceof SyntaxError ? findSyntaxError(files[SCRIPT]) : undefined;
  return (
    at(shader, /line (\d+), column (\d+)/.exec(message)) ??
    // The browser's own compiler, whose lines are the user's only for WGSL.
    at(shader?.endsWith(".wgsl") ? shader : undefined, /:(\d+):(\d+) error/.exec(message)) ??
    (syntax && { ...syntax, file: SCRIPT, message }) ??
    at(SCRIPT, /(?:lab-main\.js|blob:\S+?):(\d+):(\d+)\)?$/m.exec(stack))
  );
}
