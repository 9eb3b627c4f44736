// Derives the parameters of a simulated learner from a review log.

import type { Dataset } from "../../toolkit/evaluation/dataset";
import { fitFsrs } from "../../toolkit/evaluation/fsrs/fit";
import { FSRS6, FSRS7 } from "../../toolkit/evaluation/fsrs/versions";

/** Anki's default limit on a recorded duration. It is applied to all logs, to exclude idle time. */
const MAX_DURATION_SECONDS = 60;
/** For a log with no durations. */
const DEFAULT_SECONDS = { new: 30, pass: 9, lapse: 27 };
const MIN_REVIEW_COUNT = 2500;
const MAX_HARD_PROBABILITY = 0.9;

/** A card's first review, or the outcome of its first review on a later day. */
export type ReviewKind = "new" | "pass" | "lapse";

export interface Profile {
  /** The probabilities of Again, Hard, Good and Easy at a card's first review. */
  firstRatings: number[];
  /** The same probabilities at a pass, where that of Again is 0. */
  passRatings: number[];
  /** The mean cost of a review, including the card's later reviews on the same day. */
  seconds: Record<ReviewKind, number>;
  fsrs6Weights: number[];
  fsrs7Weights: number[];
}

/** One card's reviews on one day. `rating` is the first review's. */
interface CardDay {
  kind: ReviewKind;
  rating: number;
  /** In milliseconds, with NaN for a missing value. */
  durations: number[];
}

function groupCardDays({ log, previous, scored }: Dataset): Record<ReviewKind, CardDay[]> {
  const { card, rating, duration } = log.columns;
  const scoredRows = new Set(scored);
  const groups: Record<ReviewKind, CardDay[]> = { new: [], pass: [], lapse: [] };
  const latestByCard: CardDay[] = [];
  for (let row = 0; row < log.length; row++) {
    if (previous[row] < 0 || scoredRows.has(row)) {
      const kind = previous[row] < 0 ? "new" : rating[row] > 1 ? "pass" : "lapse";
      latestByCard[card[row]] = { kind, rating: rating[row], durations: [] };
      groups[kind].push(latestByCard[card[row]]);
    }
    latestByCard[card[row]].durations.push(duration[row]);
  }
  return groups;
}

/** Imputes a missing duration with the mean of the others. Returns NaN if all are missing. */
function computeMeanSeconds(cardDays: readonly CardDay[]): number {
  const durations = cardDays.flatMap((cardDay) => cardDay.durations);
  const seconds = durations
    .filter((duration) => duration > 0)
    .map((duration) => Math.min(duration / 1000, MAX_DURATION_SECONDS));
  const meanPerReview = seconds.reduce((sum, value) => sum + value, 0) / seconds.length;
  return (meanPerReview * durations.length) / cardDays.length;
}

function computeRatingProbabilities(cardDays: readonly CardDay[]): number[] {
  return [1, 2, 3, 4].map(
    (rating) => cardDays.filter((cardDay) => cardDay.rating === rating).length / cardDays.length,
  );
}

/** A smaller log gives an unreliable fit. A learner who mostly presses Hard is likely to use it for failures. */
export function isSimulable(dataset: Dataset): boolean {
  const [, hardProbability] = computeRatingProbabilities(groupCardDays(dataset).pass);
  return dataset.log.length >= MIN_REVIEW_COUNT && hardProbability < MAX_HARD_PROBABILITY;
}

export function createProfile(dataset: Dataset): Profile {
  const groups = groupCardDays(dataset);
  return {
    firstRatings: computeRatingProbabilities(groups.new),
    passRatings: computeRatingProbabilities(groups.pass),
    seconds: {
      new: computeMeanSeconds(groups.new) || DEFAULT_SECONDS.new,
      pass: computeMeanSeconds(groups.pass) || DEFAULT_SECONDS.pass,
      lapse: computeMeanSeconds(groups.lapse) || DEFAULT_SECONDS.lapse,
    },
    fsrs6Weights: fitFsrs(FSRS6, dataset),
    fsrs7Weights: fitFsrs(FSRS7, dataset),
  };
}
