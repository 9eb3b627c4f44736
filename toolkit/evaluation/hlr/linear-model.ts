// The sparse linear score θ·x that half-life regression and its logistic baseline share.

import { IdInterner } from "../../data/id-interner";
import type { Traces } from "./traces";

// Indices into θ. One weight per item follows from ITEM_OFFSET.
export const BIAS_INDEX = 0;
export const CORRECT_INDEX = 1;
export const INCORRECT_INDEX = 2;
const DAYS_INDEX = 3;
export const ITEM_OFFSET = 4;

/** One row's loss, and its derivatives with respect to the score. */
export interface RowLoss {
  value: number;
  /** The derivative without clipping, as in the paper. */
  gradient: number;
  /** The Gauss–Newton approximation of the second derivative. */
  curvature: number;
  /** True if the prediction is clipped, so that `value` is locally constant. */
  isClipped: boolean;
}

/**
 * The sum, over the first `rowCount` rows, of the row's loss and ½ `penalty` θ² for each weight
 * that the row uses. The bias is exempt, since its penalty would pull every halflife towards 1 day.
 */
export interface Objective {
  rowCount: number;
  penalty: number;
  computeLoss(score: number, row: number): RowLoss;
}

export class SparseLinearModel {
  readonly theta: Float64Array;
  /** The number of leading weights that every row uses. */
  readonly denseCount: number;
  private readonly features = new Float64Array(ITEM_OFFSET);
  private readonly itemIndex: IdInterner;

  constructor(
    readonly training: Traces,
    readonly usesItems: boolean,
    usesDays: boolean,
  ) {
    this.itemIndex = new IdInterner(training.itemNames);
    this.denseCount = usesDays ? DAYS_INDEX + 1 : DAYS_INDEX;
    this.theta = new Float64Array(ITEM_OFFSET + training.itemNames.length);
  }

  /** Returns the dense features of `row`, in a buffer that the next call overwrites. */
  computeFeatures({ right, wrong, days }: Traces, row: number): Float64Array {
    const { features } = this;
    features[BIAS_INDEX] = 1;
    features[CORRECT_INDEX] = Math.sqrt(1 + right[row]);
    features[INCORRECT_INDEX] = Math.sqrt(1 + wrong[row]);
    features[DAYS_INDEX] = days[row];
    return features;
  }

  computeScore(traces: Traces, row: number): number {
    const { theta } = this;
    const { item, itemNames } = traces;
    const features = this.computeFeatures(traces, row);
    const trainingItemIndex =
      itemNames === this.training.itemNames ? item[row] : this.itemIndex.find(itemNames[item[row]]);
    let score = trainingItemIndex === undefined ? 0 : theta[ITEM_OFFSET + trainingItemIndex];
    for (let j = 0; j < this.denseCount; j++) score += theta[j] * features[j];
    return score;
  }
}
