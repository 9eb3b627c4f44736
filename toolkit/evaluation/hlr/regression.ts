// Half-life regression (Settles and Meeder, 2016), and the baselines of its paper.
// p = 2^(−days / h), with h = 2^(θ·x) days.

import type { CardId } from "../../../bindings/checks/ids";
import { checkBetween, checkInteger, checkOptionNames } from "../../../bindings/checks/values";
import { clamp, sigmoid } from "../../learning/logistic";
import { minimizeByGaussNewton } from "./gauss-newton";
import {
  BIAS_INDEX,
  CORRECT_INDEX,
  INCORRECT_INDEX,
  ITEM_OFFSET,
  type Objective,
  SparseLinearModel,
} from "./linear-model";
import { minimizeBySgd } from "./sgd";
import type { Traces } from "./traces";

const MIN_HALFLIFE = 15 / (24 * 60);
const MAX_HALFLIFE = 274;
const HALFLIFE_LOSS_WEIGHT = 0.01;
/** The candidates for the initial bias: every integer log₂ halflife inside the clipping range. */
const INITIAL_BIASES = Array.from({ length: 15 }, (_, i) => i - 6);

export interface TraceModel {
  /** Returns the recall probability for `row` of `traces`. */
  recall(traces: Traces, row: number): number;
  /** Returns the halflife for `row` of `traces`, in days. */
  halflife?(traces: Traces, row: number): number;
}

export interface HlrOptions {
  /** Whether each item has a weight. Default true. */
  items?: boolean;
  /** Whether the loss has the term 0.01 (h − ĥ)². Default true. */
  halflifeTerm?: boolean;
  /** The weight of ½‖θ‖² in each row, without the bias. Default 0.1, as in the paper. */
  penalty?: number;
  /** Selects the paper's SGD instead of a fit to convergence. With only `epochs`, it is 0.001. */
  learningRate?: number;
  /** Selects the paper's SGD instead of a fit to convergence. With only `learningRate`, it is 1. */
  epochs?: number;
  /** The number of leading rows to train on. Default: all. */
  rows?: number;
}

const OPTION_NAMES = ["items", "halflifeTerm", "penalty", "learningRate", "epochs", "rows"];

export interface ItemWeight {
  item: CardId;
  /** The item's additive term in log₂ halflife. */
  weight: number;
}

export interface HlrModel extends Required<TraceModel> {
  weights: { right: number; wrong: number; bias: number };
  /** The items in the training rows, in ascending order of weight (hardest first). */
  items: ItemWeight[];
}

const clipRecall = (recall: number): number => clamp(recall, 0.0001, 0.9999);
const clipHalflife = (days: number): number => clamp(days, MIN_HALFLIFE, MAX_HALFLIFE);
const computeRecall = (days: number, halflife: number): number =>
  clipRecall(Math.exp((-days / halflife) * Math.LN2));

export function computeObservedHalflife({ recall, days }: Traces, row: number): number {
  return clipHalflife(-days[row] / Math.log2(clipRecall(recall[row])));
}

export function createHalflifeModel(
  getLog2Halflife: (traces: Traces, row: number) => number,
): Required<TraceModel> {
  const halflife = (traces: Traces, row: number): number => {
    checkInteger("row", row, 0, traces.days.length - 1);
    return clipHalflife(Math.exp(getLog2Halflife(traces, row) * Math.LN2));
  };
  return {
    halflife,
    recall: (traces, row) => computeRecall(traces.days[row], halflife(traces, row)),
  };
}

export const leitner: TraceModel = createHalflifeModel(
  ({ right, wrong }, row) => right[row] - wrong[row],
);
export const pimsleur: TraceModel = createHalflifeModel(
  ({ right, wrong }, row) => 2.35 * (right[row] + wrong[row]) - 16.46,
);

/**
 * Returns the bias of the best constant score. The recall loss is flat where halflives are far
 * below the elapsed times, so a search from θ = 0 can stall there.
 */
function findInitialBias({ rowCount, computeLoss }: Objective): number {
  const losses = INITIAL_BIASES.map((bias) => {
    let loss = 0;
    for (let row = 0; row < rowCount; row++) loss += computeLoss(bias, row).value;
    return loss;
  });
  return rowCount === 0 ? 0 : INITIAL_BIASES[losses.indexOf(Math.min(...losses))];
}

