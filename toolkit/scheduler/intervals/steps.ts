// Learning steps. A card's step is k at the kth learning step, −k at the kth relearning step, or else 0.

import type { ReviewSettings } from "../settings";

type Steps = Pick<ReviewSettings, "learningSteps" | "relearningSteps">;

/** The delays, in minutes, of the list that `step` belongs to. */
export function getStepList(steps: Steps, step: number): readonly number[] {
  return step > 0 ? steps.learningSteps : steps.relearningSteps;
}

/** Limits `step` to the lists in `steps`. A new card is at the first learning step, if there is one. */
export function getCurrentStep(steps: Steps, step: number, isNew: boolean): number {
  if (isNew) return Math.min(steps.learningSteps.length, 1);
  return step === 0
    ? 0
    : (Math.sign(step) * Math.min(Math.abs(step), getStepList(steps, step).length)) | 0;
}

/** Again restarts the steps, Hard repeats one, Good advances, and Easy ends them. Any pass ends a single step. */
export function getNextStep(steps: Steps, step: number, grade: number): number {
  if (grade === 1) return step > 0 ? 1 : steps.relearningSteps.length > 0 ? -1 : 0;
  const { length } = getStepList(steps, step);
  if (step === 0 || grade === 4 || length === 1) return 0;
  if (grade === 2) return step;
  return Math.abs(step) < length ? step + Math.sign(step) : 0;
}

/** The delay at `step`. Hard at the first step waits halfway to the second, to differ from Again. */
export function getStepMinutes(steps: Steps, step: number, grade: number): number {
  const minutes = getStepList(steps, step);
  const index = Math.abs(step) - 1;
  return grade === 2 && index === 0 ? (minutes[0] + minutes[1]) / 2 : minutes[index];
}

/** The longest delay below `limit` minutes that any grade gives at any step, or 0. */
export function findLongestDelay(steps: Steps, limit: number): number {
  const delays = [1, -1].flatMap((step) => [
    ...getStepList(steps, step),
    getStepMinutes(steps, step, 2),
  ]);
  return Math.max(0, ...delays.filter((delay) => delay < limit));
}

/** The step whose delay is nearest to `minutes`, or 0 if that exceeds an hour and twice the last step. */
export function findNearestStep(steps: Steps, minutes: number, isRelearning: boolean): number {
  const sign = isRelearning ? -1 : 1;
  const delays = getStepList(steps, sign);
  if (minutes > Math.max(60, 2 * (delays.at(-1) ?? 0))) return 0;
  const distances = delays.map((delay) => Math.abs(delay - minutes));
  return (sign * (distances.indexOf(Math.min(...distances)) + 1)) | 0;
}
