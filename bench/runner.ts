// Runs the benchmarks selected on the command line several times each, and prints a table.

import { basename } from "node:path";
import { parseArgs } from "node:util";
import type { Split3Model } from "ebisu-wasm";
import { replayFamily } from "../bindings/families/replay";
import { readLogFile } from "../toolkit/cli/files";
import { groupRows } from "../toolkit/data/columns";
import { createInitialModels, FAMILIES } from "../toolkit/evaluation/families";
import { toHistories } from "../toolkit/evaluation/histories";
import { HOUR } from "../toolkit/reviews/review";
import { BENCHMARK_NAMES, type BenchmarkResult, type BenchmarkSpec } from "./benchmarks";
import { computeMedian, formatNumber, printHeader, printRow } from "./harness";

/** Builds specs from the cards' models after replaying the log, with its last review at time 0. */
async function loadLogSpecs(path: string): Promise<BenchmarkSpec[]> {
  const { columns, cardIds } = await readLogFile(path);
  const histories = toHistories(columns, groupRows(columns.card, cardIds.length));
  const endHours = columns.time[columns.time.length - 1] / HOUR;
  const cards = { models: [] as Split3Model[], lastReviews: [] as number[] };
  replayFamily(FAMILIES.split3.family, createInitialModels(FAMILIES.split3), histories, {
    onCard(_, model, lastReview) {
      cards.models.push(model as Split3Model);
      cards.lastReviews.push(lastReview - endHours);
    },
  });
  const name = `${basename(path)} (${cardIds.length} cards)`;
  return (["weakest", "split3"] as const).map((kind) => ({ kind, name, ...cards }));
}

function formatMedianAndRange(values: number[]): string {
  const [low, high] = [Math.min(...values), Math.max(...values)].map(formatNumber);
  return `${formatNumber(computeMedian(values))} (${low}–${high})`;
}

function printResults(runs: BenchmarkResult[]): void {
  const { label, peerName, targetRatio } = runs[0];
  const subjectTimes = runs.map((run) => run.subjectTime);
  if (peerName === undefined) {
    printRow(label, formatMedianAndRange(subjectTimes), "", "", "", "");
    return;
  }
  const peerTimes = runs.map((run) => run.peerTime as number);
  const ratios = subjectTimes.map((time, i) => peerTimes[i] / time);
  const targetText =
    targetRatio === undefined
      ? ""
      : `${targetRatio}${computeMedian(ratios) >= targetRatio ? "" : ", missed"}`;
  printRow(
    label,
    formatNumber(computeMedian(subjectTimes)),
    peerName,
    formatNumber(computeMedian(peerTimes)),
    formatMedianAndRange(ratios),
    targetText,
  );
}

/**
 * `runIsolated` must run each spec in a new process or page. Arguments: [FILTER] [--runs N] [--log
 * FILE]...
 */
export async function runBenchmarks(
  runIsolated: (spec: BenchmarkSpec) => BenchmarkResult[] | Promise<BenchmarkResult[]>,
): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { runs: { type: "string", default: "3" }, log: { type: "string", multiple: true } },
    allowPositionals: true,
  });
  const specs = values.log
    ? (await Promise.all(values.log.map(loadLogSpecs))).flat()
    : BENCHMARK_NAMES.filter((name) => name.includes(positionals[0] ?? ""));
  printHeader("Benchmark", "ns per card", "Peer", "ns per card", "Ratio", "Target");
  for (const spec of specs) {
    const runs: BenchmarkResult[][] = [];
    for (let run = 0; run < Number(values.runs); run++) runs.push(await runIsolated(spec));
    for (const row of runs[0].keys()) printResults(runs.map((results) => results[row]));
  }
}
