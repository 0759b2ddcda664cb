// The words for sweeps and results files, which an embed fetches only when it has one.
import type { Language } from "../language.ts";
import { en, type SweepWords } from "./en.ts";
import { ja } from "./ja.ts";

export const sweepWords = ({ code }: Language): SweepWords => ({ en, ja })[code];
