// `<gpu-crossover>` in the JSX of React, Preact and Solid. A project has one of them at most, and this one has none, so
// whatever names them is ignored. The directives are doc comments, which alone reach the declarations.
// biome-ignore-all lint/suspicious/noTsIgnore: there is an error only where the framework is missing
import type { AnyJob } from "../jobs/index.ts";
import type { Workload } from "../jobs/types.ts";
import type { CrossoverElement } from "./element.ts";

type Numeric = number | `${number}`;
type Flag = boolean | "" | "true" | "false";

/** docs/embedding.md describes each. */
export interface CrossoverAttributes {
  job?: AnyJob;
  src?: string;
  example?: string;
  code?: string;
  size?: Numeric;
  seed?: Numeric;
  /** It is on if it is present, and React 18 writes `false` as text. */
  autorun?: true | "";
  view?: "compact" | "full";
  scheme?: "auto" | "light" | "dark";
  results?: string;
  "max-size"?: Numeric;
  keys?: Workload["keys"];
  distribution?: Workload["distribution"];
  m?: Numeric;
  n?: Numeric;
  k?: Numeric;
  alpha?: Numeric;
  beta?: Numeric;
  "transpose-a"?: Flag;
  "transpose-b"?: Flag;
  padded?: Flag;
}

/** Inherited, so that a project which has declared the tag itself keeps its own type. */
interface Tag<Common> {
  "gpu-crossover": Omit<Common, keyof CrossoverAttributes> & CrossoverAttributes;
}

/** @ts-ignore */
declare module "react" {
  namespace JSX {
    /** @ts-ignore */
    interface IntrinsicElements extends Tag<DetailedHTMLProps<HTMLAttributes<CrossoverElement>, CrossoverElement>> {}
  }
}

/** @ts-ignore */
declare module "preact" {
  namespace JSX {
    /** @ts-ignore */
    interface IntrinsicElements extends Tag<import("preact").HTMLAttributes<CrossoverElement>> {}
  }
}

/** @ts-ignore */
declare module "solid-js/jsx-runtime" {
  namespace JSX {
    /** @ts-ignore */
    interface IntrinsicElements extends Tag<HTMLAttributes<CrossoverElement>> {}
  }
}
