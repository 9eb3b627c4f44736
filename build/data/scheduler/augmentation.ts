// Data augmentation, so that the network does not overfit the training learners' settings and
// rating patterns.

import type { History, TrainingReview } from "./examples";

/** All elapsed times are scaled by one factor, from 1 / MAX_TIME_SCALE to MAX_TIME_SCALE. */
const MAX_TIME_SCALE = 2.5;
/** The fraction of histories whose extra learning steps are removed. */
const STEP_REMOVAL_RATE = 0.4;
/** The fraction of passes whose rating is resampled. */
const RATING_NOISE_RATE = 0.05;

function removeLearningSteps(history: History): History {
  const filtered: History = [];
  for (const step of history) {
    const last = filtered.at(-1);
    if (last === undefined || last.rating === 1 || step.rating === 1 || step.isLaterDay)
      filtered.push(step);
    else filtered[filtered.length - 1] = { ...last, lossTerms: step.lossTerms };
  }
  return filtered;
}

/** Hard and Easy become Good. Good becomes each of them with probability 0.15. */
function resampleRating(rating: number, uniform: number): number {
  if (rating !== 3) return rating === 1 ? 1 : 3;
  return uniform < 0.15 ? 2 : uniform < 0.3 ? 4 : 3;
}

export function augmentHistory(history: History, random: () => number): History {
  const timeScale = MAX_TIME_SCALE ** (2 * random() - 1);
  const augmentReview = ({
    time,
    rating,
    isLaterDay,
    lossTerms,
  }: TrainingReview): TrainingReview => ({
    time: timeScale * time,
    rating: random() < RATING_NOISE_RATE ? resampleRating(rating, random()) : rating,
    isLaterDay,
    lossTerms: lossTerms.map((term) => {
      const { days, slope, strength, offset } = term;
      return {
        days: timeScale * days,
        slope,
        strength,
        offset,
        getDerivative: (logOdds) => term.getDerivative(logOdds),
      };
    }),
  });
  return (random() < STEP_REMOVAL_RATE ? removeLearningSteps(history) : history).map(augmentReview);
}
