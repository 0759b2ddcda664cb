import { nextTask } from "../library/next-task.ts";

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
