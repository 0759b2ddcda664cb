/**
 * Makes the library's deadlines, which count timers of one second, ten times as long in this page or worker.
 * On a busy machine a software adapter may need more than a deadline to compile the largest sort.
 */
export function stretchDeadlines() {
  const { setTimeout } = globalThis;
  globalThis.setTimeout = (wake, ms, ...rest) => setTimeout(wake, ms === 1000 ? 10_000 : ms, ...rest);
}
