// Apart from the element's words, so that an embed fetches them only with the boxes for the reader's own data.
import type { Language } from "../../words/language.ts";
import type { Remark, Remarks } from "../types.ts";
import { en } from "./en.ts";
import { ja } from "./ja.ts";

export const ownWords = ({ code }: Language): typeof en => ({ en, ja })[code];

export function sayRemark<Kind extends keyof Remarks>(language: Language, remark: Remark<Kind>): string {
  return ownWords(language).remarks[remark.kind](remark);
}
