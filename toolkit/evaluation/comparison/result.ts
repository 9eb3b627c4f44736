// The result of a model comparison: the best model, its loss reduction, and the sample size checks.

import { formatCount } from "../../data/text";
import {
  describeLossDifference,
  describeRunnerUp,
  describeSample,
  describeUncertainty,
  formatHeadline,
} from "./format";
import type { Standing } from "./ranking";

export interface Summary {
  /** The result as one sentence. */
  headline: string;
  /** Supporting sentences with the figures, one per line. */
  explanation: string;
}

export interface Verdict extends Summary {
  /**
   * "clear" if the best model's loss reduction is statistically significant, else "close".
   * "tooLittle" means insufficient data, or only one model.
   */
  finding: "clear" | "close" | "tooLittle";
  /** The ranking by log loss. Null if `finding` is "tooLittle". */
  prediction: Standing | null;
  /** The ranking by due-date cost. Also null if too few reviews have a cost. */
  dueDates: Standing | null;
}

/** A log with fewer scored reviews gets no ranking, and is excluded from means over learners. */
export const MIN_REVIEWS = 100;
/** With five learners, the probability that all favour one of two equal models exceeds 5%. */
export const MIN_LEARNERS = 6;
export const MIN_CARDS = 20;
/**
 * The minimum count of passes, and of failures. The bootstrap underestimates the variance of rare
 * outcomes.
 */
export const MIN_OUTCOMES = 10;

const ANKI_MODEL = "fsrs6:fitted";

export function createInsufficientDataResult(
  explanation: string,
  headline = "There is too little to judge.",
): Verdict {
  return { finding: "tooLittle", headline, explanation, prediction: null, dueDates: null };
}

export function createSingleModelResult(): Verdict {
  return createInsufficientDataResult(
    "A comparison needs two models or more.",
    "There is nothing to compare.",
  );
}

export function createTooFewLearnersResult(
  learnerCount: number,
  bestModel: string | undefined,
): Verdict {
  const requirement = `That takes ${MIN_LEARNERS} logs with ${MIN_REVIEWS} scored reviews or more, and here there ${learnerCount === 1 ? "is" : "are"} ${learnerCount}.`;
  return createInsufficientDataResult(
    learnerCount > 0 ? `${requirement} On these, ${bestModel} has the least error.` : requirement,
    "There is too little to judge for learners in general.",
  );
}

/**
 * Returns a message for the first count below its minimum, or undefined. Pass `failureCount` when
 * outcomes are predicted.
 */
export function checkSampleSize(
  reviewCount: number,
  cardCount: number,
  failureCount?: number,
): string | undefined {
  const requirements: [found: number, least: number, noun: string][] = [
    [reviewCount, MIN_REVIEWS, "review"],
    [cardCount, MIN_CARDS, "card"],
  ];
  if (failureCount !== undefined)
    requirements.push(
      [failureCount, MIN_OUTCOMES, "failed review"],
      [reviewCount - failureCount, MIN_OUTCOMES, "passed review"],
    );
  return requirements
    .filter(([actualCount, minCount]) => actualCount < minCount)
    .map(
      ([actualCount, minCount, noun]) =>
        `Only ${formatCount(actualCount, noun)} could be scored, and a verdict needs ${minCount}.`,
    )[0];
}

function describeDueDates(ranking: Standing): string {
  const { best, rival, isClear } = ranking;
  const caveat = isClear ? "" : `, but ${describeUncertainty(ranking)}`;
  return `The best due dates are those of ${best}: their cost is ${describeLossDifference(rival)}${caveat}.`;
}

export function createComparisonResult(
  prediction: Standing | null,
  dueDates: Standing | null,
  reviewCount: number,
  samplingUnits: string,
): Verdict {
  if (prediction === null) return createSingleModelResult();
  const { rival, leads, isClear } = prediction;
  const ankiDifference = leads.find(
    (difference) => difference.over === ANKI_MODEL && difference !== rival,
  );
  const sentences = [
    describeRunnerUp(prediction, "error (log loss)"),
    ankiDifference &&
      `It is ${describeLossDifference(ankiDifference, `${ANKI_MODEL}, which Anki uses`)}.`,
    dueDates && describeDueDates(dueDates),
    describeSample(reviewCount, samplingUnits),
  ];
  return {
    finding: isClear ? "clear" : "close",
    headline: formatHeadline(prediction, "recall"),
    explanation: sentences.filter(Boolean).join("\n"),
    prediction,
    dueDates,
  };
}
