// The per-learner job of the time command, with its cache and output files.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { checkNumbers } from "../../data/stored";
import { createDataset, type Dataset } from "../../evaluation/dataset";
import { FSRS7 } from "../../evaluation/fsrs/versions";
import {
  evaluateTimeMethods,
  fitFolds,
  type TimeEvaluation,
  type TimeOptions,
} from "../../review-time/evaluate";
import { compareTimeMethods, type LearnerTimes } from "../../review-time/summary";
import type { ReviewLog } from "../../reviews/log";
import { computeBuildHash } from "./build-hash";
import type { JobContext } from "./job";

export interface TimeJobOptions extends TimeOptions {
  cache: string;
  save?: string;
}

const SAVED_VERSION = 1;

function computeSha256(...parts: (string | NodeJS.TypedArray)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");
}

/** The cache key covers every input of the fits, so an entry is never stale. */
function fitFoldsCached(data: Dataset, directory: string): number[][] {
  const { dayStart, timeZone } = data.calendar;
  const path = join(
    directory,
    `fsrs7-${computeSha256(`${computeBuildHash()} ${dayStart} ${timeZone}`, ...Object.values(data.log.columns))}.json`,
  );
  try {
    const cached = JSON.parse(readFileSync(path, "utf8"));
    return [0, 1, 2, 3, 4].map((fold) => checkNumbers("fold", cached[fold], FSRS7.weights.length));
  } catch {
    // The entry is missing or corrupt: refit.
  }
  const parameters = fitFolds(data);
  try {
    mkdirSync(directory, { recursive: true });
    writeFileSync(`${path}.${process.pid}`, JSON.stringify(parameters));
    renameSync(`${path}.${process.pid}`, path);
  } catch {
    // A failed cache write affects only speed.
  }
  return parameters;
}

/** Returns the paths of the weights and predictions that `--save` writes for `learner`. */
export function getSavePaths(directory: string, learner: string): string[] {
  const name = learner
    .split(/[\\/]/)
    .slice(-2)
    .join("-")
    .replace(/[^\w=-]+/g, "_")
    .slice(-80);
  const stem = join(directory, `${name}-${computeSha256(learner).slice(0, 6)}`);
  return [`${stem}.weights.json`, `${stem}.predictions.csv`];
}

function savePredictions(
  [weightsPath, predictionsPath]: string[],
  { columns, cardIds }: ReviewLog,
  { rows, recalls, predictions, weights }: TimeEvaluation,
): void {
  writeFileSync(weightsPath, JSON.stringify({ version: SAVED_VERSION, weights }));
  const fields = [
    "card_id",
    "review_time",
    "review_rating",
    "recall",
    "seconds",
    ...Object.keys(predictions),
  ];
  const data = Array.from(rows, (row, i) => [
    cardIds[columns.card[row]],
    columns.time[row],
    columns.rating[row],
    recalls[i],
    columns.duration[row] / 1000,
    ...Object.values(predictions).map((seconds) => Number(seconds[i].toPrecision(6))),
  ]);
  // Escaping prevents a spreadsheet from evaluating an id as a formula.
  writeFileSync(
    predictionsPath,
    Papa.unparse({ fields, data }, { escapeFormulae: /^[=+\-@\t\r]/ }),
  );
}

export async function runTimeJob(
  log: ReviewLog,
  options: TimeJobOptions,
  { path }: JobContext,
): Promise<LearnerTimes> {
  const data = createDataset(log, options);
  const evaluation = evaluateTimeMethods(data, options, () => fitFoldsCached(data, options.cache));
  if (options.save !== undefined) {
    mkdirSync(options.save, { recursive: true });
    savePredictions(getSavePaths(options.save, path), data.log, evaluation);
  }
  return compareTimeMethods(data, evaluation);
}
