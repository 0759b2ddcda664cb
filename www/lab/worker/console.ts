// Shows a script's console on the page.
import type { Log } from "./log.ts";
import { showValues } from "./values.ts";

export function captureConsole(log: Log): void {
  const original = { ...console };
  const print =
    (level?: "warn" | "error") =>
    (...values: unknown[]): void => {
      // A flood would swamp the browser's own console too.
      if (!log.isLong) original[level ?? "log"](...values);
      log.add({ kind: "text", text: showValues(values), level });
    };
  const [say, warn, error] = [print(), print("warn"), print("error")];
  const [starts, counts] = [new Map<string, number>(), new Map<string, number>()];
  const timeLog = (label = "default"): void => {
    const start = starts.get(label);
    if (start === undefined) warn(`Timer "${label}" does not exist`);
    else say(`${label}: ${(performance.now() - start).toFixed(2)} ms`);
  };

  Object.assign(console, {
    log: say,
    info: say,
    debug: say,
    trace: say,
    group: say,
    groupCollapsed: say,
    warn,
    error,
    dir: (value: unknown) => say(value),
    table: (value: unknown) => say(value),
    assert(holds?: boolean, ...values: unknown[]) {
      if (!holds) error("Assertion failed", ...values);
    },
    count(label = "default") {
      counts.set(label, (counts.get(label) ?? 0) + 1);
      say(`${label}: ${counts.get(label)}`);
    },
    countReset: (label = "default") => void counts.delete(label),
    time: (label = "default") => void starts.set(label, performance.now()),
    timeLog,
    timeEnd(label = "default") {
      timeLog(label);
      starts.delete(label);
    },
  });
}
