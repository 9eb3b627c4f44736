// Knowledge tracing: accuracy, the regularisers, and tree training speed against ml-xgboost.
// Usage: npm run bench:tracing -- TRAIN TEST [accuracy | mixing | speed] [SEED...]

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { auc, logLoss } from "ebisu-wasm/fit";
import { fitTracer, readInteractions, type TracerOptions } from "ebisu-wasm/tracing";
import { sigmoid } from "../toolkit/learning/logistic";
import { Booster } from "../toolkit/tracing/boosting";
import { buildExamples } from "../toolkit/tracing/examples";
import { FEATURE_COUNT } from "../toolkit/tracing/features";
import { predictForestLogOdds } from "../toolkit/tracing/forest";
import { InteractionTable } from "../toolkit/tracing/interactions";
import { printHeader, printRow } from "./harness";

const [trainPath, testPath, filter = "", ...seeds] = process.argv.slice(2);
const [train, test] = await Promise.all(
  [trainPath, testPath].map(
    async (path) => (await readInteractions(readFileSync(path))).interactions,
  ),
);
const outcomes = test.map(({ correct }) => Number(correct));

async function printScore(name: string, options: TracerOptions): Promise<void> {
  const start = performance.now();
  const tracer = await fitTracer(train, options);
  const seconds = (performance.now() - start) / 1000;
  const predictions = await tracer.replay(test);
  printRow(
    name,
    Number(auc(predictions, outcomes)).toFixed(4),
    logLoss(predictions, outcomes).toFixed(4),
    seconds.toFixed(0),
  );
}

async function benchmarkAccuracy(): Promise<void> {
  printHeader("Model", "AUC", "Log loss", "Training, s");
  for (const model of ["trees", "blend"] as const) await printScore(model, { model });
}

async function benchmarkMixing(): Promise<void> {
  printHeader("Sequence model", "AUC", "Log loss", "Training, s");
  for (const seed of seeds.length > 0 ? seeds.map(Number) : [1, 2, 3]) {
    for (const [name, options] of Object.entries({
      plain: {},
      Mixup: { mixup: true },
      Messup: { messup: true },
    })) {
      await printScore(`${name}, seed ${seed}`, { model: "sequence", seed, ...options });
    }
  }
}

async function benchmarkSpeed(): Promise<void> {
  const { matrix, labels, byLearner, trainingLearnerCount } = buildExamples(
    new InteractionTable(train),
    1,
  );
  // ml-xgboost copies its input onto a 5 MB stack, which overflows slightly above 20,000 rows.
  const trainingRowCount = Math.min(byLearner.starts[trainingLearnerCount], 20_000);
  const rows = Array.from(labels, (_, i) =>
    matrix.subarray(i * FEATURE_COUNT, (i + 1) * FEATURE_COUNT),
  );
  const settings = { depth: 6, learningRate: 0.1, rounds: 100, seed: 1 };
  const measureTraining = (
    name: string,
    fit: () => (testRows: Float32Array[]) => number[],
  ): number => {
    const start = performance.now();
    const predict = fit();
    const milliseconds = performance.now() - start;
    printRow(
      name,
      milliseconds.toFixed(0),
      Number(auc(predict(rows.slice(trainingRowCount)), labels.subarray(trainingRowCount))).toFixed(
        4,
      ),
    );
    return milliseconds;
  };
  printHeader(`100 trees of depth 6 on ${trainingRowCount} rows`, "ms", "AUC on the other rows");
  const subjectTime = measureTraining("ebisu-wasm", () => {
    const forest = new Booster(
      matrix.subarray(0, trainingRowCount * FEATURE_COUNT),
      labels.subarray(0, trainingRowCount),
    ).train(trainingRowCount, settings);
    return (testRows) => testRows.map((row) => sigmoid(predictForestLogOdds(forest, row)));
  });
  // If instantiateStreaming exists, the ml-xgboost loader fetches its module by URL.
  Reflect.deleteProperty(WebAssembly, "instantiateStreaming");
  const XGBoost = await createRequire(import.meta.url)("ml-xgboost");
  const [inputs, targets] = [
    rows.slice(0, trainingRowCount).map((row) => [...row]),
    [...labels.subarray(0, trainingRowCount)],
  ];
  const peerTime = measureTraining("ml-xgboost", () => {
    const options = {
      objective: "binary:logistic",
      max_depth: 6,
      eta: 0.1,
      iterations: 100,
      subsample: 1,
      colsample_bytree: 0.5,
    };
    const booster = new XGBoost({
      ...options,
      booster: "gbtree",
      min_child_weight: 5,
      lambda: 30,
      silent: 1,
    });
    booster.train(inputs, targets);
    return (testRows) => booster.predict(testRows.map((row) => [...row]));
  });
  console.log(`\nRatio: ${(peerTime / subjectTime).toFixed(1)}`);
}

for (const [name, runSection] of Object.entries({
  accuracy: benchmarkAccuracy,
  mixing: benchmarkMixing,
  speed: benchmarkSpeed,
}))
  if (name.includes(filter)) await runSection();
