// Nothing obliges a browser to finish a download, start a worker or settle a promise.

/** src/engine/platform/deadline.rs has the same. */
export const DEADLINE_SECONDS = 15;

export interface Deadline {
  /** Starts the wait over, after a sign of life. */
  renew(): void;
  clear(): void;
}

/** Counts a second at a time, so that a busy thread or a sleeping machine uses up only one. */
export function deadline(expire: () => void, seconds = DEADLINE_SECONDS): Deadline {
  let waited = 0;
  const clear = (): void => clearInterval(timer);
  const timer = setInterval(() => {
    if (++waited < seconds) return;
    clear();
    expire();
  }, 1000);
  return {
    renew() {
      waited = 0;
    },
    clear,
  };
}

/** Rejects if `work` neither ends nor calls `renew` in time. */
export function withDeadline<T>(work: (renew: () => void) => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const { renew, clear } = deadline(() => reject(new Error(`nothing arrived for ${DEADLINE_SECONDS} s`)));
    (async () => work(renew))().then(resolve, reject).finally(clear);
  });
}
