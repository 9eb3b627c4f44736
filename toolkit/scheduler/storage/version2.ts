// Migrates format 2. Its curve and features are today's, so recall does not change.

import { checkList } from "../../../bindings/checks/lists";
import { checkObject } from "../../../bindings/checks/values";
import { FEATURES } from "../../../bindings/scheduler/features";
import { MemoryState } from "../../../bindings/scheduler/memory-state";
import { checkNumbers } from "../../data/stored";
import type { Calendar } from "../../reviews/calendar";
import { checkTime } from "../../reviews/checks";
import { DAY } from "../../reviews/review";
import { CardAggregate } from "../events/aggregate";
import { checkOptionalId } from "../events/context";
import { HistoryEvent, Kind } from "../events/event";
import type { LearnerState } from "../model/learner";
import { getDefaultParameters, type SchedulerParameters, VERSION } from "../model/parameters";
import { type Belief, checkWeights } from "../model/posterior";
import { checkFlag, checkMaxLength } from "../settings";
import { createCheckpoint } from "./event-codec";
import { type CardState, checkDocumentedFields } from "./row";

export interface Version2Card extends CardState {
  pinned?: boolean;
  /** The original times of up to four reviews that were re-dated. */
  misdated?: number[];
  memory: number[];
  /** The model's 24 numbers before `answers`, ending with the last review time. */
  earlier: number[];
  /** Up to four reviews, each starting with its time and rating. */
  answers: number[][];
}

interface Version2Learner extends Pick<LearnerState, "lastReview" | "stamp" | "belief"> {
  settled: number[];
  habits: number[];
}

/** The start of a card's `memory`. */
const MEMORY_FIELDS = [
  "logFast",
  "logMiddle",
  "logSlow",
  "ease",
  "maxPassedDays",
  "lastElapsedDays",
  "ageDays",
  "hardFraction",
  "easyFraction",
  "meanDurationResidual",
  "passDurationResidual",
  "laterDurationResidual",
  "meanExcessFailureRate",
] as const;
/** The bias of format 2's default learner. */
const DEFAULT_BIAS = 1.7874;
/** Format 2 did not count a fit's reviews, so a fitted learner is taken to be an established one. */
const FITTED_REVIEW_COUNT = 1000;

/** A `belief` that no review has updated is replaced by today's default, at the same relative bias. */
function migratePosterior(name: string, belief: Belief, reviewCount: number): Belief {
  checkObject(name, belief);
  const defaults = getDefaultParameters().toJSON().belief;
  if (belief.time !== defaults.time) return { ...belief, reviewCount };
  const { slot } = FEATURES.bias;
  defaults.weights[slot] += checkWeights(`${name}.weights`, belief.weights)[slot] - DEFAULT_BIAS;
  return { ...defaults, reviewCount };
}

/** `fit` never changed the network, so it is replaced by today's. */
export function migrateParameters({
  belief,
  spans,
  dynamics,
}: SchedulerParameters): SchedulerParameters {
  const reviewCount = checkList("parameters.spans", spans) > 0 ? FITTED_REVIEW_COUNT : 0;
  return {
    ...getDefaultParameters().toJSON(),
    dynamics,
    spans,
    belief: migratePosterior("parameters.belief", belief, reviewCount),
  };
}

export function migrateLearner(stored: unknown): LearnerState {
  const { lastReview, stamp, belief, settled, habits } = stored as Version2Learner;
  const statistics = checkNumbers("learner.habits", habits, 9).slice(0, 8);
  const posterior = migratePosterior(
    "learner.belief",
    belief,
    Math.max(statistics[0], stamp === 0 ? 0 : FITTED_REVIEW_COUNT),
  );
  const smoothedWeights =
    posterior.weights === belief.weights
      ? checkWeights("learner.settled", settled)
      : posterior.weights;
  return {
    version: VERSION,
    lastReview,
    stamp,
    belief: posterior,
    smoothedWeights,
    statistics: [...statistics, 0, 0],
  };
}

/** Returns a card with the documented fields of `row`, which is of any format, and the state `memory`. */
export function createMigratedCard(
  row: CardState,
  memory: MemoryState,
  calendar: Calendar,
): CardAggregate {
  const { lastReview, reviews, lapses, ...fields } = checkDocumentedFields(row);
  return Object.assign(new CardAggregate(), fields, {
    memory: Object.assign(memory, { lastReview, reviewCount: reviews, lapseCount: lapses }),
    lastDay: calendar.getDayIndex(lastReview),
    deckId: checkOptionalId("deckId", row.deckId),
    noteId: checkOptionalId("noteId", row.noteId),
  });
}

/** The longest elapsed time that ended in a pass, since the last failure among the stored reviews. */
function findLongestPassDays({ earlier, answers }: Version2Card): number {
  let previousTime =
    checkList("earlier", earlier) === 0 ? Infinity : checkNumbers("earlier", earlier, 24)[23];
  let longestDays = 0;
  for (const answer of checkMaxLength("answers", answers, 4)) {
    const [time, rating] = checkNumbers("an item of answers", answer, 7);
    longestDays = rating === 1 ? 0 : Math.max(longestDays, (time - previousTime) / DAY);
    previousTime = time;
  }
  return longestDays;
}

/** Returns the events that stand for `row`, in order. */
export function migrateCard(row: Version2Card, calendar: Calendar): HistoryEvent[] {
  const values = checkNumbers("memory", row.memory, 21, 1e7);
  const memory = new MemoryState();
  MEMORY_FIELDS.forEach((name, i) => {
    memory[name] = values[i];
  });
  const [intervalDays, firstRating, dayRating, passCount, step, lastRating] = values
    .slice(15)
    .map((value, i) => (i > 0 ? Math.trunc(value) : value));
  // An imported card that has had no review has no last rating.
  const isImported = firstRating !== 0 && lastRating === 0;
  Object.assign(memory, {
    firstRating,
    dayRating,
    passCount: Math.max(passCount, 0),
    lastRating: isImported ? 3 : lastRating,
  });
  const card = createMigratedCard(row, memory, calendar);
  card.step = step;
  card.isEstimate = isImported;
  card.isDueManual = checkFlag("pinned", row.pinned);
  const longestPassDays = findLongestPassDays(row);
  card.longestPassDays = row.answers.length === 0 ? Math.max(intervalDays, 0) : longestPassDays;
  const checkpoint = createCheckpoint(Kind.migration, card);
  // A re-dated review keeps its identity, under each rating, so that a resend is a duplicate.
  const redatedReviews = checkMaxLength("misdated", row.misdated ?? [], 4).flatMap((stored) => {
    const time = checkTime("misdated", stored);
    const fields = {
      effectiveTime: Math.min(checkpoint.time - 1, time),
      day: calendar.getDayIndex(time),
      logFactor: 0,
      digest: 0,
      due: time,
    };
    return [1, 2, 3, 4].map((rating) =>
      Object.assign(new HistoryEvent(Kind.review, time), fields, { rating }),
    );
  });
  return [...redatedReviews, checkpoint];
}
