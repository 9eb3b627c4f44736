// Sentences about a workload. Every cost in them is derived from its `dailyCosts`.

import { computeMean, computeSum, interpolate } from "./statistics";
import { formatCount, formatInteger, formatMinutes, formatPercent } from "./text";

export interface WorkloadCosts {
  /** "minute" if the log has durations. */
  unit: "minute" | "answer";
  /** Per day from today, including the backlog. */
  dailyCosts: number[];
  /** The existing cards that were due before today, and the days until all are reviewed. */
  overdueCount: number;
  catchUpDays: number;
  /** The expected number of cards recalled at the end. */
  expectedRecallCount: number;
}

/** A smaller relative difference in cost is within the simulation's sampling error. */
const MIN_SIGNIFICANT_SAVING = 0.03;

export function formatCost(cost: number, unit: WorkloadCosts["unit"]): string {
  if (unit === "minute") return formatMinutes(cost);
  return cost > 0 && cost < 0.5 ? "under one answer" : formatCount(cost, unit);
}

export function describeBacklog({
  unit,
  dailyCosts,
  overdueCount,
  catchUpDays,
}: WorkloadCosts): string {
  if (overdueCount === 0) return "No card is overdue.";
  const [catchUpCosts, laterCosts] = [
    dailyCosts.slice(0, catchUpDays),
    dailyCosts.slice(catchUpDays),
  ];
  const formatDailyCost = (costs: number[]): string => formatCost(computeMean(costs), unit);
  const catchUpText =
    catchUpDays === 1
      ? `Catching up today takes ${formatDailyCost(catchUpCosts)}`
      : `Catching up over ${catchUpDays} days takes ${formatDailyCost(catchUpCosts)} a day`;
  const laterText =
    laterCosts.length > 0 ? ` After that, expect ${formatDailyCost(laterCosts)} a day.` : "";
  return `${formatCount(overdueCount, "card")} ${overdueCount === 1 ? "is" : "are"} overdue. ${catchUpText}, with your other reviews.${laterText}`;
}

/**
 * Compares costs at equal recall, by interpolating `adaptiveWorkloads`, which are in ascending order
 * of retention. At equal retention, the two policies end with different recall.
 */
export function describeSaving(fixed: WorkloadCosts, adaptiveWorkloads: WorkloadCosts[]): string {
  const { unit, expectedRecallCount } = fixed;
  const fixedCost = computeSum(fixed.dailyCosts);
  const fixedText = `would take ${formatCost(fixedCost, unit)}, and you would know about ${formatCount(expectedRecallCount, "card")}.`;
  const adaptiveCost = interpolate(
    adaptiveWorkloads.map((row) => [row.expectedRecallCount, computeSum(row.dailyCosts)]),
    expectedRecallCount,
  );
  if (adaptiveCost === undefined) {
    const isAboveTable = adaptiveWorkloads.every(
      (row) => row.expectedRecallCount < expectedRecallCount,
    );
    return `${fixedText} That is ${isAboveTable ? "more" : "fewer"} than in any row above, so no saving can be given.`;
  }
  const saving = 1 - adaptiveCost / fixedCost;
  if (!(Math.abs(saving) >= MIN_SIGNIFICANT_SAVING))
    return `${fixedText} Knowing as many costs about the same with adaptive retention.`;
  const outcomeText =
    saving > 0
      ? `which saves you about ${formatPercent(saving)}`
      : `which is ${formatInteger(-100 * saving)}% more, so it saves you nothing over this time`;
  return `${fixedText} Adaptive retention gets you as many in about ${formatCost(adaptiveCost, unit)}, ${outcomeText}.`;
}
