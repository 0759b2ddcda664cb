// Workers that have neither the page's origin nor a network. Each is started by a sandboxed frame of its own, since a
// worker that the page starts, even from a data: address, may share the page's storage.
import { deadline } from "../../library/deadline.ts";
import { CrossoverError } from "../../library/error.ts";
import { FILES_HINT, locate } from "../../library/files.ts";
import { loadFailed } from "../../library/load-module.ts";
import type { Spawned } from "../start.ts";

const SCRIPT = "job-worker.js";
/** Sites name this text by its hash in their Content-Security-Policy, so it must never change. */
const FRAME_SCRIPT =
  "onmessage=({source,data:[url,script],ports:[line,news]})=>{if(source!==parent)return;onmessage=null;" +
  "news.postMessage(null);try{const worker=self.worker=new Worker(url);" +
  "worker.onerror=event=>{event.preventDefault();news.postMessage(event.message||'')};" +
  "worker.postMessage(script);worker.postMessage({port:line},[line])}catch(error){news.postMessage(error.message)}}";
const FRAME_POLICY = "default-src 'none'; script-src 'unsafe-inline' blob: 'wasm-unsafe-eval'; worker-src data:";
const FRAME = `<meta http-equiv="Content-Security-Policy" content="${FRAME_POLICY}"><script>${FRAME_SCRIPT}</script>`;
// In a sandboxed frame, Chromium counts a blob's worker as insecure, and gives it no WebGPU.
const WORKER = "data:text/javascript,onmessage=({data})=>importScripts(URL.createObjectURL(data))";

/** A frame that has loaded answers at once, unless a policy has stopped its script. */
const ANSWER_SECONDS = 3;
/** A race's worker, and its largest team. */
const MAX_WORKERS = 33;

const refused = (detail: string): CrossoverError =>
  new CrossoverError(
    "load-failed",
    `the sandbox for a loop's code did not start${detail && ` (${detail})`}; a Content-Security-Policy must allow it, ` +
      "as docs/measuring.md says",
  );

async function fetchScript(): Promise<Blob> {
  try {
    const response = await fetch(locate(SCRIPT));
    if (!response.ok) throw new Error(`the server answered ${response.status} for ${response.url}`);
    return new Blob([await response.arrayBuffer()], { type: "text/javascript" });
  } catch (cause) {
    throw loadFailed(SCRIPT, cause, FILES_HINT);
  }
}

/** Gives what starts one job's workers. `onEmpty` hears that the last of them has ended. */
export function sandbox(onEmpty: () => void): () => Spawned {
  let script: Promise<Blob> | undefined;
  const frames = new Set<HTMLIFrameElement>();

  return () => {
    if (frames.size >= MAX_WORKERS) throw new CrossoverError("too-large", `a job may have ${MAX_WORKERS} workers`);
    const frame = document.createElement("iframe");
    frame.setAttribute("sandbox", "allow-scripts");
    frame.style.setProperty("display", "none", "important");
    frame.srcdoc = FRAME;
    const [line, news] = [new MessageChannel(), new MessageChannel()];
    let stopWaiting = (): void => {};
    let hasSpoken = false;
    const spawned: Spawned = Object.assign(line.port1, {
      onerror: null,
      terminate() {
        stopWaiting();
        line.port1.close();
        news.port1.close();
        frame.remove();
        if (frames.delete(frame) && frames.size === 0) onEmpty();
      },
    });
    const fail = (error: CrossoverError): void => spawned.onerror?.(new ErrorEvent("error", { error }));

    line.port1.addEventListener("message", () => {
      hasSpoken = true;
    });
    news.port1.onmessage = ({ data }: MessageEvent<string | null>) => {
      stopWaiting();
      if (data !== null) fail(hasSpoken ? new CrossoverError("internal", String(data)) : refused(String(data)));
    };
    script ??= fetchScript();
    const loaded = new Promise((resolve) => frame.addEventListener("load", resolve));
    Promise.all([script, loaded]).then(([text]) => {
      if (!frames.has(frame)) return;
      stopWaiting = deadline(() => fail(refused("")), ANSWER_SECONDS).clear;
      frame.contentWindow?.postMessage([WORKER, text], "*", [line.port2, news.port2]);
    }, fail);
    frames.add(frame);
    // Outside the body, which a framework may redraw.
    document.documentElement.append(frame);
    return spawned;
  };
}
