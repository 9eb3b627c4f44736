// The HTML report of the `time` command.

import * as Plot from "@observablehq/plot";
import { BUCKET_WIDTH, type TimeScore } from "../review-time/scores";
import type { LearnerTimes, TimeSummary } from "../review-time/summary";
import { buildBucketTable, buildLearnerTable, buildTimeTable } from "../review-time/tables";
import { describeCurveErrors, describeDurationTrend } from "./answers";
import { getMethodTerms, TIME_TERMS } from "./glossary";
import { buildPage, type Section } from "./page";
import { buildLearnerSection, buildRankingSection, describeScores } from "./ranking";
import { buildRunSections, describeLearners, type RunReport } from "./run";
import { ACCENT_COLOR, MUTED_COLOR } from "./style";
import { TIME_HEADING } from "./title";

/** Buckets with fewer reviews are too noisy to plot. */
const MIN_BUCKET_REVIEWS = 30;

const getPlottedBuckets = ({ buckets }: TimeScore) =>
  buckets
    .filter(({ reviews }) => reviews >= MIN_BUCKET_REVIEWS)
    .map((bucket) => ({ ...bucket, x: bucket.recall + BUCKET_WIDTH / 2 }));

function buildLineMarks(score: TimeScore): Plot.Markish[] {
  return [
    Plot.line(getPlottedBuckets(score), {
      x: "x",
      y: "trueMean",
      stroke: MUTED_COLOR,
      strokeDasharray: "4 3",
    }),
    Plot.line(getPlottedBuckets(score), { x: "x", y: "predictedMean", stroke: ACCENT_COLOR }),
  ];
}

function buildRecallSections(scores: readonly TimeScore[], isSingleLearner: boolean): Section[] {
  const [bestScore] = scores;
  const buildScales = (ticks: number, plottedScores: readonly TimeScore[]): Plot.PlotOptions => {
    const means = plottedScores
      .flatMap(getPlottedBuckets)
      .flatMap((bucket) => [bucket.trueMean, bucket.predictedMean]);
    return {
      x: { label: "Recall", tickFormat: ".0%", ticks },
      y: { label: "Seconds", domain: [0, Math.max(...means)], nice: true, ticks, grid: true },
    };
  };
  const normalizationNote = isSingleLearner
    ? ""
    : " Each learner's times are first brought to a common pace, so that slow learners do not bend the curve.";
  return [
    {
      question: "Do weaker cards take longer?",
      answer: describeDurationTrend(getPlottedBuckets(bestScore)),
      text: `The mean seconds of an answer, by the chance of recall that FSRS-7 gave the card. The dashed line is the truth, and the solid one is ${bestScore.method}. It aims at the middle time, which a few slow answers leave below the mean.${normalizationNote}`,
      plot: () => ({
        ...buildScales(5, [bestScore]),
        height: 300,
        marginTop: 26,
        marginBottom: 40,
        marks: [
          ...buildLineMarks(bestScore),
          Plot.dot(getPlottedBuckets(bestScore), { x: "x", y: "trueMean", fill: MUTED_COLOR }),
        ],
      }),
    },
    {
      heading: `The same in figures, for ${bestScore.method}`,
      text: "A ratio compares a row's mean time with that of the row from 0.85 to 0.90.",
      table: buildBucketTable(bestScore),
    },
    {
      question: "Does each method follow that curve?",
      answer: describeCurveErrors(scores, getPlottedBuckets),
      text: "The dashed line is the true mean again, and the solid one is the method's.",
      panels: scores.map((score) => ({
        title: score.method,
        plot: { ...buildScales(2, scores), marks: buildLineMarks(score) },
      })),
    },
  ];
}

export function renderTimePage(report: RunReport<LearnerTimes> & TimeSummary): string {
  const { finished, included, scores, verdict, standing: ranking, isRanked } = report;
  const isSingleLearner = finished.length === 1;
  return buildPage(TIME_HEADING, describeLearners(report), verdict, [
    ranking ? buildRankingSection(ranking, "MAE", getMethodTerms) : undefined,
    {
      heading: "Every method's scores",
      text: describeScores("method", included.length, isRanked),
      table: buildTimeTable(scores),
      terms: TIME_TERMS,
    },
    isSingleLearner
      ? undefined
      : buildLearnerSection(
          buildLearnerTable(finished, report),
          finished.map(({ result }) => result.standing),
        ),
    {
      heading: "The methods",
      text: "Those other than log_duration are from the open-spaced-repetition time benchmark.",
      terms: getMethodTerms(scores.map(({ method }) => method)),
    },
    ...(isRanked && getPlottedBuckets(scores[0]).length > 0
      ? buildRecallSections(scores, included.length === 1)
      : []),
    ...buildRunSections(report),
  ]);
}
