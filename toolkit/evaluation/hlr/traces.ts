// Training rows for half-life regression. Each is one practice session of one item.

import type { CardId } from "../../../bindings/checks/ids";
import { checkOptionNames } from "../../../bindings/checks/values";
import { gatherRows } from "../../data/columns";
import type { DaySettings } from "../../reviews/calendar";
import { DAY, type ReviewInput } from "../../reviews/review";
import { createDataset, type Dataset } from "../dataset";

export interface Traces {
  /** The fraction of trials recalled in this session. */
  recall: Float64Array;
  /** Days since the learner's previous session of the item. */
  days: Float64Array;
  /** The learner's previous correct (`right`) and incorrect (`wrong`) counts for the item. */
  right: Float64Array;
  wrong: Float64Array;
  /** Indices into `itemNames`. */
  item: Int32Array;
  itemNames: readonly CardId[];
  /**
   * Present if sessions have several trials: the trial counts, and an index for each (learner,
   * item) pair.
   */
  sessions?: { successes: Float64Array; total: Float64Array; card: Int32Array; cards: number };
}

/** Returns, for each row, the number of its card's previous reviews that satisfy `predicate`. */
export function countPreviousReviews(
  { previous }: Dataset,
  predicate: (row: number) => boolean,
): Float64Array {
  const reviewCounts = new Float64Array(previous.length);
  for (let row = 0; row < previous.length; row++) {
    if (previous[row] >= 0)
      reviewCounts[row] = reviewCounts[previous[row]] + Number(predicate(previous[row]));
  }
  return reviewCounts;
}

/** Builds one trace per scored review, with its card as the item. */
export function buildTraces(data: Dataset): Traces {
  const { card, rating } = data.log.columns;
  const { scored } = data;
  return {
    recall: data.outcomes,
    days: gatherRows(data.askedGaps(true, DAY), scored),
    right: gatherRows(
      countPreviousReviews(data, (row) => rating[row] > 1),
      scored,
    ),
    wrong: gatherRows(
      countPreviousReviews(data, (row) => rating[row] === 1),
      scored,
    ),
    item: gatherRows(card, scored),
    itemNames: data.log.cardIds,
  };
}

/**
 * Converts one learner's `reviews` (times in epoch milliseconds) to traces (elapsed days), with
 * each card as an item. Throws a RangeError or TypeError for an invalid review or setting.
 */
export function reviewTraces(reviews: Iterable<ReviewInput>, settings: DaySettings = {}): Traces {
  checkOptionNames(settings, ["dayStart", "timeZone"]);
  return buildTraces(createDataset(reviews, settings));
}
