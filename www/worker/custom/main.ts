// job-worker.js: loads one job's module, and races it. It also serves in such a race's team.
import { attempt } from "../../compare/custom/inputs.ts";
import { invalid, MAX_ELEMENTS } from "../../compare/custom/job.ts";
import { Problem } from "../../compare/custom/problem.ts";
import { compareCustom, sweepCustom } from "../../compare/custom/race.ts";
import { loopShareWork } from "../../compare/custom/share.ts";
import type { CustomJob } from "../../compare/custom/types.ts";
import { openDevice } from "../../library/device.ts";
import { loadCompiler } from "../../library/loops/compiler.ts";
import { heed, onProgress, surroundings } from "../racing.ts";
import { serve } from "../serve.ts";
import { fetchThrough } from "./courier.ts";
import { type Loaded, ModuleLoader } from "./module.ts";
import type { Draw, JobWork } from "./protocol.ts";

const USUAL_SIZES: [number, number] = [16, 2 ** 24];

let loader: ModuleLoader;

async function pose({ job }: Loaded, { size, seed = 1 }: Draw): Promise<Problem> {
  if (!Number.isInteger(size) || size < 0 || size > MAX_ELEMENTS) {
    throw invalid("size", size, `a whole number up to ${MAX_ELEMENTS}`);
  }
  return new Problem(job, size, seed, await loadCompiler());
}

const operations: JobWork = {
  describeJob: () =>
    loader.use(async ({ job, picture }) => ({ ...job.terms, sizes: job.sizes ?? USUAL_SIZES, hasPicture: !!picture })),

  explainJob: (draw) =>
    loader.use(async (loaded) => {
      const { shaders, loops } = (await pose(loaded, draw)).plan;
      return { wgsl: shaders, loops: loaded.holdsRun ? loops : [] };
    }),

  compareJob: (options) =>
    loader.use(({ given, job }) =>
      compareCustom({ ...options, job: given as CustomJob, onProgress }, surroundings(), job),
    ),

  sweepJob: (options) =>
    loader.use(({ given, job }) =>
      sweepCustom({ ...options, job: given as CustomJob, onProgress }, surroundings(), job),
    ),

  pictureJob: (draw) =>
    loader.use(async (loaded) => {
      const { job, picture } = loaded;
      if (!picture) return undefined;
      const problem = await pose(loaded, draw);
      const args = problem.fresh();
      const device = await openDevice();
      try {
        if (device.info.backend === "cpu") problem.runFunction(args);
        else await (await device.parallel(job.source))(...args);
      } finally {
        device.destroy();
      }
      const image = attempt("picture", () => picture(...args));
      if (image instanceof ImageData) return image;
      throw invalid("what picture returned", image, "an ImageData");
    }),
};

serve({ ...operations, ...loopShareWork }, (notice) => {
  if (!("module" in notice)) return heed(notice);
  loader = new ModuleLoader(notice.module);
  if (notice.courier) globalThis.fetch = fetchThrough(notice.courier);
});
