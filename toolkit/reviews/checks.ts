// Validation of review fields, shared by all input paths.

import { type CardId, checkId } from "../../bindings/checks/ids";
import {
  checkObject,
  isBetween,
  throwNumberError,
  throwTypeError,
} from "../../bindings/checks/values";
import { HOUR, NEVER, type Rating, type Review, type ReviewInput } from "./review";

/** The years 1653 to 2286. */
export const MAX_TIME = 1e13;

const ISO_8601 =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d(?::?\d\d)?))?$/;

/** A time with no offset is rejected, since devices in different zones would read it differently. */
function parseIsoTime(name: string, text: string): number {
  const [, date, clockTime = "00:00", zone = "Z"] = ISO_8601.exec(text) ?? [];
  const offset = zone.replace(
    /^(.\d\d):?(\d\d)?$/,
    (_, hours, minutes = "00") => `${hours}:${minutes}`,
  );
  const time = Date.parse(`${date}T${clockTime}${offset}`);
  // `Date.parse` accepts days such as 30 February.
  if (!Number.isNaN(time) && new Date(date).toISOString().startsWith(date)) return time;
  return throwTypeError(
    name,
    text,
    'a Date, epoch milliseconds, or ISO 8601 with an offset, such as "2027-01-04T09:00Z"',
  );
}

export function checkTime(name: string, value: unknown): number {
  const time =
    value instanceof Date
      ? value.getTime()
      : typeof value === "string"
        ? parseIsoTime(name, value)
        : value;
  if (isBetween(time, -MAX_TIME, MAX_TIME)) return time;
  return throwNumberError(
    name,
    time,
    "a Date, an ISO 8601 string or epoch milliseconds within ±1e13",
  );
}

export function checkRating(rating: unknown): Rating {
  if (rating === 3 || rating === 1 || rating === 2 || rating === 4) return rating;
  return throwNumberError("rating", rating, "1, 2, 3 or 4");
}

/** Returns NaN if `duration` is null or undefined. */
export function checkDuration(duration: unknown): number {
  if (isBetween(duration, 0, Number.MAX_VALUE)) return duration;
  if (duration === undefined || duration === null) return Number.NaN;
  return throwNumberError("duration", duration, "0 or more milliseconds");
}

export function checkCardId(review: { cardId: unknown }): CardId {
  checkObject("review", review);
  return checkId("cardId", review.cardId);
}

/** Returns a validated copy of `review`. A missing duration becomes NaN. */
export function checkReview(review: ReviewInput): Required<Review> {
  return {
    cardId: checkCardId(review),
    time: checkTime("time", review.time),
    rating: checkRating(review.rating),
    duration: checkDuration(review.duration),
  };
}

/**
 * As epoch seconds this range is the years 2001 to 2103; as milliseconds it is a few weeks of 1970.
 */
const MIN_EPOCH_SECONDS = 1e9;
const MAX_EPOCH_SECONDS = 4.2e9;
/** Mid-1979. Earlier review times are assumed to come from a simulation that starts at 0. */
const MIN_REAL_TIME = 3e11;

/**
 * Throws if `time` is evidently in epoch seconds. `latestTime` is the learner's latest known
 * timestamp, or NEVER.
 */
function checkNotSeconds(name: string, time: number, latestTime: number): number {
  if (time < MIN_EPOCH_SECONDS || time >= MAX_EPOCH_SECONDS) return time;
  if (latestTime === NEVER ? time % HOUR === 0 : latestTime < MIN_REAL_TIME) return time;
  throw new RangeError(
    `${name} must be epoch milliseconds, but ${time} is in 1970 and looks like epoch seconds: multiply it by 1000`,
  );
}

/** `checkTime`, and then `checkNotSeconds`. */
export function checkTimestamp(name: string, value: unknown, latestTime: number): number {
  return checkNotSeconds(name, checkTime(name, value), latestTime);
}

/** Applies `checkNotSeconds` to sorted `times`, of which only the first can fail. */
export function checkTimesNotSeconds(times: Float64Array, latestTime: number): void {
  if (times.length === 0) return;
  const lastTime = times[times.length - 1];
  checkNotSeconds(
    "time",
    times[0],
    latestTime === NEVER && lastTime >= MIN_REAL_TIME ? lastTime : latestTime,
  );
}
