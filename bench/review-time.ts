// Evaluates the review-time methods on a directory of logs. Each learner is held out from the
// training of the duration prior, the scheduler defaults that it reads, and the networks.
// Usage: npm run bench:review-time -- DIRECTORY

import { readLogDirectory } from "../build/data/log-directory";
import { trainDefaults } from "../build/data/scheduler/train";
import { formatPercent } from "../toolkit/data/text";
import { createDataset } from "../toolkit/evaluation/dataset";
import { hasDurations } from "../toolkit/review-time/durations";
import {
  evaluateTimeMethods,
  fitFolds,
  LOG_DURATION_METHOD,
  METHODS,
} from "../toolkit/review-time/evaluate";
import { compareTimeMethods, summarizeTimes } from "../toolkit/review-time/summary";
import { trainPredictorPrior } from "../toolkit/review-time/train-prior";
import { Parameters } from "../toolkit/scheduler/model/parameters";
import { printHeader, printRow } from "./harness";

const GROUP_COUNT = 5;

const allLearners = Array.from(await readLogDirectory(process.argv[2]), ([name, log], i) => ({
  name,
  dataset: createDataset(log, {}),
  group: i % GROUP_COUNT,
}));
const groupModels = Array.from({ length: GROUP_COUNT }, (_, heldOutGroup) => {
  const trainingSets = allLearners
    .filter(({ group }) => group !== heldOutGroup)
    .map(({ dataset }) => dataset);
  const parameters = new Parameters(trainDefaults(trainingSets));
  return {
    parameters,
    prior: trainPredictorPrior(
      trainingSets.filter(({ log }) => hasDurations(log)),
      parameters,
    ),
  };
});
const learners = allLearners
  .filter(({ dataset }) => hasDurations(dataset.log))
  .map((learner) => ({ ...learner, folds: fitFolds(learner.dataset) }));

for (const underSeconds of [60, Infinity]) {
  const results = learners.map(({ dataset, group, folds }) =>
    compareTimeMethods(
      dataset,
      evaluateTimeMethods(dataset, { underSeconds }, () => folds, groupModels[group]),
    ),
  );
  const { scores, verdict } = summarizeTimes(results, METHODS);
  console.log(
    `Reviews under ${underSeconds} seconds. ${verdict.headline}\n${verdict.explanation}\n`,
  );
  printHeader("Method", "MAE, s", "RMSE, s", "MAPE", "Learners");
  for (const { method, mae, rmse, mape, learners } of scores)
    printRow(method, mae.toFixed(2), rmse.toFixed(2), `${mape.toFixed(0)}%`, String(learners));
  console.log();
  printHeader("Log", "Our MAE, s", "Its best published method", "MAE, s", "Ours is lower by");
  for (const [i, { scores }] of results.entries()) {
    const [[subjectScore], [bestPeerScore]] = [true, false].map((isSubject) =>
      scores.filter(({ method }) => (method === LOG_DURATION_METHOD) === isSubject),
    );
    printRow(
      learners[i].name,
      subjectScore.mae.toFixed(2),
      bestPeerScore.method,
      bestPeerScore.mae.toFixed(2),
      formatPercent(1 - subjectScore.mae / bestPeerScore.mae),
    );
  }
  console.log();
}
