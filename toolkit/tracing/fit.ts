import {
  checkBetween,
  checkInteger,
  checkOptionNames,
  describeValue,
} from "../../bindings/checks/values";
import { MAX_DEPTH } from "../../bindings/trees/limits";
import { sigmoid } from "../learning/logistic";
import { auc, logLoss } from "../learning/losses";
import { createMixer, type MixingOptions } from "../learning/mixing";
import { Booster, type Boosting } from "./boosting";
import { buildExamples, type Examples } from "./examples";
import { FEATURE_COUNT } from "./features";
import { type Forest, predictForestLogOdds } from "./forest";
import { type Interaction, InteractionTable } from "./interactions";
import { fitItemStatistics } from "./item-statistics";
import { type Architecture, checkArchitecture } from "./sequence/architecture";
import { loadJax } from "./sequence/model";
import { createToken, getCategoryCounts } from "./sequence/tokens";
import {
  predictSequences,
  type Sequence,
  type TrainingOptions,
  trainSequence,
} from "./sequence/train";
import { deserializeTracer, type SavedTracer } from "./serialization";
import { Tracer } from "./tracer";

export interface ValidationScore {
  model: string;
  auc: number | null;
  logLoss: number;
}

export interface TracerOptions extends Partial<Boosting>, Partial<Architecture>, MixingOptions {
  /** Default "trees". "sequence" and "blend" require @jax-js/jax. */
  model?: "trees" | "sequence" | "blend";
  epochs?: number;
  /** `stage` is "trees" or "sequence", and `fraction` is its progress, from 0 to 1. */
  onProgress?(stage: string, fraction: number): void;
  /** Called with each model's score on the validation learners. */
  onValidation?(score: ValidationScore): void;
}

const OPTION_NAMES = [
  "model",
  "depth",
  "learningRate",
  "rounds",
  "window",
  "width",
  "layers",
  "epochs",
  "messup",
  "mixup",
  "seed",
  "onProgress",
  "onValidation",
];

/**
 * The optimal tree count grows with the row count. Above BASE_ROW_COUNT the default learning rate
 * scales with its square root, which keeps training time linear.
 */
const BASE_LEARNING_RATE = 0.05;
const BASE_ROW_COUNT = 300_000;
/** The round limit when there are no validation learners. */
const MAX_UNVALIDATED_ROUNDS = 100;
/**
 * Candidate weights of the sequence model. 0 and 1 are excluded, since the validation set may be
 * small.
 */
const BLEND_WEIGHTS = Array.from({ length: 17 }, (_, i) => (i + 2) / 20);

function checkOptions(options: TracerOptions): Boosting & TrainingOptions {
  checkOptionNames(options, OPTION_NAMES);
  const {
    model = "trees",
    depth = 6,
    learningRate = BASE_LEARNING_RATE,
    rounds = 1000,
    seed = 1,
    epochs = 12,
    messup,
    mixup,
  } = options;
  if (!["trees", "sequence", "blend"].includes(model))
    throw new RangeError(
      `model must be "trees", "sequence" or "blend", but is ${describeValue(model)}`,
    );
  if (model === "trees" && (messup || mixup))
    throw new RangeError(
      'model must be "sequence" or "blend" if messup or mixup is set, but is "trees"',
    );
  createMixer(options, 1, 0);
  return {
    depth: checkInteger("depth", depth, 1, MAX_DEPTH),
    learningRate: checkBetween("learningRate", learningRate, 1e-4, 1),
    rounds: checkInteger("rounds", rounds, 1, 10_000),
    seed: checkInteger("seed", seed, 0, Number.MAX_SAFE_INTEGER),
    epochs: checkInteger("epochs", epochs, 1, 1000),
    ...checkArchitecture({
      window: options.window ?? 32,
      width: options.width ?? 64,
      layers: options.layers ?? 2,
    }),
    messup,
    mixup,
  };
}

const getFeatureRow = ({ matrix }: Examples, i: number): Float32Array =>
  matrix.subarray(i * FEATURE_COUNT, (i + 1) * FEATURE_COUNT);

/**
 * Selects the tree count on the validation learners, then retrains on all rows. Also returns the
 * validation log-odds.
 */
