// Selects the durations that are valid measurements of review time.

import { filterRows } from "../data/columns";
import type { Dataset } from "../evaluation/dataset";
import type { ReviewLog } from "../reviews/log";
import { MINUTE } from "../reviews/review";

const SECOND = 1000;
const MAX_DURATION_MS = 30 * MINUTE;
const CAP_RATIO = 10;

/** Returns each distinct duration with its count, in ascending order of duration. */
function countFrequencies(durations: Float64Array): { value: number; count: number }[] {
  const sortedDurations = durations.filter(isTimed).sort();
  const frequencies = [];
  for (let start = 0, end = 0; start < sortedDurations.length; start = end) {
    while (sortedDurations[end] === sortedDurations[start]) end++;
    frequencies.push({ value: sortedDurations[start], count: end - start });
  }
  return frequencies;
}

/**
 * Returns the timer caps in `durations`. Apps truncate durations at a configurable cap. A spike is
 * an integer number of seconds at least CAP_RATIO times as frequent as any value within a second of
 * it. The spikes are caps if one is also CAP_RATIO times as frequent as every non-spike value.
 */
function detectTimerCaps(durations: Float64Array): number[] {
  const frequencies = countFrequencies(durations);
  const spikes = frequencies.filter(({ value, count }, i) => {
    // The minimum duration cannot be a cap.
    if (i === 0 || value % SECOND !== 0 || count < CAP_RATIO) return false;
    return frequencies
      .slice(Math.max(i - SECOND, 0), i + SECOND + 1)
      .every(
        (neighbor) =>
          neighbor.value === value ||
          Math.abs(neighbor.value - value) > SECOND ||
          count >= CAP_RATIO * neighbor.count,
      );
  });
  const maxNonSpikeCount = frequencies.reduce(
    (maxCount, frequency) =>
      frequency.count > maxCount && !spikes.includes(frequency) ? frequency.count : maxCount,
    1,
  );
  return spikes.some(({ count }) => count >= CAP_RATIO * maxNonSpikeCount)
    ? spikes.map(({ value }) => value)
    : [];
}

export function isTimed(duration: number): boolean {
  return duration > 0 && duration <= MAX_DURATION_MS;
}

export function hasDurations(log: ReviewLog): boolean {
  return log.columns.duration.some(isTimed);
}

/** Returns a predicate for the durations that are valid for training and scoring. */
export function createDurationFilter(
  log: ReviewLog,
  underSeconds = Infinity,
): (duration: number) => boolean {
  if (!hasDurations(log))
    throw new RangeError("the log has no durations, so review times cannot be predicted");
  const caps = detectTimerCaps(log.columns.duration);
  return (duration) =>
    isTimed(duration) && !caps.includes(duration) && duration < SECOND * underSeconds;
}

export interface RowChoice {
  /** Whether to include each card's first review. Default false. */
  firstReviews?: boolean;
  /** Include only reviews with a duration below this many seconds. */
  underSeconds?: number;
}

export function selectTimedRows(
  { log, previous }: Dataset,
  { firstReviews = false, underSeconds }: RowChoice,
): Int32Array {
  const isUsable = createDurationFilter(log, underSeconds);
  const { duration } = log.columns;
  return filterRows(
    log.length,
    (row) => (firstReviews || previous[row] >= 0) && isUsable(duration[row]),
  );
}
