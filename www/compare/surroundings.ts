// What differs between a comparison on the caller's thread, and one in the element's worker.
import type { Member, MemberScript } from "./team.ts";

/** A contender's work at one size. With no `id`, opening the GPU. */
export interface Step {
  id?: string;
  size: number;
}

export interface Surroundings {
  /** The most that a sweep may take. */
  memoryBytes: number;
  /** Starts a worker for the all-cores contender. */
  hire(script: MemberScript): Member;
  /** Hears that those workers have been stopped. */
  onDismiss?(): void;
  /** Hears what is about to run. Gives the reason if that must not. */
  announce?(step: Step): string | undefined;
}

/** Phones end a tab that takes much more. */
const PHONE_BYTES = 400e6;
/** Of a device that reports this many GiB or fewer, a sweep takes an eighth. */
const LITTLE_MEMORY_GIB = 4;

export function memoryBudget(): number {
  const reported: Partial<Navigator> & { deviceMemory?: number; userAgentData?: { mobile: boolean } } =
    globalThis.navigator ?? {};
  const { userAgent = "", maxTouchPoints = 0, deviceMemory = Number.POSITIVE_INFINITY } = reported;
  // An iPad calls itself a Mac.
  const isPad = userAgent.includes("Macintosh") && maxTouchPoints > 1;
  const isPhone = reported.userAgentData?.mobile || /Android|iPhone|iPad|Mobile/.test(userAgent) || isPad;
  const share = deviceMemory <= LITTLE_MEMORY_GIB ? (deviceMemory * 2 ** 30) / 8 : Number.POSITIVE_INFINITY;
  return isPhone ? Math.min(PHONE_BYTES, share) : share;
}
