// A part of localStorage. Blocked storage throws when it is so much as named, and reads as empty.

export type StoreFailure = "full" | "blocked";

export const storeUnder = (prefix: string) => ({
  storedKeys(): string[] {
    try {
      return Object.keys(localStorage).flatMap((key) => (key.startsWith(prefix) ? [key.slice(prefix.length)] : []));
    } catch {
      return [];
    }
  },

  load(key: string): string | null {
    try {
      return localStorage.getItem(prefix + key);
    } catch {
      return null;
    }
  },

  /** Null removes. */
  store(key: string, text: string | null): StoreFailure | undefined {
    try {
      if (text === null) localStorage.removeItem(prefix + key);
      else localStorage.setItem(prefix + key, text);
      return undefined;
    } catch (error) {
      return (error as Error).name === "QuotaExceededError" ? "full" : "blocked";
    }
  },

  /** `onChange` hears that another tab may have written. */
  watchStore(onChange: () => void): void {
    addEventListener("storage", ({ key }) => (key === null || key.startsWith(prefix)) && onChange());
    // A page in the back-forward cache hears no events.
    addEventListener("pageshow", ({ persisted }) => persisted && onChange());
  },
});
