import type { CardId } from "../../bindings/checks/ids";
import { appendIndexToError } from "../../bindings/checks/lists";
import { throwTypeError } from "../../bindings/checks/values";
import { argsort } from "../../bindings/math/argsort";
import { doubleCapacity, gatherRows } from "../data/columns";
import { IdInterner } from "../data/id-interner";
import { checkReview, checkTimesNotSeconds } from "./checks";
import { type Columns, type LogFacts, ReviewLog } from "./log";
import { MetadataReader, type SavedReview } from "./metadata";
import { NEVER, type ReviewInput } from "./review";

export const MAX_REVIEWS = 2 ** 25;

/** Accumulates review rows, which may be added in any order. */
export class LogBuilder {
  length = 0;
  private readonly cardInterner = new IdInterner();
  private card = new Int32Array(1024);
  private time = new Float64Array(1024);
  private rating = new Uint8Array(1024);
  private duration = new Float64Array(1024);

  add(cardId: CardId, time: number, rating: number, duration: number): void {
    const row = this.length++;
    if (row === this.time.length) this.grow();
    this.card[row] = this.cardInterner.add(cardId);
    this.time[row] = time;
    this.rating[row] = rating;
    this.duration[row] = duration;
  }

  /** The rows in insertion order. */
  get columns(): Columns {
    const { length } = this;
    return {
      card: this.card.subarray(0, length),
      time: this.time.subarray(0, length),
      rating: this.rating.subarray(0, length),
      duration: this.duration.subarray(0, length),
    };
  }

  get cardIds(): readonly CardId[] {
    return this.cardInterner.ids;
  }

  finish(metadata: Partial<LogFacts> = {}): ReviewLog {
    const { columns } = this;
    const order = computeTimeOrder(columns.time);
    if (order === undefined) return new ReviewLog(columns, this.cardIds, metadata);
    return selectRows(columns, this.cardIds, order, metadata);
  }

  private grow(): void {
    if (this.time.length >= MAX_REVIEWS) {
      throw new RangeError(`review count exceeds the limit of ${MAX_REVIEWS} reviews`);
    }
    this.card = doubleCapacity(this.card);
    this.time = doubleCapacity(this.time);
    this.rating = doubleCapacity(this.rating);
    this.duration = doubleCapacity(this.duration);
  }
}

/**
 * Returns the permutation that sorts `time`, or undefined if it is sorted. Ties keep their order,
 * reversed if `time` is descending.
 */
export function computeTimeOrder(time: Float64Array): Int32Array | undefined {
  let hasAscent = false;
  let hasDescent = false;
  for (let row = 1; row < time.length; row++) {
    hasAscent ||= time[row] > time[row - 1];
    hasDescent ||= time[row] < time[row - 1];
  }
  if (!hasDescent) return undefined;
  if (hasAscent) return argsort(time);
  return new Int32Array(time.length).map((_, row) => time.length - 1 - row);
}

/** Returns a log of `rows`, with the cards reindexed in order of first appearance. */
export function selectRows(
  columns: Columns,
  cardIds: readonly CardId[],
  rows: Int32Array,
  metadata: Partial<LogFacts> = {},
): ReviewLog {
  const card = gatherRows(columns.card, rows);
  const newIndexes = new Int32Array(cardIds.length).fill(-1);
  const ids: CardId[] = [];
  for (let row = 0; row < card.length; row++) {
    if (newIndexes[card[row]] < 0) newIndexes[card[row]] = ids.push(cardIds[card[row]]) - 1;
    card[row] = newIndexes[card[row]];
  }
  const [time, duration] = [gatherRows(columns.time, rows), gatherRows(columns.duration, rows)];
  return new ReviewLog(
    { card, time, rating: gatherRows(columns.rating, rows), duration },
    ids,
    metadata,
  );
}

/** Uses duck typing, since each CommonJS entry point bundles a separate copy of the class. */
export function isLog(reviews: Iterable<unknown>): reviews is ReviewLog {
  if (typeof reviews !== "object" || typeof reviews?.[Symbol.iterator] !== "function") {
    throwTypeError("reviews", reviews, "an iterable of reviews");
  }
  return "columns" in reviews && "cardIds" in reviews;
}

export interface ReviewRow {
  cardId: CardId;
  time: number;
  rating: number;
  duration: number;
}

/**
 * Builds a log by applying `parseEntry` to `entries`. `latestTime` is the learner's latest known
 * timestamp.
 */
export function buildLog<Entry>(
  entries: Iterable<Entry>,
  parseEntry: (entry: Entry) => ReviewRow,
  latestTime: number = NEVER,
  builder: LogBuilder = new LogBuilder(),
): ReviewLog {
  const metadata = new MetadataReader();
  for (const entry of entries) {
    try {
      const { cardId, time, rating, duration } = parseEntry(entry);
      metadata.add(cardId, (entry as SavedReview).logFacts);
      builder.add(cardId, time, rating, duration);
    } catch (error) {
      throw appendIndexToError(error, "reviews", builder.length);
    }
  }
  const log = builder.finish(metadata);
  checkTimesNotSeconds(log.columns.time, latestTime);
  return log;
}

/** Validates `reviews` and sorts them by time. A ReviewLog is returned unchanged. */
export function toLog(reviews: Iterable<ReviewInput>): ReviewLog {
  return isLog(reviews) ? reviews : buildLog(reviews, checkReview);
}
