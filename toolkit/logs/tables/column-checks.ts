// Detects columns whose cells are all valid but whose scale or unit contradicts the heading.

import type { CardId } from "../../../bindings/checks/ids";
import type { Columns } from "../../reviews/log";
import { MINUTE } from "../../reviews/review";
import { SECONDS_HINT } from "./cells";

const RATING_SCALE_HINT =
  "rate from 1 (Again) to 4 (Easy), and write Manual for a row that is not a review, or map each grade with the ratings option (--ratings)";
/** A failed card is usually reviewed again within this time; a rescheduled card rarely is. */
const MAX_RELEARNING_MS = 20 * MINUTE;
/** The minimum row count from which a rating scale is inferred. */
const MIN_EVIDENCE_ROWS = 3;
/** A lower bound on any learner's median review duration. */
const MIN_TYPICAL_DURATION_MS = 100;
/** An upper bound on the same median. A 2-second review in the next smaller unit exceeds it. */
const MAX_TYPICAL_DURATION_MS = 30 * MINUTE;

/**
 * Counts the evidence on whether rating 0 is a failure or a manual entry. `rows` must be in time
 * order.
 */
function countZeroRatings({ card, time, rating, duration }: Columns, rows: Int32Array) {
  const counts = {
    zeroCount: 0,
    timedZeroCount: 0,
    relearnedCount: 0,
    timedReviewCount: 0,
    maxRating: 0,
  };
  const pendingZeroTimes = new Map<number, number>();
  for (const row of rows) {
    if (rating[row] === 0) {
      counts.zeroCount++;
      if (duration[row] > 0) counts.timedZeroCount++;
      pendingZeroTimes.set(card[row], time[row]);
      continue;
    }
    counts.maxRating = Math.max(counts.maxRating, rating[row]);
    if (duration[row] > 0) counts.timedReviewCount++;
    if (time[row] - (pendingZeroTimes.get(card[row]) ?? -Infinity) <= MAX_RELEARNING_MS)
      counts.relearnedCount++;
    pendingZeroTimes.delete(card[row]);
  }
  return counts;
}

/** Throws if rating 0 denotes a failure. Returns a warning if the evidence is inconclusive. */
export function checkRatingScale(columns: Columns, rows: Int32Array): string[] {
  if (!columns.rating.includes(0)) return [];
  const { zeroCount, timedZeroCount, relearnedCount, timedReviewCount, maxRating } =
    countZeroRatings(columns, rows);
  const throwScaleError = (evidence: string): never => {
    throw new Error(
      `review_rating seems to run from 0 to ${Math.max(maxRating, 1)}, with 0 for a failure, since ${evidence}: ${RATING_SCALE_HINT}`,
    );
  };
  const hasEasy = maxRating === 4;
  if (2 * timedZeroCount > zeroCount && (timedZeroCount >= MIN_EVIDENCE_ROWS || !hasEasy)) {
    throwScaleError(`${timedZeroCount} of the ${zeroCount} rows rated 0 have a duration`);
  }
  if (hasEasy || timedReviewCount > 0) return [];
  if (maxRating === 1) throwScaleError("no rating is above 1");
  if (2 * relearnedCount > zeroCount && relearnedCount >= MIN_EVIDENCE_ROWS) {
    throwScaleError(
      `${relearnedCount} of the ${zeroCount} rows rated 0 are followed within minutes by another review`,
    );
  }
  if (zeroCount < MIN_EVIDENCE_ROWS) return [];
  return [
    `${zeroCount} rows rated 0 were left out as manual. If they are failures, ${RATING_SCALE_HINT}.`,
  ];
}

/**
 * Throws if most `durations`, already converted to milliseconds, are implausible for the heading's
 * unit.
 */
export function checkDurationUnit(
  name: string,
  durations: Float64Array,
  isInSeconds: boolean,
): void {
  let timedCount = 0;
  let longCount = 0;
  let shortCount = 0;
  for (let row = 0; row < durations.length; row++) {
    if (!(durations[row] > 0)) continue;
    timedCount++;
    if (durations[row] > MAX_TYPICAL_DURATION_MS) longCount++;
    else if (durations[row] < MIN_TYPICAL_DURATION_MS) shortCount++;
  }
  if (2 * longCount > timedCount) {
    const evidence = `${longCount} of ${timedCount} are over ${MAX_TYPICAL_DURATION_MS / MINUTE} minutes`;
    throw new Error(
      isInSeconds
        ? `${name} seems to be in milliseconds, since ${evidence}: name the column review_duration`
        : `${name} seems not to be in milliseconds, since ${evidence}: convert the column, or remove it`,
    );
  }
  if (!isInSeconds && 2 * shortCount > timedCount) {
    throw new Error(
      `${name} seems to be in seconds, since ${shortCount} of ${timedCount} are under ${MIN_TYPICAL_DURATION_MS} ms: ${SECONDS_HINT}`,
    );
  }
}

/** Throws if `ids` has both `1.234` and 1234. Alone, `1.234` is a valid string id. */
export function checkDottedIds(ids: readonly CardId[]): void {
  const dottedIds = ids.filter((id) => typeof id === "string" && /^[1-9]\d{0,2}\.\d{3}$/.test(id));
  if (dottedIds.length === 0) return;
  const idSet = new Set(ids);
  for (const id of dottedIds as string[]) {
    const integerId = Number(id.replace(".", ""));
    if (!idSet.has(integerId)) continue;
    throw new Error(
      `card_id "${id}" is ambiguous, since ${integerId} is also a card_id: write ids without a thousands separator`,
    );
  }
}
