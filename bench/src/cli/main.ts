import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { browserEntries } from "../plan.ts";
import { chart } from "../report/chart.ts";
import { markdown } from "../report/markdown.ts";
import { summary } from "../report/summary.ts";
import { isCpuOnly, mergeOutcomes, parseRuns, type Run } from "../results.ts";
import { checkSeed, freshSeed } from "../shapes.ts";
import { fromCaller, OUT } from "./paths.ts";

const USAGE = `usage:
  npm run bench -- [--only PATTERN] [--seed N]... [--cublas-seed N]... [--quick] [--limit SECONDS]
                   [--dist DIR] [--released DIR] [--out DIR]
  npm run build -- [--only PATTERN] [--seed N]... [--cublas-seed N]... [--dist DIR] [--released DIR]
  npm run report -- [--out DIR] FILE...`;

function report(runs: Run[], folder: string): void {
  const tables = markdown(runs);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "results.json"), `${JSON.stringify(runs, null, 2)}\n`);
  writeFileSync(join(folder, "results.md"), tables);
  writeFileSync(join(folder, "summary.md"), summary(runs));
  writeFileSync(join(folder, "results.svg"), chart(runs));
  console.log(tables);
  console.error(`Wrote results.json, results.md, summary.md and results.svg in ${folder}`);
  if (Object.values(mergeOutcomes(runs)).some((outcome) => "error" in outcome)) process.exitCode = 1;
}

function readRuns(file: string): Run[] {
  try {
    return parseRuns(readFileSync(fromCaller(file), "utf8"));
  } catch (error) {
    throw new Error(`${file}: ${(error as Error).message}`);
  }
}

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const texts = { type: "string", multiple: true } as const;
  const { values, positionals } = parseArgs({
    options: {
      only: text,
      seed: texts,
      "cublas-seed": texts,
      quick: { type: "boolean" },
      limit: text,
      dist: text,
      released: text,
      out: text,
    },
    allowPositionals: true,
  });
  const [command, ...files] = positionals;
  const { only, quick, limit, dist, released } = values;
  const folder = values.out ? fromCaller(values.out) : OUT;
  if (command === "report" && files.length > 0) return report(files.flatMap(readRuns), folder);
  if ((command !== "build" && command !== "bench") || files.length > 0) throw new Error(USAGE);

  // Bad options are refused before the slow build.
  const readSeed = (given: string) => checkSeed(/^\d+$/.test(given) ? Number(given) : given);
  const cublasSeeds = values["cublas-seed"]?.map(readSeed) ?? [];
  const seeds = { seeds: values.seed?.map(readSeed) ?? (cublasSeeds.length > 0 ? [] : [freshSeed()]), cublasSeeds };
  const entries = browserEntries(only, seeds);
  const limitSeconds = limit === undefined ? undefined : Number(limit);
  if (limitSeconds !== undefined && !(limitSeconds > 0)) throw new Error(`--limit is ${limit}; expected seconds`);

  console.error(`Shapes are drawn from seed ${[...seeds.seeds, ...cublasSeeds].join(" and ")}.`);
  await (await import("./site.ts")).buildSite(entries, seeds, dist, released);
  if (command === "build") return;
  const run = await (await import("./browser.ts")).runInBrowser({ only, quick, limitSeconds });
  report([run, ...(run.rehearsal || isCpuOnly(run) ? [] : (await import("./native.ts")).runNative())], folder);
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
