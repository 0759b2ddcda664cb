export const cancellation = (): DOMException => new DOMException("The run was cancelled.", "AbortError");

export const isCancellation = (problem: unknown): boolean =>
  problem instanceof DOMException && problem.name === "AbortError";
