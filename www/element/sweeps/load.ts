import { loadModule } from "../../library/load-module.ts";

export const loadSweeps = () => loadModule("the chart and the results files", import("./sweeps.ts"));
