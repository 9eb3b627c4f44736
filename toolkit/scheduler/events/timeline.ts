// Reviews and events in one sorted list: the input of `replay` and `fit`.

import { type CardId, compareIds } from "../../../bindings/checks/ids";
import { throwTypeError } from "../../../bindings/checks/values";
import {
  buildLog,
  computeTimeOrder,
  isLog,
  LogBuilder,
  type ReviewRow,
} from "../../reviews/builder";
import { checkCardId, checkReview, checkTime, checkTimestamp } from "../../reviews/checks";
import type { ReviewLog } from "../../reviews/log";
import { type Instant, NEVER, type ReviewInput } from "../../reviews/review";
import { type CardContext, type CheckedContext, checkContext, NO_CONTEXT } from "./context";
import { Kind } from "./event";

/** A review, with the card's deck and note if the app has them. */
export type SchedulerReview<Id extends CardId = CardId> = ReviewInput &
  CardContext & { cardId: Id };

const EVENT_NAMES = ["reset", "suspend", "unsuspend", "remove", "setDue"] as const;

export type EventName = (typeof EVENT_NAMES)[number];

/** A call of the method named `event`, as an entry of a log. */
export interface CardEvent<Id extends CardId = CardId> {
  cardId: Id;
  time: Instant;
  event: EventName;
  /** For `setDue`. */
  due?: Instant | null | undefined;
}

export type Entry<Id extends CardId = CardId> = SchedulerReview<Id> | CardEvent<Id>;

/** An event's row has its kind plus this as the rating, and any due time as the duration. */
const KIND_OFFSET = 5;

export interface Timeline {
  log: ReviewLog;
  /** By row. It is empty if no entry has a context. */
  contexts: (CheckedContext | undefined)[];
}

export function getRowKind(rating: number): number {
  return rating < KIND_OFFSET ? Kind.review : rating - KIND_OFFSET;
}

function checkEvent(entry: CardEvent): ReviewRow {
  const { event } = entry;
  if (!EVENT_NAMES.includes(event))
    throwTypeError("event", event, `one of ${EVENT_NAMES.join(", ")}`);
  const time = checkTime("time", entry.time);
  const duration = event === "setDue" ? checkTimestamp("due", entry.due, time) : time;
  return { cardId: checkCardId(entry), time, rating: KIND_OFFSET + Kind[event], duration };
}

/** Checks and sorts `entries`. `latestTime` is the time of the learner's last review before them. */
export function toTimeline(entries: Iterable<Entry>, latestTime: number = NEVER): Timeline {
  if (isLog(entries)) return { log: entries, contexts: [] };
  const builder = new LogBuilder();
  const contexts = new Map<number, CheckedContext>();
  const parseEntry = (entry: Entry): ReviewRow => {
    const isEvent = ((entry as CardEvent)?.event ?? undefined) !== undefined;
    const row = isEvent ? checkEvent(entry as CardEvent) : checkReview(entry as SchedulerReview);
    const context = isEvent ? NO_CONTEXT : checkContext(entry as SchedulerReview);
    if (context !== NO_CONTEXT) contexts.set(builder.length, context);
    return row;
  };
  const log = buildLog(entries, parseEntry, latestTime, builder);
  if (contexts.size === 0) return { log, contexts: [] };
  const order = computeTimeOrder(builder.columns.time);
  return {
    log,
    contexts: Array.from({ length: log.length }, (_, row) => contexts.get(order?.[row] ?? row)),
  };
}

/** The rows in an order that depends only on their content, with one row for each distinct review. */
export function listRows({ log: { columns, cardIds, length }, contexts }: Timeline): Int32Array {
  const { card, time, rating, duration } = columns;
  const compareIdentities = (a: number, b: number): number =>
    compareIds(cardIds[card[a]], cardIds[card[b]]) ||
    getRowKind(rating[a]) - getRowKind(rating[b]) ||
    rating[a] - rating[b];
  const describeRow = (row: number): string => JSON.stringify([duration[row], contexts[row]]);
  const rows = new Int32Array(length);
  let rowCount = 0;
  for (let start = 0, end = 1; start < length; start = end++) {
    while (time[end] === time[start]) end++;
    if (end === start + 1) {
      rows[rowCount++] = start;
      continue;
    }
    const tiedRows = Array.from({ length: end - start }, (_, i) => start + i);
    tiedRows.sort((a, b) => compareIdentities(a, b) || compareIds(describeRow(a), describeRow(b)));
    tiedRows.forEach((row, i) => {
      if (i === 0 || rating[row] >= KIND_OFFSET || compareIdentities(tiedRows[i - 1], row) !== 0)
        rows[rowCount++] = row;
    });
  }
  return rows.subarray(0, rowCount);
}
