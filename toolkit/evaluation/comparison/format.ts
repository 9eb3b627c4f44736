// Formats a model ranking as sentences for learners.

import { formatCount, formatPercent } from "../../data/text";
import { type Lead, type Standing, selectCompetitors } from "./ranking";

const MAX_LISTED_MODELS = 3;

/** The sign of a bound decides the finding, so a bound that would round to 0 gets more digits. */
function formatBound(fraction: number): string {
  if (Math.abs(fraction) >= 0.0005) return formatPercent(fraction);
  return fraction.toLocaleString("en", {
    style: "percent",
    maximumSignificantDigits: 1,
    signDisplay: "negative",
  });
}

export function formatInterval({ low, high }: Lead): string {
  return `${formatBound(low)} to ${formatBound(high)}`;
}

export function describeLossDifference(difference: Lead, modelLabel = difference.over): string {
  return `${formatPercent(difference.gain)} lower than that of ${modelLabel} (95% interval: ${formatInterval(difference)})`;
}

export function describeRunnerUp({ rival }: Standing, metricName: string): string {
  return `Its ${metricName} is ${describeLossDifference(rival, `its nearest rival, ${rival.over}`)}.`;
}

/** `samplingUnits` names the bootstrap's units, such as "300 cards". */
export function describeSample(reviewCount: number, samplingUnits: string): string {
  return `This rests on ${formatCount(reviewCount, "review")}; an interval is the range of results when their ${samplingUnits} are drawn again at random.`;
}

/**
 * Lists the models whose loss difference is not significant. Requires `ranking.isClear` to be
 * false.
 */
export function describeUncertainty(ranking: Standing): string {
  const tiedModels = selectCompetitors(ranking).flatMap(({ over, low }) => (low > 0 ? [] : [over]));
  const names = tiedModels.slice(0, MAX_LISTED_MODELS);
  if (tiedModels.length > MAX_LISTED_MODELS)
    names.push(formatCount(tiedModels.length - MAX_LISTED_MODELS, "other"));
  const formattedNames = new Intl.ListFormat("en-GB").format(names);
  return `its lead over ${formattedNames} could be chance`;
}

/** `task` is the object in "predicts … best", such as "recall". */
export function formatHeadline(ranking: Standing, task: string): string {
  const significance = ranking.isClear
    ? "by more than chance"
    : `but ${describeUncertainty(ranking)}`;
  return `${ranking.best} predicts ${task} best, ${significance}.`;
}
