// The methods of the open-spaced-repetition Anki time benchmark, under their published names.

import { filterRows } from "../data/columns";
import { computeMean, computeQuantile } from "../data/statistics";
import { combineColumns } from "../learning/linear";
import { fitLinear, type Loss } from "../learning/regression";
import { type Covariates, selectCovariateRows } from "./covariates";
import { buildNetworkInputs, computeHiddenColumns, getOutputLayer, type Network } from "./network";

export interface MethodSettings {
  loss: Loss;
  ridge: number;
  network?: Network;
}

export interface FittedMethod {
  /** Predicts seconds for reviews that chronologically follow the training rows. */
  predict(covariates: Covariates): Float64Array;
  weights: unknown;
}

export type Method = (training: Covariates, settings: MethodSettings) => FittedMethod;

/** A group with fewer rows falls back to the learner's overall fit. */
const MIN_GROUP_ROWS = 20;
const MIN_SECONDS = 0.1;
const SMOOTHING_FACTOR = 0.3;
/** The candidate values of the decay rate a4, per day. */
const DECAY_RATES = [0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 3, 10];
/** The L2 penalty toward the pretrained output layer, roughly equivalent to this many rows. */
const LAST_LAYER_RIDGE = 10;

const createConstantFit = (seconds: number): FittedMethod => ({
  predict: ({ G }) => G.map(() => seconds),
  weights: [seconds],
});
const fitMedian: Method = ({ seconds }) =>
  createConstantFit(computeQuantile(seconds.toSorted(), 0.5));

type ColumnSelector = (covariates: Covariates) => Float64Array[];

/**
 * A linear regression on an intercept and `getColumns`. `isRidge` penalises all coefficients but
 * the intercept.
 */
function createLinearMethod(getColumns: ColumnSelector, isRidge = false): Method {
  const buildDesignMatrix = (covariates: Covariates): Float64Array[] => [
    covariates.G.map(() => 1),
    ...getColumns(covariates),
  ];
  return (training, { loss, ridge }) => {
    const columns = buildDesignMatrix(training);
    const weights = fitLinear(columns, training.seconds, {
      loss,
      ridge: columns.map((_, j) => (isRidge && j > 0 ? ridge : 0)),
    });
    const predict = (covariates: Covariates): Float64Array =>
      combineColumns(buildDesignMatrix(covariates), weights, covariates.G.length).map((seconds) =>
        Math.max(seconds, MIN_SECONDS),
      );
    return { predict, weights };
  };
}

/** Overrides `settings.loss` with squared error, as the published method specifies. */
function forceSquaredLoss(method: Method): Method {
  return (training, settings) => method(training, { ...settings, loss: "squared" });
}

const createRidgeMethod = (getColumns: ColumnSelector): Method =>
  forceSquaredLoss(createLinearMethod(getColumns, true));

function createGroupedMethod(
  getKeys: (covariates: Covariates) => Float64Array,
  method: Method,
): Method {
  const findRows = (keys: Float64Array, key: number): Int32Array =>
    filterRows(keys.length, (i) => keys[i] === key);
  return (training, settings) => {
    const overallFit = method(training, settings);
    const keys = getKeys(training);
    const groups = [...new Set(keys)]
      .map((key) => ({ key, rows: findRows(keys, key) }))
      .filter(({ rows }) => rows.length >= MIN_GROUP_ROWS)
      .map(({ key, rows }) => ({
        key,
        fitted: method(selectCovariateRows(training, rows), settings),
      }));
    const predict = (covariates: Covariates): Float64Array => {
      const [seconds, queryKeys] = [overallFit.predict(covariates), getKeys(covariates)];
      for (const { key, fitted } of groups) {
        const rows = findRows(queryKeys, key);
        for (const [i, value] of fitted.predict(selectCovariateRows(covariates, rows)).entries())
          seconds[rows[i]] = value;
      }
      return seconds;
    };
    const entries = groups.map(({ key, fitted }) => [key, fitted.weights]);
    return { predict, weights: { overall: overallFit.weights, ...Object.fromEntries(entries) } };
  };
}

