// One measurement at a time, and none in a hidden tab.

const LOCK = "gpu-crossover";

/** Orders this page's embeds where there are no Web Locks: in a sandboxed frame, or on an insecure page. */
let queue: Promise<unknown> = Promise.resolve();

/**
 * Calls `onTurn(true)` when the caller may measure, and `onTurn(false)` when it must hold, until `done` aborts.
 * A hidden tab gives its turn up, so that it does not keep a visible one waiting.
 */
export async function takeTurns(done: AbortSignal, onTurn: (mine: boolean) => void): Promise<void> {
  while (!done.aborted) {
    await until(() => !document.hidden, done);
    await exclusively(async () => {
      if (done.aborted || document.hidden) return;
      onTurn(true);
      await until(() => document.hidden, done);
      if (!done.aborted) onTurn(false);
    });
  }
}

function exclusively(body: () => Promise<void>): Promise<unknown> {
  // The lock also orders this origin's other frames and tabs.
  queue = queue.then(() => navigator.locks.request(LOCK, body)).catch(body);
  return queue;
}

function until(holds: () => boolean, done: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const listening = new AbortController();
    const check = (): void => {
      if (!holds() && !done.aborted) return;
      listening.abort();
      resolve();
    };
    document.addEventListener("visibilitychange", check, { signal: listening.signal });
    done.addEventListener("abort", check, { signal: listening.signal });
    check();
  });
}
