import { checkList } from "../../bindings/checks/lists";
import { checkBetween, checkOptionNames, describeValue } from "../../bindings/checks/values";
import { gatherRows } from "../data/columns";
import { createDataset, type Dataset } from "../evaluation/dataset";
import { fitFsrs } from "../evaluation/fsrs/fit";
import { FSRS7 } from "../evaluation/fsrs/versions";
import { createFolds, type Fold } from "../evaluation/protocol";
import type { Loss } from "../learning/regression";
import type { DaySettings } from "../reviews/calendar";
import type { Rating, ReviewInput } from "../reviews/review";
import { computeCovariates } from "./covariates";
import { DurationPredictor, type PredictorOptions } from "./duration-predictor";
import { createDurationFilter, type RowChoice, selectTimedRows } from "./durations";
import { type MethodSettings, NETWORK_METHOD, PUBLISHED_METHODS } from "./methods";
import bundledNetworks from "./networks.json";
import { type Pretrained, selectNetwork } from "./pretrained";
import { scoreTimes, type TimeScore } from "./scores";

export const LOG_DURATION_METHOD = "log_duration";
export const METHODS: readonly string[] = [LOG_DURATION_METHOD, ...Object.keys(PUBLISHED_METHODS)];

export interface TimeOptions extends DaySettings, RowChoice {
  /** The names of the methods to score. Default: all. */
  methods?: readonly string[];
  /**
   * The loss of the five unregularised linear fits and of the network's fine-tuning. Default
   * "absolute".
   */
  loss?: Loss;
  /** The L2 penalty of the two ridge methods. Default 1. */
  ridge?: number;
  /** The result of `pretrainNetworks`. Default: the bundled networks. */
  networks?: Pretrained;
}

export interface TimeEvaluation {
  /**
   * In ascending order of MAE. The network method is omitted if every network was pretrained on
   * this learner.
   */
  scores: TimeScore[];
  /** The scored rows of the log, with FSRS-7's recall, and each method's predicted seconds. */
  rows: Int32Array;
  recalls: Float64Array;
  predictions: Record<string, Float64Array>;
  /** Each method's weights in each fold. */
  weights: Record<string, unknown[]>;
}

export function checkTimeOptions({
  methods = METHODS,
  loss = "absolute",
  ridge = 1,
  underSeconds = Infinity,
}: TimeOptions): MethodSettings {
  checkList("methods", methods);
  const unknownIndex = methods.findIndex((method) => !METHODS.includes(method));
  if (unknownIndex >= 0)
    throw new RangeError(
      `method must be one of ${METHODS.join(", ")}, but is ${describeValue(methods[unknownIndex])}`,
    );
  if (loss !== "absolute" && loss !== "squared")
    throw new RangeError(`loss must be "absolute" or "squared", but is ${describeValue(loss)}`);
  checkBetween("underSeconds", underSeconds, 0, Infinity);
  return { loss, ridge: checkBetween("ridge", ridge, 0, 1e15) };
}

/** Fits FSRS-7's weights for each fold, in the same way as the memory model evaluation. */
export function fitFolds(data: Dataset): number[][] {
  const weights: number[][] = [];
  for (const { firstRow } of createFolds(data))
    weights.push(fitFsrs(FSRS7, data.before(firstRow), weights.at(-1)));
  return weights;
}

/** Runs `predictor` online over a fold: predicts each of `rows`, then observes the review. */
function runPredictor(
  predictor: DurationPredictor,
  data: Dataset,
  { firstRow, endRow }: Fold,
  rows: Int32Array,
): [Float64Array, unknown] {
  const { columns, cardIds } = data.log;
  const { weights } = predictor;
  const seconds = new Float64Array(rows.length);
  for (let row = firstRow, outputIndex = 0; row < endRow; row++) {
    const [cardId, rating] = [cardIds[columns.card[row]], columns.rating[row] as Rating];
    if (row === rows[outputIndex])
      seconds[outputIndex++] = predictor.predict({ cardId, rating, time: data.asked[row] }) / 1000;
    predictor.observe({
      cardId,
      rating,
      time: columns.time[row],
      duration: columns.duration[row] || 0,
    });
  }
  return [seconds, weights];
}

export function evaluateTimeMethods(
  data: Dataset,
  options: TimeOptions,
  getFoldWeights = fitFolds,
  predictorOptions: PredictorOptions = {},
): TimeEvaluation {
  const settings = {
    ...checkTimeOptions(options),
    network: selectNetwork(data.log, options.networks ?? bundledNetworks),
  };
  const methods = [...new Set(options.methods ?? METHODS)].filter(
    (method) => method !== NETWORK_METHOD || settings.network,
  );
  const isUsable = createDurationFilter(data.log, options.underSeconds);
  const createPredictor = ({ firstRow }: Fold): DurationPredictor =>
    new DurationPredictor(data.before(firstRow).log, data.calendar, isUsable, predictorOptions);
  const usableRows = selectTimedRows(data, options);
  // A fold is scored only if its training rows include a usable duration.
  const folds = createFolds(data);
  const rows = usableRows.filter(
    (row) => row >= (folds.find(({ firstRow }) => firstRow > usableRows[0])?.firstRow ?? Infinity),
  );
  if (rows.length === 0)
    throw new RangeError(
      `too few reviews with a usable duration (${usableRows.length}): scoring requires one before a test fold and one in it`,
    );
  const fsrsWeights = getFoldWeights(data);

  const recalls = new Float64Array(rows.length);
  const predictions = Object.fromEntries(
    methods.map((method) => [method, new Float64Array(rows.length)]),
  );
  const weights = Object.fromEntries(methods.map((method): [string, unknown[]] => [method, []]));
  folds.forEach((fold, i) => {
    const testRows = rows.filter((row) => row >= fold.firstRow && row < fold.endRow);
    if (testRows.length === 0) return;
    const trainingRows = usableRows.filter((row) => row < fold.firstRow);
    const [training, test] = [trainingRows, testRows].map((subsetRows) =>
      computeCovariates(data.before(fold.endRow), fsrsWeights[i], subsetRows),
    );
    const offset = rows.indexOf(testRows[0]);
    recalls.set(test.R, offset);
    for (const method of methods) {
      const fittedMethod =
        method === LOG_DURATION_METHOD ? undefined : PUBLISHED_METHODS[method](training, settings);
      const [seconds, foldWeights] = fittedMethod
        ? [fittedMethod.predict(test), fittedMethod.weights]
        : runPredictor(createPredictor(fold), data, fold, testRows);
      predictions[method].set(seconds, offset);
      weights[method].push(foldWeights);
    }
  });
  const actualSeconds = gatherRows(data.log.columns.duration, rows).map(
    (milliseconds) => milliseconds / 1000,
  );
  const scores = methods.map((method) =>
    scoreTimes(method, actualSeconds, predictions[method], recalls),
  );
  return { scores: scores.sort((a, b) => a.mae - b.mae), rows, recalls, predictions, weights };
}

/**
 * Scores review-time methods on one learner's `reviews`, in ascending order of MAE. Durations are
 * milliseconds, and errors are seconds. Rejects if a review or option is invalid, or if too few
 * reviews have durations.
 */
export async function evaluateReviewTime(
  reviews: Iterable<ReviewInput>,
  options: TimeOptions = {},
): Promise<TimeScore[]> {
  checkOptionNames(options, [
    "methods",
    "firstReviews",
    "underSeconds",
    "loss",
    "ridge",
    "networks",
    "dayStart",
    "timeZone",
  ]);
  return evaluateTimeMethods(createDataset(reviews, options), options).scores;
}
