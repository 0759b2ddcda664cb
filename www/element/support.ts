// Why this browser has no WebGPU, and what its reader can do about it.
import type { Words } from "../words/en.ts";

export type Browser = "chromium" | "chromiumLinux" | "firefox" | "safari";

export function browser(): Browser {
  const agent = navigator.userAgent;
  if (agent.includes("Firefox/")) return "firefox";
  // Every browser on iOS is Safari inside, and none of them says "Chrome/".
  if (!agent.includes("Chrome/")) return "safari";
  return agent.includes("Linux") && !agent.includes("Android") ? "chromiumLinux" : "chromium";
}

/** Whether it is plain, without asking for an adapter, that there will be none. */
export const lacksApi = (): boolean => !isSecureContext || !("gpu" in navigator) || !navigator.gpu;

/** The library's reason for which this page has advice of its own. */
const NO_ADAPTER = "WebGPU found no adapter";

/** `reason` is the library's, once it has tried. */
export function whyNoGpu({ noGpu }: Words, reason = NO_ADAPTER): string {
  if (!isSecureContext) return `${noGpu.insecure} ${noGpu.cpuStillRuns}`;
  if (!lacksApi() && reason !== NO_ADAPTER) return `${noGpu.unusable(reason.replace(/\.$/, ""))} ${noGpu.cpuStillRuns}`;
  return `${lacksApi() ? noGpu.noApi : noGpu.noAdapter} ${noGpu.advice[browser()]} ${noGpu.cpuStillRuns}`;
}