/** `getRateFactor` returns a row's learning rate multiplier, which only SGD uses. */
function trainModel(
  model: SparseLinearModel,
  options: HlrOptions,
  computeLoss: Objective["computeLoss"],
  getRateFactor: (row: number) => number,
): void {
  const { length } = model.training.item;
  const { penalty = 0.1, learningRate = 0.001, epochs = 1, rows = length } = options;
  checkBetween("learningRate", learningRate, 0, 1);
  checkInteger("epochs", epochs, 1, 1e6);
  const objective = {
    rowCount: checkInteger("rows", rows, 0, length),
    penalty: checkBetween("penalty", penalty, 0, 1),
    computeLoss,
  };
  model.theta[BIAS_INDEX] = findInitialBias(objective);
  if (options.epochs === undefined && options.learningRate === undefined)
    minimizeByGaussNewton(model, objective);
  else
    minimizeBySgd(model, objective, {
      epochs,
      getLearningRate: (row) => learningRate * getRateFactor(row),
    });
}

function createHlrLoss(traces: Traces, halflifeWeight: number): Objective["computeLoss"] {
  const observedHalflives = traces.days.map((_, row) => computeObservedHalflife(traces, row));
  return (score, row) => {
    const unclippedHalflife = Math.exp(score * Math.LN2);
    const halflife = clipHalflife(unclippedHalflife);
    const recall = computeRecall(traces.days[row], halflife);
    const recallError = recall - clipRecall(traces.recall[row]);
    const halflifeError = halflife - observedHalflives[row];
    const recallSlope = (Math.LN2 ** 2 * recall * traces.days[row]) / halflife;
    const halflifeSlope = Math.LN2 * halflife;
    return {
      value: recallError ** 2 + halflifeWeight * halflifeError ** 2,
      gradient: 2 * (recallError * recallSlope + halflifeWeight * halflifeError * halflifeSlope),
      curvature: 2 * (recallSlope ** 2 + halflifeWeight * halflifeSlope ** 2),
      isClipped: halflife !== unclippedHalflife,
    };
  };
}

/**
 * Half-life regression: minimises (p − p̂)² + 0.01 (h − ĥ)² + 0.1 · ½‖θ‖², with halflives h in days.
 * Throws a TypeError for an unknown option, and a RangeError for an invalid value.
 * @example fitHlr(await readTraces(bytes)).items[0]; // the hardest item
 */
export function fitHlr(traces: Traces, options: HlrOptions = {}): HlrModel {
  checkOptionNames(options, OPTION_NAMES);
  const linearModel = new SparseLinearModel(traces, options.items ?? true, false);
  trainModel(
    linearModel,
    options,
    createHlrLoss(traces, (options.halflifeTerm ?? true) ? HALFLIFE_LOSS_WEIGHT : 0),
    (row) => 1 / (1 + clipRecall(traces.recall[row])),
  );
  const { theta, usesItems } = linearModel;
  const trainedItems = new Set(usesItems ? traces.item.subarray(0, options.rows) : []);
  const items = traces.itemNames
    .map((item, i) => ({ item, weight: theta[ITEM_OFFSET + i] }))
    .filter((_, i) => trainedItems.has(i))
    .sort((a, b) => a.weight - b.weight);
  return {
    ...createHalflifeModel((queryTraces, row) => linearModel.computeScore(queryTraces, row)),
    items,
    weights: {
      right: theta[CORRECT_INDEX],
      wrong: theta[INCORRECT_INDEX],
      bias: theta[BIAS_INDEX],
    },
  };
}

/** Fits the paper's logistic regression baseline, on the HLR features plus the elapsed days. */
export function fitTraceLogistic(traces: Traces, options: HlrOptions = {}): TraceModel {
  checkOptionNames(options, OPTION_NAMES);
  const linearModel = new SparseLinearModel(traces, options.items ?? true, true);
  const computeLoss: Objective["computeLoss"] = (score, row) => {
    const recall = sigmoid(score);
    const softplus = Math.max(score, 0) + Math.log1p(Math.exp(-Math.abs(score)));
    return {
      value: softplus - traces.recall[row] * score,
      gradient: recall - traces.recall[row],
      curvature: recall * (1 - recall),
      isClipped: false,
    };
  };
  trainModel(linearModel, options, computeLoss, () => 1);
  return {
    recall: (queryTraces, row) => clipRecall(sigmoid(linearModel.computeScore(queryTraces, row))),
  };
}
