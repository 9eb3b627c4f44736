// Replays reviews to each card's final memory state.

import type { CardId } from "../../bindings/checks/ids";
import { checkOptionNames } from "../../bindings/checks/values";
import type { FsrsModel } from "../../bindings/fsrs/memory-state";
import { replayFsrs } from "../../bindings/fsrs/replay";
import { groupRows } from "../data/columns";
import type { FsrsVersion } from "../evaluation/fsrs/versions";
import { toLog } from "../reviews/builder";
import { type DaySettings, resolveCalendar } from "../reviews/calendar";
import { DAY, type ReviewInput } from "../reviews/review";

export interface FsrsCard {
  model: FsrsModel;
  /** In days since the Unix epoch, with a fraction. */
  lastReview: number;
}

export function replayCards(
  { kernel, usesCalendarDays }: FsrsVersion,
  weights: readonly number[],
  reviews: Iterable<ReviewInput>,
  options: DaySettings,
): Map<CardId, FsrsCard> {
  checkOptionNames(options, ["dayStart", "timeZone"]);
  const log = toLog(reviews);
  const calendar = resolveCalendar(log, options);
  const { card, time, rating } = log.columns;
  const { starts, rows } = groupRows(card, log.cardIds.length);
  const getElapsedDays = (from: number, to: number): number =>
    usesCalendarDays ? calendar.getDayIndex(to) - calendar.getDayIndex(from) : (to - from) / DAY;
  // The kernel outputs the state before each review, so each card ends with an entry of rating 0.
  const createColumn = (): Float64Array => new Float64Array(log.length + log.cardIds.length);
  const [elapsedDays, ratings, stability, difficulty, stabilityFast] = Array.from(
    { length: 5 },
    createColumn,
  );
  for (let cardIndex = 0; cardIndex < log.cardIds.length; cardIndex++) {
    for (let i = starts[cardIndex]; i < starts[cardIndex + 1]; i++) {
      ratings[i + cardIndex] = rating[rows[i]];
      elapsedDays[i + cardIndex] =
        i === starts[cardIndex]
          ? -1
          : Math.max(getElapsedDays(time[rows[i - 1]], time[rows[i]]), 0);
    }
  }
  const queryDays = createColumn().fill(Number.NaN);
  replayFsrs(
    kernel,
    weights,
    { elapsedDays, queryDays, ratings },
    { stability, difficulty, stabilityFast },
  );
  return new Map(
    log.cardIds.map((cardId, cardIndex) => {
      const end = starts[cardIndex + 1];
      const model: FsrsModel = {
        stability: stability[end + cardIndex],
        difficulty: difficulty[end + cardIndex],
      };
      if (kernel === "replayFsrs7") model.stabilityFast = stabilityFast[end + cardIndex];
      return [cardId, { model, lastReview: time[rows[end - 1]] / DAY }];
    }),
  );
}