const fitPoorMansFsrs: Method = (training, settings) => {
  const fits = DECAY_RATES.map((a4) => {
    const { predict, weights } = createLinearMethod(({ agains, reps, days, G }) => [
      agains.map(Math.log1p),
      reps.map(Math.log1p),
      days.map((elapsedDays) => Math.exp(-a4 * elapsedDays)),
      G,
    ])(training, settings);
    const error = computeMean(
      predict(training).map((seconds, i) => (seconds - training.seconds[i]) ** 2),
    );
    return { predict, error, weights: (weights as number[]).toSpliced(4, 0, a4) };
  });
  return fits.reduce((best, candidate) => (candidate.error < best.error ? candidate : best));
};

const fitMovingAverage: Method = ({ seconds }) => {
  const updateAverage = (average: number, duration: number): number =>
    average + SMOOTHING_FACTOR * (Math.log(duration) - average);
  const initialAverage = seconds.reduce(updateAverage, Math.log(seconds[0]));
  const predict = (covariates: Covariates): Float64Array => {
    let average = initialAverage;
    return covariates.seconds.map((duration) => {
      const predicted = Math.exp(average);
      average = updateAverage(average, duration);
      return predicted;
    });
  };
  return { predict, weights: [Math.exp(initialAverage)] };
};

const fineTuneNetwork: Method = (training, { loss, network }) => {
  const pretrained = network as Network;
  const getColumns = (covariates: Covariates): Float64Array[] =>
    computeHiddenColumns(pretrained, buildNetworkInputs(covariates));
  const prior = getOutputLayer(pretrained);
  const penalties = prior.map(() => LAST_LAYER_RIDGE);
  const weights = fitLinear(getColumns(training), training.seconds.map(Math.log), {
    loss,
    ridge: penalties,
    prior,
  });
  const predict = (covariates: Covariates): Float64Array =>
    combineColumns(getColumns(covariates), weights, covariates.G.length).map((logSeconds) =>
      Math.exp(Math.min(logSeconds, 7.5)),
    );
  return { predict, weights };
};

const groupByGrade = (method: Method): Method => createGroupedMethod(({ G }) => G, method);
const getRecallColumns = ({ R }: Covariates): Float64Array[] => [R];
const getMemoryStateColumns = ({ R, S, reps, D }: Covariates): Float64Array[] => [
  R.map((r) => 1 - r),
  S,
  reps,
  D,
];

export const NETWORK_METHOD = "fsrs_dsr_grade_nn";

export const PUBLISHED_METHODS: Readonly<Record<string, Method>> = {
  const: () => createConstantFit(7),
  user_median: fitMedian,
  grade_median_4: groupByGrade(fitMedian),
  grade_median_4_4: createGroupedMethod(
    ({ previousG, G }) => G.map((rating, i) => 10 * previousG[i] + rating),
    fitMedian,
  ),
  poor_mans_fsrs: forceSquaredLoss(fitPoorMansFsrs),
  moving_avg: fitMovingAverage,
  fsrs_r_linear: createLinearMethod(getRecallColumns),
  fsrs_r_ridge: createRidgeMethod(getRecallColumns),
  fsrs_r_linear_by_grades: groupByGrade(createLinearMethod(getRecallColumns)),
  fsrs_r_grade_interact: createLinearMethod(({ G, R }) => [
    G,
    R,
    G.map((rating, i) => rating * R[i]),
  ]),
  fsrs_one_minus_r_s_reps_d_linear: createLinearMethod(getMemoryStateColumns),
  fsrs_one_minus_r_s_reps_d_linear_by_grade: groupByGrade(
    createLinearMethod(getMemoryStateColumns),
  ),
  fsrs_one_minus_r_s_reps_d_ridge: createRidgeMethod(getMemoryStateColumns),
  [NETWORK_METHOD]: fineTuneNetwork,
};
