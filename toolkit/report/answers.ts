// The answer in words to each plot's question, computed from the plotted data.

import { computeMean } from "../data/statistics";
import { formatPercent } from "../data/text";
import { CURVE_DAYS, type ModelProfile, QUANTILE_COUNT } from "../evaluation/profile";
import type { Bucket, TimeScore } from "../review-time/scores";

/** Returns the elements of `items` with the lowest and the highest key. */
function findExtremes<Item>(items: readonly Item[], getKey: (item: Item) => number): [Item, Item] {
  const sortedItems = items.toSorted((a, b) => getKey(a) - getKey(b));
  return [sortedItems[0], sortedItems[sortedItems.length - 1]];
}

const formatSignificant = (value: number): string =>
  value.toLocaleString("en", { maximumSignificantDigits: 2 });

/** A mean absolute calibration error below this counts as calibrated. */
const MAX_CALIBRATION_ERROR = 0.03;

export function describeCalibration(models: readonly ModelProfile[]): string {
  const getError = ({ calibration }: ModelProfile): number =>
    computeMean(
      calibration.map(([, { predicted, observed }]) => Math.abs(predicted - observed)),
      calibration.map(([, { count }]) => count),
    );
  const formatError = (model: ModelProfile): string => (100 * getError(model)).toFixed(1);
  const [leader] = models;
  const [, worst] = findExtremes(models, getError);
  const leaderText = `${getError(leader) < MAX_CALIBRATION_ERROR ? "Yes" : "Only roughly"} for ${leader.model}: its chances are off by ${formatError(leader)} points in a hundred, on average.`;
  return worst === leader
    ? leaderText
    : `${leaderText} Those of ${worst.model} are furthest off, by ${formatError(worst)}.`;
}

export function describeForgetting(models: readonly ModelProfile[]): string {
  const index = CURVE_DAYS.findIndex((days) => days >= 30);
  const getRecall = ({ curve }: ModelProfile): number => curve[index];
  const [leader, ...others] = models;
  const leaderText = `After ${CURVE_DAYS[index]} days, ${leader.model} gives it a chance of ${formatPercent(getRecall(leader))}.`;
  if (others.length === 0) return leaderText;
  const extremeTexts = [...new Set(findExtremes(others, getRecall))].map(
    (model) => `${formatPercent(getRecall(model))} for ${model.model}`,
  );
  return `${leaderText} ${others.length > 1 ? "The others run from" : "It is"} ${extremeTexts.join(" to ")}.`;
}

export function describeLossConcentration({ model, cardLosses }: ModelProfile): string {
  // The maximum is one card's loss, so the top interval is represented by its lower quantile.
  const intervalLosses = cardLosses
    .slice(0, -1)
    .map((loss, i) => (i === QUANTILE_COUNT - 1 ? loss : (loss + cardLosses[i + 1]) / 2));
  const worstFifth = intervalLosses.slice(0.8 * QUANTILE_COUNT);
  const fraction = (0.2 * computeMean(worstFifth)) / computeMean(intervalLosses);
  const fractionText = fraction > 0.95 ? "nearly all" : `about ${5 * Math.round(20 * fraction)}%`;
  return `${fraction > 0.5 ? "Mostly a few" : "It is spread widely"}: the worst fifth of the cards hold ${fractionText} of the error of ${model}.`;
}

/** `points` are pairs of a pass count and the factor by which the halflife has grown. */
export function describeGrowth(
  lines: readonly { title: string; points: [number, number][] }[],
): string {
  const finalPoints = lines.map(({ title, points }) => ({
    title,
    point: points[points.length - 1],
  }));
  const [slowest, fastest] = findExtremes(finalPoints, ({ point }) => point[1]);
  return `It fools ${fastest.title} most: after ${fastest.point[0]} passes, it thinks that the memory lasts ${formatSignificant(fastest.point[1])} times as long. It fools ${slowest.title} least, at ${formatSignificant(slowest.point[1])} times.`;
}

/** A relative difference in duration below this counts as none. */
const MIN_DURATION_DIFFERENCE = 0.1;

export function describeDurationTrend(buckets: readonly Bucket[]): string {
  if (buckets.length < 2) return "The reviews are too alike in recall to tell.";
  const [weakest, strongest] = findExtremes(buckets, ({ recall }) => recall);
  const difference = weakest.trueMean / strongest.trueMean - 1;
  const finding =
    Math.abs(difference) < MIN_DURATION_DIFFERENCE ? "Hardly" : difference > 0 ? "Yes" : "No";
  return `${finding}: an answer takes ${weakest.trueMean.toFixed(1)} seconds on the weakest cards plotted, and ${strongest.trueMean.toFixed(1)} on the strongest.`;
}

export function describeCurveErrors(
  scores: readonly TimeScore[],
  getBuckets: (score: TimeScore) => Bucket[],
): string {
  const getError = (score: TimeScore): number =>
    computeMean(
      getBuckets(score).map(({ trueMean, predictedMean }) => Math.abs(trueMean - predictedMean)),
    );
  const [nearest, furthest] = findExtremes(
    scores.filter((score) => getBuckets(score).length > 0),
    getError,
  );
  const nearestText = `The line of ${nearest.method} is ${getError(nearest).toFixed(1)} seconds from the true one, on average.`;
  return nearest === furthest
    ? nearestText
    : `${nearestText} That is the nearest, and ${furthest.method} is furthest, at ${getError(furthest).toFixed(1)}.`;
}
