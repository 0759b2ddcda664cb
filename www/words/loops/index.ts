// The words for "Your own loop", which an embed fetches only when that is its job.
import type { Language } from "../language.ts";
import { en, type LoopWords } from "./en.ts";
import { ja } from "./ja.ts";

export const loopWords = ({ code }: Language): LoopWords => ({ en, ja })[code];
