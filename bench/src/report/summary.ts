// The short report, for users: the ratios once and the losses, with no goals and no raw samples.

import { TARGETS } from "../plan.ts";
import { isTimed, mergeOutcomes, type Run, seedsOf } from "../results.ts";
import { CONTENDERS, type Entry, entryId, formatRate, isNative, shapeTitle, subjectTitle } from "../work.ts";
import { drawnFields, type Field } from "./drawn.ts";
import { heading } from "./heading.ts";
import { headlines } from "./headlines.ts";
import { formatRatio, type Judgement, judge } from "./ratios.ts";
import { plain, table } from "./table.ts";

/** Against cuBLAS, where most shapes may be a little behind. Every loss to a browser's library is named. */
const WORST_NAMED = 3;

function cell({ ratio, rival, met }: Judgement, unit: "share" | "speed"): string {
  if (ratio === undefined || !rival) return met === "failed" ? met : "";
  const figure = `${formatRatio(ratio, unit)} ${unit === "share" ? "of " : ""}${CONTENDERS[rival]}`;
  return met === "unproven" ? `${figure} (a rival has no time)` : figure;
}

function describeField({ target: { against, unit }, standings, geometricMean, failed }: Field): string {
  const losses = standings.filter(({ ratio }) => ratio < 1);
  const named = losses.length === 0 ? standings.slice(0, 1) : unit === "share" ? losses.slice(0, WORST_NAMED) : losses;
  const list = named.map(({ shape, ratio }) => `${shapeTitle(shape)} at ${formatRatio(ratio, unit)}`).join(", ");
  const unproven = standings.filter(({ met }) => met === "unproven").length;
  const sentences = [
    `Against ${unit === "share" ? "" : "the "}${against}, on ${standings.length} shapes: ${formatRatio(geometricMean, unit)} in geometric mean.`,
    losses.length === 0
      ? `None is slower; the closest is ${list}.`
      : `Slower on ${losses.length}${named.length < losses.length ? "; the worst" : ""}: ${list}.`,
    unproven > 0 && `On ${unproven}, a rival has no time.`,
    failed.length > 0 && `gpu-crossover failed on ${failed.map(shapeTitle).join(", ")}.`,
  ];
  return `- ${plain(sentences.filter(Boolean).join(" "))}`;
}

export function summary(runs: Run[]): string {
  const [outcomes, seeds] = [mergeOutcomes(runs), seedsOf(runs)];
  const ifTimed = (subject: Entry, format: (ms: number) => string) => {
    const outcome = outcomes[entryId(subject)];
    return isTimed(outcome) ? format(outcome.median) : "";
  };
  const time = (subject: Entry) => ifTimed(subject, (ms) => `${Number(ms.toPrecision(3))}`);

  const resident = headlines(outcomes).map(({ subject, native, browser }) => {
    const rate = ifTimed(subject, (ms) => formatRate(subject, ms));
    return [subjectTitle(subject), time(subject), rate, cell(native, "share"), cell(browser, "speed")];
  });
  const trips = TARGETS.filter(({ subject, unit }) => unit === "time" && entryId(subject) in outcomes).map((target) => {
    const { ratio, met } = judge(target, outcomes);
    const against = ratio === undefined ? met : `${formatRatio(ratio, "time")} that of ${target.against}`;
    return [subjectTitle(target.subject), time(target.subject), against];
  });
  const loops = TARGETS.filter(({ subject, rivals }) => subject.work.op === "loop" && !isNative(rivals[0].contender))
    .filter(({ subject }) => entryId(subject) in outcomes)
    .map((target) => [
      subjectTitle(target.subject),
      time(target.subject),
      cell(judge(target, outcomes), target.unit === "share" ? "share" : "speed"),
    ]);
  const fields = drawnFields(seeds, outcomes);
  const sections = [
    ...heading(runs),
    resident.length > 0 &&
      table(
        ["With the data on the GPU", "ms", "Rate", "Speed against CUDA", "Against the best browser library"],
        resident,
      ),
    fields.length > 0 && `Products of shapes drawn at random, from seed ${seeds.join(" and ")}:`,
    fields.map(describeField).join("\n"),
    trips.length > 0 && table(["From typed array to typed array", "ms", "Time"], trips),
    loops.length > 0 && table(["Plain JavaScript, compiled", "ms", "Speed"], loops),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
