// Pretrains the review-time network on many learners, by Adam on absolute error in log seconds.

import { checkOptionNames } from "../../bindings/checks/values";
import { createRandom } from "../data/random";
import { computeMean } from "../data/statistics";
import { createDataset } from "../evaluation/dataset";
import { fitFsrs } from "../evaluation/fsrs/fit";
import { FSRS7 } from "../evaluation/fsrs/versions";
import { Adam } from "../learning/adam";
import { createMixer, type MixingOptions } from "../learning/mixing";
import type { DaySettings } from "../reviews/calendar";
import type { ReviewInput } from "../reviews/review";
import { computeCovariates } from "./covariates";
import { selectTimedRows } from "./durations";
import { buildNetworkInputs, INPUT_COUNT, LAYER_WIDTHS, NetworkPass } from "./network";
import { computeFingerprints, NETWORKS_VERSION, type Pretrained } from "./pretrained";

/** One learner's pretraining data. JSON-serializable. */
export interface Sample {
  marks: number[];
  inputs: number[];
  /** Log seconds, shifted to a mean of ln 7. Fine-tuning fits the learner's mean later. */
  targets: number[];
}

export interface PretrainOptions extends MixingOptions {
  seed?: number;
}

const MAX_ROWS_PER_LEARNER = 2000;
const MAX_NETWORKS = 6;
const BATCH_SIZE = 64;
const STEP_COUNT = 1500;
const LEARNING_RATE = 0.005;

/**
 * Extracts one learner's input for `pretrainNetworks`. Times and durations are milliseconds.
 * Rejects if a review or setting is invalid, or if only first reviews have durations.
 */
export async function sampleLearner(
  reviews: Iterable<ReviewInput>,
  settings: DaySettings = {},
): Promise<Sample> {
  checkOptionNames(settings, ["dayStart", "timeZone"]);
  const data = createDataset(reviews, settings);
  const usableRows = selectTimedRows(data, {});
  const rows = usableRows.filter(
    (_, i) => i % Math.ceil(usableRows.length / MAX_ROWS_PER_LEARNER) === 0,
  );
  if (rows.length === 0)
    throw new RangeError(
      "reviews must include a usable duration on a review other than a card's first",
    );
  const covariates = computeCovariates(data, fitFsrs(FSRS7, data), rows);
  const logSeconds = covariates.seconds.map(Math.log);
  const shift = Math.log(7) - computeMean(logSeconds);
  return {
    marks: computeFingerprints(data.log),
    inputs: [...buildNetworkInputs(covariates)],
    targets: Array.from(logSeconds, (value) => value + shift),
  };
}

function* generateBatches(
  samples: readonly Sample[],
  random: () => number,
): Generator<{ inputs: Float32Array; labels: Float32Array }> {
  for (let step = 0; step < STEP_COUNT; step++) {
    const batch = {
      inputs: new Float32Array(BATCH_SIZE * INPUT_COUNT),
      labels: new Float32Array(BATCH_SIZE),
    };
    for (let i = 0; i < BATCH_SIZE; i++) {
      const { inputs, targets } = samples[Math.floor(samples.length * random())];
      const row = Math.floor(targets.length * random());
      batch.inputs.set(inputs.slice(INPUT_COUNT * row, INPUT_COUNT * (row + 1)), INPUT_COUNT * i);
      batch.labels[i] = targets[row];
    }
    yield batch;
  }
}

function trainNetwork(samples: readonly Sample[], options: PretrainOptions): number[][] {
  const { seed = 1 } = options;
  const mixer = createMixer(options, BATCH_SIZE, seed);
  const random = createRandom(seed);
  const createZeroLayers = (): Float64Array[] =>
    LAYER_WIDTHS.slice(1).map((width, i) => new Float64Array(width * (LAYER_WIDTHS[i] + 1)));
  const layers = createZeroLayers().map((layer, i) =>
    layer.map(() => (2 * random() - 1) * Math.sqrt(3 / LAYER_WIDTHS[i])),
  );
  const gradients = createZeroLayers();
  const optimizers = layers.map((layer) => new Adam(layer, 0));
  const pass = new NetworkPass(layers);
  let step = 0;
  for (const batch of generateBatches(samples, random)) {
    const { inputs, labels } = mixer.mix(batch);
    for (let row = 0; row < BATCH_SIZE; row++)
      pass.backward(Math.sign(pass.forward(inputs, row) - labels[row]), gradients);
    const rate = LEARNING_RATE * (1 - step++ / STEP_COUNT);
    for (const [i, optimizer] of optimizers.entries())
      optimizer.startStep(rate).applyGradient(gradients[i]);
  }
  return layers.map((layer) => Array.from(layer, (weight) => Number(weight.toFixed(3))));
}

/**
 * Trains the networks for `evaluateReviewTime`. Each holds out a different fold of `samples`, so
 * that every learner can be scored. Throws a RangeError for fewer than two samples or an invalid
 * option.
 * @example pretrainNetworks(await Promise.all(logs.map((log) => sampleLearner(log))));
 */
export function pretrainNetworks(
  samples: readonly Sample[],
  options: PretrainOptions = {},
): Pretrained {
  checkOptionNames(options, ["messup", "mixup", "seed"]);
  if (samples.length < 2)
    throw new RangeError(`samples must have at least 2 learners, but has ${samples.length}`);
  const networkCount = Math.min(samples.length, MAX_NETWORKS);
  const networks = Array.from({ length: networkCount }, (_, heldOutFold) => {
    const trainingSamples = samples.filter((_, i) => i % networkCount !== heldOutFold);
    return {
      marks: trainingSamples.flatMap(({ marks }) => marks),
      layers: trainNetwork(trainingSamples, options),
    };
  });
  return { version: NETWORKS_VERSION, networks };
}
