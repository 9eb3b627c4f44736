// The public FSRS families: a forgetting curve, and a replay of reviews.

import type { CardId } from "../../bindings/checks/ids";
import { checkList, checkPerItem } from "../../bindings/checks/lists";
import { checkBetween } from "../../bindings/checks/values";
import { createFsrsCurve, type FsrsCurve } from "../../bindings/fsrs/family";
import { FSRS6, FSRS7 } from "../evaluation/fsrs/versions";
import type { DaySettings } from "../reviews/calendar";
import type { ReviewInput } from "../reviews/review";
import { type FsrsCard, replayCards } from "./replay";

export interface FsrsFamily extends FsrsCurve {
  readonly weights: readonly number[];
  /**
   * Each card's state after its `reviews`, which may be in any order. FSRS-6 counts calendar days,
   * by `options` or else by the log's own settings. Throws for an invalid review or option.
   */
  replay(reviews: Iterable<ReviewInput>, options?: DaySettings): Map<CardId, FsrsCard>;
}

function createFamily(versionNumber: 6 | 7, customWeights?: ArrayLike<number>): FsrsFamily {
  const version = versionNumber === 6 ? FSRS6 : FSRS7;
  if (customWeights !== undefined) {
    checkList("weights", customWeights);
    checkPerItem("weights", customWeights, version.weights.length);
  }
  const weights = version.weights.map(([published, min, max], j) => {
    if (customWeights === undefined) return published;
    // Anki stores weights in single precision, which can round one just past its bound.
    const weight = customWeights[j];
    const isRoundedBound = weight === Math.fround(min) || weight === Math.fround(max);
    return isRoundedBound ? weight : checkBetween(`weights[${j}]`, weight, min, max);
  });
  return {
    ...createFsrsCurve(versionNumber, weights),
    weights: Object.freeze(weights),
    replay: (reviews, options = {}) => replayCards(version, weights, reviews, options),
  };
}

/** FSRS-6 with 21 `weights`, by default the published ones. Throws for a weight out of bounds. */
export function createFsrs6(weights?: ArrayLike<number>): FsrsFamily {
  return createFamily(6, weights);
}

/** FSRS-7 with 34 `weights`, by default the published ones. Throws for a weight out of bounds. */
export function createFsrs7(weights?: ArrayLike<number>): FsrsFamily {
  return createFamily(7, weights);
}
