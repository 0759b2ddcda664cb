/** Holds the measuring while a tab is hidden, or while it is another embed's turn. */
export class Gate {
  #opened: Promise<void> | undefined;
  #open = (): void => {};
  #wasClosed = false;

  set(open: boolean): void {
    if (open) {
      this.#open();
      this.#opened = undefined;
    } else {
      this.#wasClosed = true;
      this.#opened ??= new Promise((resolve) => {
        this.#open = resolve;
      });
    }
  }

  /** Lets events in, and waits while the gate is closed. Says whether it has been closed since the last call. */
  async pass(): Promise<boolean> {
    await nextTask();
    while (this.#opened) await this.#opened;
    const wasClosed = this.#wasClosed;
    this.#wasClosed = false;
    return wasClosed;
  }
}

/** Unlike a timer, a message is not delayed by some milliseconds. */
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