function fitTrees(
  examples: Examples,
  settings: Boosting,
  { onProgress }: TracerOptions,
): [Forest, Float64Array] {
  const { matrix, labels } = examples;
  const trainingRowCount = examples.byLearner.starts[examples.trainingLearnerCount];
  const booster = new Booster(matrix, labels);
  const maxRounds =
    trainingRowCount < labels.length
      ? settings.rounds
      : Math.min(settings.rounds, MAX_UNVALIDATED_ROUNDS);
  const validationForest = booster.train(
    trainingRowCount,
    { ...settings, rounds: maxRounds },
    (round) => onProgress?.("trees", round / maxRounds / 2),
  );
  const rounds = validationForest.leaves.length >> settings.depth;
  return [
    booster.train(labels.length, { ...settings, rounds }, (round) =>
      onProgress?.("trees", (1 + round / rounds) / 2),
    ),
    labels
      .subarray(trainingRowCount)
      .map((_, i) =>
        predictForestLogOdds(validationForest, getFeatureRow(examples, trainingRowCount + i)),
      ),
  ];
}

/** Returns [training sequences, validation sequences]. */
function buildSequences(table: InteractionTable, examples: Examples): Sequence[][] {
  const { rows, starts } = examples.byLearner;
  const sequences = Array.from(starts.subarray(0, -1), (start, learner) => ({
    tokens: Array.from(rows.subarray(start, starts[learner + 1]), (row, i) =>
      createToken(table.getQuery(row), getFeatureRow(examples, start + i)),
    ),
    labels: examples.labels.subarray(start, starts[learner + 1]),
  }));
  return [
    sequences.slice(0, examples.trainingLearnerCount),
    sequences.slice(examples.trainingLearnerCount),
  ];
}

/**
 * Trains on `interactions` from many learners, each learner's in order, with times in milliseconds.
 * The returned tracer has observed them all. Rejects if an interaction or option is invalid, or if
 * `interactions` is empty.
 * @example await (await fitTracer(interactions)).predict({ userId: 1, itemId: "q7" });
 */
export async function fitTracer(
  interactions: Iterable<Interaction>,
  options: TracerOptions = {},
): Promise<Tracer> {
  const settings = checkOptions(options);
  const { model = "trees", onProgress, onValidation } = options;
  const jax = model === "trees" ? undefined : await loadJax();
  const table = new InteractionTable(interactions);
  const examples = buildExamples(table, settings.seed);
  if (options.learningRate === undefined)
    settings.learningRate *= Math.sqrt(Math.max(examples.labels.length / BASE_ROW_COUNT, 1));
  const outcomes = examples.labels.subarray(
    examples.byLearner.starts[examples.trainingLearnerCount],
  );
  const { items, skills } = table;

  const [forest, treeLogOdds] = model === "sequence" ? [] : fitTrees(examples, settings, options);
  const sequences = jax && buildSequences(table, examples);
  const categorySizes = getCategoryCounts(items.ids.length, skills.ids.length);
  const sequence =
    sequences &&
    (await trainSequence(jax, sequences, categorySizes, settings, (fraction) =>
      onProgress?.("sequence", fraction),
    ));
  const sequenceLogOdds = sequence && predictSequences(sequence, sequences[1]);

  const predictBlend = (sequenceWeight: number): Float64Array =>
    outcomes.map((_, i) =>
      sigmoid(
        (1 - sequenceWeight) * (treeLogOdds?.[i] ?? 0) +
          sequenceWeight * (sequenceLogOdds?.[i] ?? 0),
      ),
    );
  const sequenceWeights = { trees: 0, sequence: 1, blend: 0.5 };
  if (outcomes.length > 0) {
    const losses =
      model === "blend"
        ? BLEND_WEIGHTS.map((weight) => logLoss(predictBlend(weight), outcomes))
        : [];
    sequenceWeights.blend = BLEND_WEIGHTS[losses.indexOf(Math.min(...losses))];
    for (const name of model === "blend" ? (["trees", "sequence", "blend"] as const) : [model]) {
      const predictions = predictBlend(sequenceWeights[name]);
      onValidation?.({
        model: name,
        auc: auc(predictions, outcomes),
        logLoss: logLoss(predictions, outcomes),
      });
    }
  }

  const statistics = fitItemStatistics(table, examples.byLearner, () => true);
  const tracer = new Tracer({
    items,
    skills,
    statistics,
    forest,
    sequence,
    sequenceShare: sequenceWeights[model],
    hasExactTimes: table.hasExactTimes,
    learners: new Map(),
  });
  for (const row of examples.byLearner.rows) tracer.observe(table.getInteraction(row));
  return tracer;
}

/**
 * Deserializes the result of `tracer.toJSON()`. Rejects if `saved` is corrupt or has a newer format
 * version.
 */
export async function loadTracer(saved: SavedTracer): Promise<Tracer> {
  return new Tracer(await deserializeTracer(saved));
}
