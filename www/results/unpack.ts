import { Refusal } from "../words/format.ts";
import type { Language } from "../words/language.ts";
import { loopWords } from "../words/loops/index.ts";
import { readUpTo } from "./fetch.ts";
import { MAX_LOOP_BYTES } from "./limits.ts";

/**
 * The reverse of `pack`. It stops at the limit, since a short link can inflate to gigabytes.
 * @throws Refusal
 */
export async function unpack(packed: string, language: Language): Promise<string> {
  const tooLarge = new Refusal(() => loopWords(language).linkTooLarge(language.format.count(MAX_LOOP_BYTES)));
  if (packed.length > 2 * MAX_LOOP_BYTES) throw tooLarge;
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
    const content = await readUpTo(stream, MAX_LOOP_BYTES);
    if (content) return await content.text();
  } catch {
    throw new Refusal(() => loopWords(language).linkDamaged);
  }
  throw tooLarge;
}
