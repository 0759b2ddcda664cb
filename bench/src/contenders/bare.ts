// Upload and read-back with no kernel: writeBuffer, copy, mapAsync, into a reused array.

import type { Contender } from "../page/contender.ts";
import { blankLike } from "../page/inputs.ts";
import { destroyAll, readThrough, requestAdapter, stagingBuffer, storageBuffer } from "./webgpu.ts";

export async function open(): Promise<Contender> {
  const device = await (await requestAdapter()).requestDevice();
  return {
    async sort(_work, keys) {
      const buffer = storageBuffer(device, keys.byteLength);
      const staging = stagingBuffer(device, keys.byteLength);
      const out = blankLike(keys);
      return {
        async run(calls) {
          for (let call = 0; call < calls; call++) {
            device.queue.writeBuffer(buffer, 0, keys);
            await readThrough(device, buffer, staging, out.buffer);
          }
        },
        readKeys: async () => out.slice(),
        dispose: () => destroyAll([buffer, staging]),
      };
    },
  };
}
