import { withDeadline } from "./deadline.ts";
import { CrossoverError } from "./error.ts";

export const loadFailed = (what: string, cause: unknown, hint = ""): CrossoverError =>
  new CrossoverError("load-failed", `could not load ${what}: ${cause} ${hint}`.trim(), { cause });

/** Awaits an `import()`, and names what could not be fetched. */
export function loadModule<M>(what: string, loading: Promise<M>): Promise<M> {
  return withDeadline(() => loading).catch((cause) => {
    throw loadFailed(what, cause);
  });
}
