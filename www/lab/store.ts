import { storeUnder } from "../element/store.ts";

export type { StoreFailure } from "../element/store.ts";
export const { storedKeys, load, store, watchStore } = storeUnder("gpu-crossover-lab:");
