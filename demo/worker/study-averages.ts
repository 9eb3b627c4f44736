import type { ReviewLog } from "ebisu-wasm/logs";
import { type Day, toDay } from "../formatting/days";

/** Means per study day over the most recent study days. */
export interface StudyAverages {
  cardsPerDay: number;
  /** 0 for a log with no durations. */
  minutesPerDay: number;
}

const WINDOW_DAYS = 30;

/** Averages the last WINDOW_DAYS study days among the first `reviewCount` reviews. */
export function computeStudyAverages(
  { columns: { card, time, duration } }: ReviewLog,
  reviewCount: number,
): StudyAverages {
  const cardsByDay = new Map<Day, Set<number>>();
  let milliseconds = 0;
  for (let row = reviewCount - 1; row >= 0; row--) {
    const day = toDay(time[row]);
    if (!cardsByDay.has(day) && cardsByDay.size === WINDOW_DAYS) break;
    cardsByDay.getOrInsertComputed(day, () => new Set()).add(card[row]);
    milliseconds += duration[row] || 0;
  }
  const cardDayCount = cardsByDay.values().reduce((sum, { size }) => sum + size, 0);
  return {
    cardsPerDay: cardDayCount / cardsByDay.size,
    minutesPerDay: milliseconds / 60_000 / cardsByDay.size,
  };
}
