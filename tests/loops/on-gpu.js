// Gives the outcomes of programs through `device.parallel`, on one device of one page.
import { pack } from "./arguments.js";

/** Runs in the page. */
async function callAll(calls) {
  const { pack, unpack, numberText } = await import("/tests/loops/arguments.js");
  globalThis.device ??= await (await import("/dist/crossover.js")).openDevice({ backend: "webgpu" });
  // All at once, since Firefox looks for a read-back only ten times a second.
  return Promise.all(
    calls.map(async ({ source, packed }) => {
      const args = unpack(packed);
      let loop;
      try {
        loop = await device.parallel(source);
        const returned = await loop(...args);
        return { after: pack(args), returned: returned === undefined ? undefined : numberText(returned) };
      } catch ({ code, message }) {
        return { after: pack(args), error: { code, message } };
      } finally {
        loop?.destroy();
      }
    }),
  );
}

export const onGpu = (page) => (programs) =>
  page.evaluate(
    callAll,
    programs.map(({ source, args }) => ({ source, packed: pack(args) })),
  );
