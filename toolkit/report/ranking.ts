// Report sections for the model ranking and its confidence intervals.

import * as Plot from "@observablehq/plot";
import type { Table } from "../data/table";
import { formatCount, formatPercent } from "../data/text";
import { describeLossDifference } from "../evaluation/comparison/format";
import { type Lead, type Standing, selectCompetitors } from "../evaluation/comparison/ranking";
import { MIN_CARDS, MIN_OUTCOMES, MIN_REVIEWS } from "../evaluation/comparison/result";
import type { Section, Terms } from "./page";
import { ACCENT_COLOR, MUTED_COLOR } from "./style";

/** More models would widen the x axis until small differences were unreadable. */
const MAX_PLOTTED_MODELS = 6;
const ROW_HEIGHT = 42;

/** `metricName` is the display name of the metric that `ranking` is ordered by. */
export function buildRankingSection(
  ranking: Standing,
  metricName: string,
  getTerms: (names: string[]) => Terms,
): Section {
  const { best, rival } = ranking;
  const plottedDifferences = selectCompetitors(ranking).slice(0, MAX_PLOTTED_MODELS);
  const getColor = ({ low }: Lead): string => (low > 0 ? ACCENT_COLOR : MUTED_COLOR);
  return {
    question: `How far ahead is ${best}?`,
    answer: `Its ${metricName} is ${describeLossDifference(rival)}.`,
    text: `Each dot is how much lower its ${metricName} is than that of one of its nearest rivals. The line is the 95% interval: the range that chance leaves open. Where it reaches 0 it is grey, and the lead could be luck.`,
    terms: getTerms([best, rival.over]),
    plot: (isNarrow) => ({
      height: 50 + ROW_HEIGHT * plottedDifferences.length,
      marginTop: 10,
      marginBottom: 40,
      marginLeft: 15,
      marginRight: 15,
      x: {
        label: `Lower ${metricName}`,
        tickFormat: ".1~%",
        ticks: isNarrow ? 4 : 8,
        grid: true,
        nice: true,
      },
      y: { axis: null, domain: plottedDifferences.map(({ over }) => over) },
      marks: [
        Plot.ruleX([0], { stroke: MUTED_COLOR }),
        Plot.ruleY(plottedDifferences, {
          y: "over",
          x1: "low",
          x2: "high",
          stroke: getColor,
          strokeWidth: 2,
          dy: 6,
        }),
        Plot.dot(plottedDifferences, { y: "over", x: "gain", fill: getColor, r: 4, dy: 6 }),
        Plot.text(plottedDifferences, {
          y: "over",
          text: ({ over, gain }) => `${over}: ${formatPercent(gain)}`,
          frameAnchor: "left",
          lineWidth: isNarrow ? 20 : Infinity,
          textOverflow: "ellipsis-middle",
          dx: 4,
          dy: -9,
          fill: "currentColor",
          stroke: "var(--background)",
          strokeWidth: 4,
        }),
      ],
    }),
  };
}

function describeBestModels(rankings: readonly (Standing | null)[]): string {
  const judgedRankings = rankings.filter((ranking) => ranking !== null);
  if (judgedRankings.length === 0) return "No learner can be judged alone.";
  const countTexts = [...Map.groupBy(judgedRankings, ({ best }) => best)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([model, { length }]) => `${model} for ${length}`);
  const unjudgedCount = rankings.length - judgedRankings.length;
  const unjudgedText =
    unjudgedCount > 0
      ? ` The other ${unjudgedCount === 1 ? "log" : unjudgedCount} cannot be judged alone.`
      : "";
  return `Of the ${rankings.length} logs, the best is ${new Intl.ListFormat("en-GB").format(countTexts)}.${unjudgedText}`;
}

/** `rankings` has an element for each row of `table`. */
export const buildLearnerSection = (
  table: Table,
  rankings: readonly (Standing | null)[],
): Section => ({
  question: "What is best for each learner?",
  answer: describeBestModels(rankings),
  table,
  text: `Each row is judged on that learner's cards alone. That takes ${MIN_REVIEWS} reviews of ${MIN_CARDS} cards and, to judge recall, ${MIN_OUTCOMES} passes and ${MIN_OUTCOMES} failures. The lead is over the nearest rival. It is clear where chance cannot explain it, and its 95% interval is in brackets. The last columns give the error of the overall leader and its nearest rival on that learner.`,
});

export function describeScores(noun: string, learnerCount: number, isRanked: boolean): string {
  const orderNote = isRanked
    ? "The best is first."
    : "They are not ranked: with so little to go on, their order would be mostly luck.";
  return `Each is ${learnerCount === 1 ? "" : `a mean over ${formatCount(learnerCount, "learner")}, `}on reviews that the ${noun} had not seen. ${orderNote}`;
}
