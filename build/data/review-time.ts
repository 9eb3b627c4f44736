// Trains and writes the duration predictor's prior and the bundled networks.
// Usage: npm run defaults:review-time -- DIRECTORY

import { writeFileSync } from "node:fs";
import { createDataset } from "../../toolkit/evaluation/dataset";
import { hasDurations } from "../../toolkit/review-time/durations";
import { pretrainNetworks, sampleLearner } from "../../toolkit/review-time/pretrain";
import { trainPredictorPrior } from "../../toolkit/review-time/train-prior";
import { getDefaultParameters } from "../../toolkit/scheduler/model/parameters";
import { readLogDirectory } from "./log-directory";

const logs = [...(await readLogDirectory(process.argv[2])).values()].filter(hasDurations);
const prior = trainPredictorPrior(
  logs.map((log) => createDataset(log, {})),
  getDefaultParameters(),
);
writeFileSync("toolkit/review-time/prior.json", `${JSON.stringify(prior, null, 2)}\n`);
const networks = pretrainNetworks(await Promise.all(logs.map((log) => sampleLearner(log))));
writeFileSync("toolkit/review-time/networks.json", `${JSON.stringify(networks)}\n`);
