// lab-worker.js: runs one script, once. The page ends it.
import { setVisible } from "../../compare/index.ts";
import { type News, type Notice, type Order, SCRIPT, type Tell } from "../protocol.ts";
import { Canvases } from "./canvases.ts";
import { captureConsole } from "./console.ts";
import { watchLibrary } from "./library.ts";
import { Log } from "./log.ts";
import { Pending } from "./pending.ts";
import { Problems } from "./problems.ts";
import { paceWebGl, paceWebGpu } from "./queue.ts";
import { Script } from "./script.ts";
import { sendable } from "./values.ts";

const nextTask = (): Promise<void> => new Promise((wake) => setTimeout(wake));

async function run({ files, withoutWebGpu }: Order, port: MessagePort): Promise<void> {
  const tell: Tell = (news, transfer = []) => port.postMessage(news, transfer);
  // So that a device which the script opens for itself has none either.
  if (withoutWebGpu) Reflect.deleteProperty(Object.getPrototypeOf(navigator), "gpu");

  const script = new Script(files[SCRIPT]);
  const problems = new Problems(files, script, tell);
  const pending = new Pending(script);
  const log = new Log(tell);
  const canvases = new Canvases(tell);
  const library = watchLibrary({ files, problems, pending, tell, unpaced: paceWebGpu() });
  port.onmessage = ({ data }: MessageEvent<Notice>) =>
    "shown" in data ? canvases.markShown(data.shown) : setVisible(data.isVisible);
  paceWebGl();
  captureConsole(log);
  addEventListener("error", (event) => problems.hear(event, event.error ?? event.message));
  addEventListener("unhandledrejection", (event) => problems.hear(event, event.reason));

  let end: News;
  try {
    const device = await library.openDevice({ backend: withoutWebGpu ? "cpu" : "auto" });
    tell({ kind: "opened", info: device.info });
    const given = {
      device,
      TaskGraph: library.TaskGraph,
      files: { ...files },
      nextFrame: pending.nextFrame,
      log: log.log,
      showProfiles: log.showProfiles,
      canvas: canvases.create,
    };
    // The examples in the docs take these for granted.
    Object.assign(globalThis, given, { openDevice: library.openDevice });
    const { default: exported } = await script.load(library);
    end = { kind: "returned", value: sendable(typeof exported === "function" ? await exported(given) : exported) };
    // Work on arrays that nobody reads fails only here.
    device.finish().catch((error) => error.code === "destroyed" || problems.report(error));
  } catch (thrown) {
    end = { kind: "threw", problem: problems.describe(thrown) };
  }
  // Rejections that nobody handled are announced in a task of their own.
  await nextTask();
  log.flush();
  canvases.flush();
  tell(end);
  pending.watch((isPending) => {
    log.flush();
    canvases.flush();
    tell({ kind: "pending", isPending });
  });
}

addEventListener("message", ({ data, ports }) => run(data, ports[0]), { once: true });
