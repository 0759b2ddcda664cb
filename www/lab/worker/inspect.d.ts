// The part of node-inspect-extracted that is used. The package's own declarations do not pass the type checker.
interface Options {
  depth: number;
  breakLength: number;
}
export function inspect(value: unknown, options: Options): string;
export function formatWithOptions(options: Options, ...values: unknown[]): string;
