// Anki's rules for which rows of its revlog make up a card's history.

import type { CardId } from "../../../bindings/checks/ids";
import { argsort } from "../../../bindings/math/argsort";
import { filterRows, GrowingColumns } from "../../data/columns";
import { LogBuilder, MAX_REVIEWS, selectRows } from "../../reviews/builder";
import type { LogFacts, ReviewLog } from "../../reviews/log";
import type { CardSchedule, DueTime, InitialState } from "../../reviews/metadata";
import { estimateInitialState } from "./initial-state";

// The values of revlog.type.
const LEARNING = 0;
const RELEARNING = 2;
const FILTERED = 3;
const MANUAL = 4;

/** The type stored for an unrated row that invalidates the card's earlier history. */
const RESET = 255;

// States of the backward scan over a card's rows.
const AFTER_LEARNING = 0;
const IN_LEARNING = 1;
const ENDED_COMPLETE = 2;
const ENDED_INCOMPLETE = 3;

export class RevlogBuilder {
  private readonly builder = new LogBuilder();
  /** Each row's type, factor, last interval and interval. */
  private readonly scheduling = new GrowingColumns(4, MAX_REVIEWS);
  private readonly excludedCounts = { cramming: 0, manual: 0, beforeReset: 0, repeated: 0 };

  /** The first scheduler had three buttons while learning: 2 was Good, and 3 Easy. */
  constructor(private readonly isFirstScheduler: boolean) {}

  add(
    id: CardId,
    time: number,
    ease: number,
    duration: number,
    type: number,
    factor: number,
    lastInterval = 0,
    interval = 0,
  ): void {
    const isReset = type === MANUAL && factor === 0;
    if (isReset || ease === 0) {
      this.excludedCounts.manual++;
      if (!isReset) return;
    } else if (type === FILTERED && factor === 0) {
      this.excludedCounts.cramming++;
      return;
    }
    const hasThreeButtons = this.isFirstScheduler && (type === LEARNING || type === RELEARNING);
    const rating = hasThreeButtons && (ease === 2 || ease === 3) ? ease + 1 : ease;
    this.builder.add(id, time, rating, duration >= 0 ? duration : Number.NaN);
    const storedType = isReset ? RESET : Math.min(Math.abs(type), RESET - 1);
    this.scheduling.add([storedType, factor, lastInterval, interval]);
  }

  /**
   * Builds the log from each card's rows since its last reset or its last run of learning steps.
   * `dueTimes` are those of the collection's cards.
   */
  finish(
    metadata: Partial<LogFacts> = {},
    dueTimes: ReadonlyMap<CardId, DueTime> = new Map(),
  ): ReviewLog {
    const [types, factors, lastIntervals, intervals] = this.scheduling.columns;
    const { columns, cardIds } = this.builder;
    const order = argsort(columns.time);
    const scanStates = new Uint8Array(cardIds.length).fill(AFTER_LEARNING);
    const isIncluded = new Uint8Array(order.length);
    const restarted = new Map<CardId, number>();
    for (let i = order.length - 1; i >= 0; i--) {
      const card = columns.card[order[i]];
      const type = types[order[i]];
      if (scanStates[card] === AFTER_LEARNING && type === RESET)
        scanStates[card] = ENDED_INCOMPLETE;
      else if (scanStates[card] === AFTER_LEARNING && type === LEARNING)
        scanStates[card] = IN_LEARNING;
      else if (scanStates[card] === IN_LEARNING && type !== LEARNING)
        scanStates[card] = ENDED_COMPLETE;
      if (scanStates[card] < ENDED_COMPLETE) isIncluded[i] = 1;
      else if (type !== RESET) {
        this.excludedCounts.beforeReset++;
        restarted.getOrInsert(cardIds[card], columns.time[order[i]]);
      }
    }
    const rows = filterRows(order.length, (i) => isIncluded[i] === 1).map((i) => order[i]);
    const incomplete = new Set<CardId>();
    const initialStates = new Map<CardId, InitialState>();
    const lastReviews = new Float64Array(cardIds.length).fill(Number.NaN);
    for (const row of rows) {
      const card = columns.card[row];
      const isFirstRow = Number.isNaN(lastReviews[card]);
      lastReviews[card] = columns.time[row];
      if (!isFirstRow || scanStates[card] === IN_LEARNING || scanStates[card] === ENDED_COMPLETE)
        continue;
      incomplete.add(cardIds[card]);
      const initialState = estimateInitialState(columns.time[row], {
        factor: factors[row],
        lastInterval: lastIntervals[row],
        interval: intervals[row],
      });
      if (initialState !== undefined) initialStates.set(cardIds[card], initialState);
    }
    const schedules = new Map<CardId, CardSchedule>();
    cardIds.forEach((id, card) => {
      const dueTime = dueTimes.get(id);
      if (dueTime !== undefined && !Number.isNaN(lastReviews[card]))
        schedules.set(id, { ...dueTime, lastReview: lastReviews[card] });
    });
    const { excludedCounts: leftOut } = this;
    return selectRows(columns, cardIds, rows, {
      ...metadata,
      leftOut,
      incomplete,
      restarted,
      initialStates,
      schedules,
    });
  }
}
