/** Copies the plain objects and lists of an argument that is read later. Typed arrays stay as they are. */
export function copyArgument<T>(value: T, depth = 3): T {
  if (depth === 0 || typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return [...value] as T;
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype && Object.getPrototypeOf(prototype)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, copyArgument(field, depth - 1)])) as T;
}
