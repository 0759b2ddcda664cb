// PlayCanvas's ComputeRadixSort, from its release build.

import * as pc from "playcanvas";
import { type Contender, Unsupported } from "../page/contender.ts";
import type { SortKeys } from "../page/inputs.ts";
import { destroyAll, inSubmissions } from "./webgpu.ts";

const ONESWEEP_RADIX_BITS = 8;

/** What the engine's frame loop would use to submit and wait, which its declarations leave out. */
type Device = pc.GraphicsDevice & { submit(): void; wgpu: GPUDevice };

export async function open(kind: "portable" | "onesweep"): Promise<Contender> {
  // Nothing is drawn, and a headless GPU may have no surface to give, so the canvas offers no context.
  const canvas = Object.assign(new OffscreenCanvas(1, 1), { getContext: () => null });
  const options = { deviceTypes: [pc.DEVICETYPE_WEBGPU], powerPreference: "high-performance" as const };
  const device = (await pc.createGraphicsDevice(canvas as unknown as HTMLCanvasElement, options)) as Device;

  const upload = (data: SortKeys) => {
    const buffer = new pc.StorageBuffer(device, data.byteLength, pc.BUFFERUSAGE_COPY_SRC | pc.BUFFERUSAGE_COPY_DST);
    buffer.write(0, data, 0, data.length);
    return buffer;
  };

  return {
    async sort({ bits = 32 }, keys, values) {
      // Left to choose, it takes OneSweep on just those GPUs where it is safe.
      const sorter = new pc.ComputeRadixSort(device, {
        kind: kind === "portable" ? pc.RADIX_SORT_PORTABLE : pc.RADIX_SORT_AUTO,
      });
      if (kind === "onesweep" && sorter.radixBits !== ONESWEEP_RADIX_BITS) {
        sorter.destroy();
        throw new Unsupported("PlayCanvas offers OneSweep only on NVIDIA GPUs with subgroups");
      }
      const [keyBuffer, valueBuffer] = [upload(keys), upload(values)];
      const read = async (buffer: pc.StorageBuffer | null) => {
        const result = new Uint32Array(keys.length);
        await buffer?.read(0, result.byteLength, result, true);
        return result;
      };

      return {
        async run(calls) {
          const sort = () => sorter.sort(keyBuffer, keys.length, bits, valueBuffer);
          inSubmissions(calls, sort, () => device.submit());
          await device.wgpu.queue.onSubmittedWorkDone();
        },
        readKeys: () => read(sorter.sortedKeys),
        readValues: () => read(sorter.sortedIndices),
        dispose: () => destroyAll([sorter, keyBuffer, valueBuffer]),
      };
    },
  };
}
