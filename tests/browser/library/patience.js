/**
 * Makes the library's deadlines, which count timers of one second, ten times as long in this page or worker.
 * On a busy machine a software adapter may need more than a deadline to compile the largest sort.
 */
export function stretchDeadlines() {
  const { setTimeout } = globalThis;
  globalThis.setTimeout = (wake, ms, ...rest) => setTimeout(wake, ms === 1000 ? 10_000 : ms, ...rest);
}

/** Whether a shader is among the few that a test of tuning compiles. The whole table takes a software adapter minutes. */
export function isSpared(code) {
  const has = (text) => code.includes(text);
  return has("TRY_ARRIVAL_ORDER")
    ? has("KEYS_A_THREAD = 21u")
    : !has("const TILE_M") || ["TILE_M = 32u", "TILE_N = 32u", "TILE_K = 16u"].every(has);
}
