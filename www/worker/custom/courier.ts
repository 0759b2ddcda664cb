// The sandbox has no network, so the page fetches the library's own files for it, and nothing else.
import { locateAll } from "../../library/files.ts";

/** A head, the body's chunks and then null; or at any point a failure. */
type Parcel = { status: number; type: string } | Uint8Array | null | { failure: string };

/** The page's side. */
export function deliver(courier: MessagePort, signal: AbortSignal): void {
  const known: unknown[] = Object.values(locateAll());
  courier.onmessage = async ({ data: url, ports: [port] }) => {
    const send = (parcel: Parcel): void => port?.postMessage(parcel);
    try {
      if (!known.includes(url)) throw new TypeError("a job's code has no network");
      const { status, headers, body } = await fetch(url, { signal });
      send({ status, type: headers.get("Content-Type") ?? "" });
      await body?.pipeTo(new WritableStream({ write: send }));
      send(null);
    } catch (thrown) {
      send({ failure: thrown instanceof Error ? thrown.message : String(thrown) });
    }
  };
}

/** The worker's `fetch`. */
export const fetchThrough =
  (courier: MessagePort): typeof fetch =>
  (url) =>
    new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      const body = new ReadableStream({
        start(stream) {
          port1.onmessage = ({ data }: MessageEvent<Parcel>) => {
            if (data === null) stream.close();
            else if (data instanceof Uint8Array) stream.enqueue(data);
            else if ("status" in data) {
              resolve(new Response(body, { status: data.status, headers: { "Content-Type": data.type } }));
            } else {
              stream.error(new TypeError(data.failure));
              reject(new TypeError(data.failure));
            }
          };
        },
      });
      courier.postMessage(String(url), [port2]);
    });
