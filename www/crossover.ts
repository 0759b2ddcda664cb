export const loadGlue = (): Promise<typeof import("#wasm/core")> => import("#wasm/core");
