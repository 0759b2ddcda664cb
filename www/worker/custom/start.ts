import { guard } from "../../library/error.ts";
import type { WorkerClient } from "../client.ts";
import { startWorker } from "../start.ts";
import { deliver } from "./courier.ts";
import type { JobModule } from "./protocol.ts";
import { sandbox } from "./sandbox.ts";

/** Starts job-worker.js for one module, whose code first runs with the first call. */
export function startJobWorker({ text, url }: JobModule): WorkerClient {
  if (url !== undefined) {
    const worker = startWorker("job-worker.js");
    worker.tell({ module: { text, url: new URL(url, document.baseURI).href } });
    return worker;
  }
  const { port1, port2 } = new MessageChannel();
  const delivering = new AbortController();
  const end = (): void => {
    delivering.abort();
    port1.close();
  };
  // Trusted Types refuse the frame with a throw.
  const worker = guard(() => startWorker("job-worker.js", undefined, sandbox(end)));
  deliver(port1, delivering.signal);
  worker.tell({ module: { text }, courier: port2 }, [port2]);
  return worker;
}
