/** Copies the objects and lists of an argument that is read later. Typed arrays and other built-ins stay as they are. */
export function copyArgument<T>(value: T, depth = 3): T {
  if (depth === 0) return value;
  if (Array.isArray(value)) return [...value] as T;
  if (Object.prototype.toString.call(value) !== "[object Object]") return value;
  const fields = value as Record<string, unknown>;
  return Object.fromEntries(fieldNames(fields).map((key) => [key, copyArgument(fields[key], depth - 1)])) as T;
}

/** An instance of a class may keep its fields behind getters. */
function fieldNames(value: object): string[] {
  const names = Object.keys(value);
  for (let owner = Object.getPrototypeOf(value); owner && Object.getPrototypeOf(owner); ) {
    const members = Object.entries(Object.getOwnPropertyDescriptors(owner));
    names.push(...members.filter(([, member]) => member.get).map(([name]) => name));
    owner = Object.getPrototypeOf(owner);
  }
  return names;
}
