// The HTML report of the `evaluate` command: the comparison result, then the supporting data.

import type { Table } from "../data/table";
import type { Grid } from "../evaluation/grid";
import type { LearnerProfile } from "../evaluation/profile";
import { buildLearnerTable, buildScoreTable, type EvaluationSummary } from "../evaluation/summary";
import { getModelTerms, SCORE_TERMS } from "./glossary";
import {
  buildCalibrationSection,
  buildCardLossSection,
  buildForgettingCurveSection,
  buildGridSection,
  buildGrowthSection,
} from "./model-plots";
import { buildPage, type Section } from "./page";
import { buildLearnerSection, buildRankingSection, describeScores } from "./ranking";
import { buildRunSections, describeLearners, type RunReport } from "./run";
import { EVALUATION_HEADING } from "./title";

export interface EvaluationReport extends RunReport<LearnerProfile>, EvaluationSummary {
  /** The grid search of the first included learner. */
  grid?: Grid;
  /**
   * Set only for a single learner: the table that `rank` prints, or the reason that it is
   * unavailable.
   */
  weakest?: { time: number; table: Table } | string;
}

function buildWeakestCardsSection(weakest: NonNullable<EvaluationReport["weakest"]>): Section {
  const question = "Which cards are most likely forgotten?";
  const text = "Deleted, suspended and reset cards are left out.";
  if (typeof weakest === "string")
    return { question, answer: `None can be listed: ${weakest}.`, text };
  const day = new Date(weakest.time).toISOString().slice(0, 10);
  return {
    question,
    answer: `These have the lowest chance of recall on ${day}.`,
    text: `The chances are the scheduler's, as ebisu-wasm rank lists them. ${text}`,
    table: weakest.table,
  };
}

export function renderEvaluationPage(report: EvaluationReport): string {
  const { finished, included, models, verdict, isRanked, grid, weakest } = report;
  const isSingleLearner = finished.length === 1;
  return buildPage(EVALUATION_HEADING, describeLearners(report), verdict, [
    verdict.prediction
      ? buildRankingSection(verdict.prediction, "log loss", getModelTerms)
      : undefined,
    {
      heading: "Every model's scores",
      text: describeScores("model", included.length, isRanked),
      table: buildScoreTable(models),
      terms: SCORE_TERMS,
    },
    isSingleLearner
      ? undefined
      : buildLearnerSection(
          buildLearnerTable(finished, report),
          finished.map(({ result }) => result.verdict.prediction),
        ),
    weakest === undefined ? undefined : buildWeakestCardsSection(weakest),
    {
      heading: "The models",
      text: 'A name that ends in ":fitted" was tuned to the learner. The same name without it has the published settings.',
      terms: getModelTerms(models.map(({ model }) => model)),
    },
    ...(isRanked
      ? [
          buildCalibrationSection(models),
          buildForgettingCurveSection(models),
          buildCardLossSection(models),
          grid && buildGridSection(grid, included[0].name),
          buildGrowthSection(),
        ]
      : []),
    ...buildRunSections(report),
  ]);
}
