// What the page and a run's worker say to each other. They use a port of their own, as a script may call postMessage.
import type { ErrorCode } from "../library/error.ts";
import type { Profile } from "../library/graph.ts";
import type { Kernel } from "../library/kernel-types.ts";
import type { DeviceInfo } from "../library/types.ts";
import type { Reply } from "../worker/protocol.ts";

export const SCRIPT = "main.js";

/** Each file's text, by name. */
export type Files = Readonly<Record<string, string>>;

export interface Order {
  files: Files;
  withoutWebGpu: boolean;
}

/** Counted from 1. */
export interface Place {
  file: string;
  line: number;
  column: number;
}

export interface Problem {
  name: string;
  code?: ErrorCode;
  message: string;
  /** The likeliest comes first. */
  places: Place[];
}

export interface Shader {
  target: Kernel["target"];
  /** Where its text starts, if that is in a file. */
  place?: Place;
}

export type Phases = Omit<Profile, "tasks">;

export type Entry =
  | { kind: "text"; text: string; level?: "warn" | "error" }
  | { kind: "listing"; title: string; body: string }
  | { kind: "profiles"; profiles: Phases[] }
  | { kind: "canvas"; id: number; side: number; label: string };

export type Output =
  | { kind: "entry"; entry: Entry }
  /** The end of a long output, which takes the place of the last tail. */
  | { kind: "tail"; omitted: number; entries: Entry[] }
  /** The page answers each, so that they cannot pile up. */
  | { kind: "pixels"; id: number; image: ImageData };

export type News =
  | Output
  | { kind: "opened"; info: DeviceInfo }
  | { kind: "shader"; shader: Shader }
  /** From a timer, or a call that nobody awaited. The run goes on. */
  | { kind: "problem"; problem: Problem }
  | { kind: "threw"; problem: Problem }
  | { kind: "returned"; value: unknown }
  /** Whether a script that has returned still has timers, frames or calls under way. */
  | { kind: "pending"; isPending: boolean }
  | Extract<Reply, { kind: "hire" | "dismiss" }>;

/** From the page: that it has shown a canvas's pixels, or whether its tab can be seen. */
export type Notice = { shown: number } | { isVisible: boolean };

export type Tell = (news: News, transfer?: Transferable[]) => void;
