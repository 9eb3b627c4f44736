import type { CardId } from "../../bindings/checks/ids";

/** Again, Hard, Good and Easy. */
export type Rating = 1 | 2 | 3 | 4;
export const Rating = /* @__PURE__ */ Object.freeze({
  Again: 1,
  Hard: 2,
  Good: 3,
  Easy: 4,
} as const);

/** Epoch milliseconds, a Date, or an ISO 8601 string: a date, which is midnight UTC, or a time with its offset. */
export type Instant = number | Date | string;

export interface Review {
  cardId: CardId;
  /** The time of the response, in epoch milliseconds. */
  time: number;
  rating: Rating;
  /** The response time, in milliseconds. */
  duration?: number;
}

/** A review as accepted by the public API. */
export type ReviewInput = Pick<Review, "cardId" | "rating"> & {
  time: Instant;
  duration?: number | null | undefined;
};

export const MINUTE = 60_000;
export const HOUR = 3_600_000;
export const DAY = 86_400_000;

/**
 * Returns when the question was shown. A predictor of `duration` must use this, since `time` leaks
 * the target.
 */
export function computeQuestionTime(
  time: number,
  duration: number,
  previousReview: number,
): number {
  return Math.min(Math.max(duration > 0 ? time - duration : time, previousReview), time);
}

/** The minimum valid time, used as the sentinel for an absent time. */
export const NEVER = -1e13;
