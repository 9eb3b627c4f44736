// The due-date cost, which scores the scheduled date. Log loss does not measure that.

import { DAY } from "../reviews/review";
import { Dataset } from "./dataset";
import type { MemoryModel } from "./memory-model";

export const RETENTIONS = [0.8, 0.85, 0.9, 0.95];

/**
 * Returns d + ½, where d is the elapsed calendar days at `row`. With a due date of max(1,
 * round(interval)) days, a card is due after d days if and only if its recall at d + ½ is below the
 * retention.
 */
export function getDueThresholdDays(data: Dataset, row: number): number {
  return data.daysSince(row) + 0.5;
}

export function flagBelowRetentions(
  recalls: ArrayLike<number>,
  retentions: readonly number[],
): Uint8Array[] {
  return retentions.map((retention) =>
    Uint8Array.from(recalls, (recall) => Number(recall < retention)),
  );
}

/** Returns `model` with an `areDue` derived from its predictions at `getDueThresholdDays`. */
export function addCurveDueFlags<Parameters>(
  model: MemoryModel<Parameters>,
): MemoryModel<Parameters> {
  return {
    ...model,
    async areDue(data, parameters, retentions) {
      const shiftedData = new Dataset(data.log, data.calendar);
      const { time } = data.log.columns;
      for (const row of data.scored)
        shiftedData.asked[row] = time[data.previous[row]] + getDueThresholdDays(data, row) * DAY;
      return flagBelowRetentions(await model.predict(shiftedData, parameters), retentions);
    },
  };
}

/**
 * Returns the cost of each trailing scored review that `areDue` covers, averaged over each r in
 * RETENTIONS: 100 r for a failure before the due day, and 100 (1 − r) for a pass on or after it.
 * The cost is NaN unless the card's previous review was a pass at least two days earlier.
 */
export function computeDueCosts(data: Dataset, areDue: readonly Uint8Array[]): Float64Array {
  const { rating } = data.log.columns;
  return new Float64Array(data.scored.subarray(-areDue[0].length)).map((row, i) => {
    if (rating[data.previous[row]] === 1 || data.daysSince(row) < 2) return Number.NaN;
    let cost = 0;
    RETENTIONS.forEach((retention, j) => {
      if (rating[row] > 1 === (areDue[j][i] === 1))
        cost += rating[row] > 1 ? 1 - retention : retention;
    });
    return (100 * cost) / RETENTIONS.length;
  });
}
