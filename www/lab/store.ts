// The lab's part of localStorage. Blocked storage throws when it is so much as named, and reads as empty.

const PREFIX = "gpu-crossover-lab:";

export type StoreFailure = "full" | "blocked";

export function storedKeys(): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : []));
  } catch {
    return [];
  }
}

export function load(key: string): string | null {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** Null removes. */
export function store(key: string, text: string | null): StoreFailure | undefined {
  try {
    if (text === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, text);
    return undefined;
  } catch (error) {
    return (error as Error).name === "QuotaExceededError" ? "full" : "blocked";
  }
}

/** `onChange` hears that another tab may have written. */
export function watchStore(onChange: () => void): void {
  addEventListener("storage", ({ key }) => (key === null || key.startsWith(PREFIX)) && onChange());
  // A page in the back-forward cache hears no events.
  addEventListener("pageshow", ({ persisted }) => persisted && onChange());
}
