// The words around the element, which an embed does without.
import type { Language } from "../language.ts";
import { en, type PageWords } from "./en.ts";
import { ja } from "./ja.ts";

export const pageWords = ({ code }: Language): PageWords => ({ en, ja })[code];
