// The words for each kernel, which an embed fetches only when their fold opens.
import type { Language } from "../language.ts";
import { en, type LadderWords } from "./en.ts";
import { ja } from "./ja.ts";

export const ladderWords = ({ code }: Language): LadderWords => ({ en, ja })[code];
