// Log loss and due-date cost, with each scored learner held out from the training of the defaults.

import { trainDefaults } from "../../build/data/scheduler/train";
import { computeMean } from "../../toolkit/data/statistics";
import { evaluateModels, type Score } from "../../toolkit/evaluation/evaluate";
import type { MemoryModel } from "../../toolkit/evaluation/memory-model";
import { createSchedulerModel } from "../../toolkit/evaluation/models/scheduler";
import { Parameters } from "../../toolkit/scheduler/model/parameters";
import { officialFsrs6 } from "../fsrs-peer";
import { printHeader, printRow } from "../harness";
import type { Learner } from "./learner";

const GROUP_COUNT = 5;
/** Printed per learner. Models named on the command line appear only in the table of means. */
const PEER_MODELS = [officialFsrs6 as MemoryModel, "fsrs7:fitted"];
const EXTRA_MODELS = process.argv[4]?.split(",") ?? [];

const formatScores = (logLoss: number, dueCost: number | null): string =>
  `${logLoss.toFixed(4)}, ${dueCost?.toFixed(2)}`;

export async function benchmarkAccuracy(learners: readonly Learner[]): Promise<void> {
  const priors = Array.from({ length: GROUP_COUNT }, (_, group) => {
    const trainingLearners = learners.filter((_, i) => i % GROUP_COUNT !== group);
    return new Parameters(trainDefaults(trainingLearners.map(({ dataset }) => dataset)));
  });
  const rows: Score[][] = [];
  for (const [i, { name, dataset }] of learners.entries()) {
    const schedulerModels = [true, false].map((isFitted) =>
      createSchedulerModel(isFitted, priors[i % GROUP_COUNT]),
    );
    const results = await Array.fromAsync(
      evaluateModels(dataset, [
        ...(schedulerModels as MemoryModel[]),
        ...PEER_MODELS,
        ...EXTRA_MODELS,
      ]),
    );
    rows.push(results.map(({ score }) => score));
    const printedScores = rows[i].slice(0, schedulerModels.length + PEER_MODELS.length);
    if (i === 0) printHeader("Log", "Reviews", ...printedScores.map(({ model }) => model));
    printRow(
      name,
      dataset.log.length,
      ...printedScores.map(({ logLoss, dueCost }) => formatScores(logLoss, dueCost)),
    );
  }
  console.log();
  printHeader("Model", "Log loss", "Due-date cost", "AUC", "Binned RMSE");
  rows[0].forEach(({ model }, j) => {
    const formatMean = (metric: "logLoss" | "dueCost" | "auc" | "rmse", digits: number): string =>
      computeMean(rows.map((row) => row[j][metric]).filter((value) => value !== null)).toFixed(
        digits,
      );
    printRow(
      `\`${model}\``,
      formatMean("logLoss", 4),
      formatMean("dueCost", 2),
      formatMean("auc", 3),
      formatMean("rmse", 3),
    );
  });
}
