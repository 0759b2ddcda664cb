// `npm run test:loops`: the written programs and many random ones against the engine. It needs a build in dist/.
import { parseArgs } from "node:util";
import { launch } from "../browser/support/browser.js";
import { serve } from "../browser/support/server.js";
import { inShares } from "./in-shares.js";
import { onGpu } from "./on-gpu.js";
import { gistOf, isFault, randomPrograms, report, shrunk, staysWithin, take, tally, tryAll } from "./trial.js";
import { ACCEPTED } from "./written/index.js";

const BATCH = 20;

const { values: options } = parseArgs({
  options: {
    count: { type: "string", default: "20000" },
    seed: { type: "string", default: "0" },
    // A kind of browser in tests/browser/support/browser.js, or "shares" for the CPU's split in Node.
    on: { type: "string", default: "chromium-on-a-gpu" },
    // How many failures of each kind are shrunk and printed.
    show: { type: "string", default: "3" },
    // Show also the refusals of programs that give no cause for one.
    refusals: { type: "boolean", default: false },
  },
});

const isNeedlessRefusal = ({ verdict, hazards, expectation }) =>
  verdict.kind === "refused" && hazards.length === 0 && !expectation.strays;

async function tryWritten(runner) {
  const failures = (await tryAll(runner, ACCEPTED)).filter(({ verdict }) => verdict.kind !== "right");
  for (const failure of failures) console.log(`\n${report(failure)}\n`);
  console.log(`${ACCEPTED.length} written programs, of which ${failures.length} failed`);
  if (failures.length > 0) process.exitCode = 1;
}

async function tryMany(runner, suits) {
  await tryWritten(runner);
  const programs = randomPrograms(Number(options.seed), suits);
  const [count, counts, seen] = [Number(options.count), tally([]), {}];
  for (let done = 0; done < count; ) {
    const batch = Math.min(BATCH, count - done);
    const tried = await tryAll(runner, take(programs, batch));
    done += batch;
    tally(tried, counts);
    if (tried.some(isFault)) process.exitCode = 1;
    for (const one of tried.filter((one) => isFault(one) || (options.refusals && isNeedlessRefusal(one)))) {
      const gist = gistOf(one.verdict);
      seen[gist] = (seen[gist] ?? 0) + 1;
      if (seen[gist] <= Number(options.show)) console.log(`\n${report(await shrunk(runner, one))}\n`);
      else if (isFault(one)) console.log(`${one.name} is ${one.verdict.kind}: ${one.verdict.detail}`);
    }
    if (done % 100 === 0 || done === count)
      console.log(`${done} programs, to ${tried.at(-2).name}:`, JSON.stringify(counts));
  }
  for (const [gist, times] of Object.entries(seen)) console.log(times, gist);
}

if (options.on === "shares") {
  await tryMany(inShares, staysWithin);
} else {
  const server = await serve();
  const browser = await launch(options.on, server.origin);
  try {
    const page = await browser.newPage();
    await page.goto(server.origin);
    await tryMany(onGpu(page));
  } finally {
    await browser.close();
    server.close();
  }
}
