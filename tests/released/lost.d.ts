/**
 * The paths of what `Old` has and `New` lacks. Assignability overlooks these: an optional field, a last parameter or a
 * choice in a result that is gone, and a field that became read-only.
 */
export type Lost<Old, New, Path extends string> = Old extends string | number | boolean
  ? LostChoice<Old, New, Path>
  : Old extends Opaque
    ? never
    : Old extends Promise<infer Value>
      ? Lost<Value, Awaited<New>, Path>
      : Old extends Callable
        ? Lost<Calls<Old>, Calls<New>, `${Path}()`>
        : Old extends unknown[]
          ? LostItems<Old, Extract<New, readonly unknown[]>, Path>
          : LostFields<Old, Old extends { op: infer Op } ? Extract<New, OfKind<New, Op>> : New, Path>;

/** The platform's types, and the library's objects, which are checked by themselves. */
type Opaque = null | undefined | ArrayBufferView | AbortSignal | Error | HTMLElement | Handle;
type Handle = { destroy(): void } | { snapshot(): unknown };

type Callable = ((...given: never) => unknown) | (new (...given: never) => unknown);

/** Each of up to four overloads. */
type Calls<F> = F extends {
  (...given: infer A1): infer R1;
  (...given: infer A2): infer R2;
  (...given: infer A3): infer R3;
  (...given: infer A4): infer R4;
}
  ? { parameters: A1 | A2 | A3 | A4; result: R1 | R2 | R3 | R4 }
  : F extends new (
        ...given: infer A
      ) => unknown
    ? { parameters: A }
    : never;

type OfKind<Task, Op> = Task extends { op: infer Ops } ? (Op extends Ops ? Task : never) : never;

type LostChoice<Old extends string | number | boolean, New, Path extends string> = Old extends New
  ? never
  : `${Path} = ${Old}`;

type LostItems<
  Old extends unknown[],
  New extends readonly unknown[],
  Path extends string,
> = number extends Old["length"]
  ? number extends New["length"]
    ? Lost<Old[number], New[number], `${Path}[]`>
    : `${Path}[]`
  : LostFields<Old, New, Path, keyof Old & `${number}`>;

export type LostFields<Old, New, Path extends string, Key = keyof Old> = Key extends keyof Old & string
  ? [Field<New, Key>] extends [never]
    ? `${Path}.${Key}`
    : [IsReadonly<Old, Key>, IsReadonly<New, Key>] extends [false, true]
      ? `writing ${Path}.${Key}`
      : Lost<Old[Key], Field<New, Key>, `${Path}.${Key}`>
  : never;

type Field<T, Key> = T extends unknown ? T[Key & keyof T] : never;

type IsReadonly<T, Key> = T extends unknown ? Same<Pick<T, Key & keyof T>, Readonly<Pick<T, Key & keyof T>>> : never;

export type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
