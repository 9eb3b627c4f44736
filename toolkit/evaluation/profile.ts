// One learner's results for the report, compact enough to serialize as one JSON line.

import { computeQuantile } from "../data/statistics";
import { type Bin, computeBinMeans } from "../learning/losses";
import { toLog } from "../reviews/builder";
import type { ReviewLog } from "../reviews/log";
import { HOUR, type Review } from "../reviews/review";
import type { Verdict } from "./comparison/result";
import { compareEvaluations } from "./comparison/single-learner";
import { createDataset, Dataset } from "./dataset";
import { type EvaluateOptions, type Evaluation, evaluateModels, type Score } from "./evaluate";

export interface ModelProfile extends Score {
  /** The mean prediction and outcome per prediction bin. */
  calibration: [number, Bin][];
  /** Quantiles, from 0 to 1, of each card's summed focal loss. */
  cardLosses: number[];
  /** Recall at each of `CURVE_DAYS`, after two Good ratings three days apart. */
  curve: number[];
}

export interface LearnerProfile {
  scores: ModelProfile[];
  verdict: Verdict;
}

export const CURVE_DAYS = Array.from({ length: 13 }, (_, i) => Math.round(1.8 ** i));
export const QUANTILE_COUNT = 40;

const roundValue = (value: number): number => Number(value.toPrecision(4));

function computeCardLossQuantiles(data: Dataset, focalLosses: Float64Array): number[] {
  const lossByCard = new Map<number, number>();
  data.scored.subarray(-focalLosses.length).forEach((row, i) => {
    const card = data.log.columns.card[row];
    lossByCard.set(card, (lossByCard.get(card) ?? 0) + focalLosses[i]);
  });
  const sortedLosses = Float64Array.from(lossByCard.values()).sort();
  return Array.from({ length: QUANTILE_COUNT + 1 }, (_, i) =>
    roundValue(computeQuantile(sortedLosses, i / QUANTILE_COUNT)),
  );
}

async function computeForgettingCurve(
  { calendar }: Dataset,
  { model, parameters }: Evaluation,
): Promise<number[]> {
  const curve: number[] = [];
  for (const days of CURVE_DAYS) {
    const reviews = [0, 3, 3 + days].map(
      (day): Review => ({ cardId: "", time: calendar.getDayStart(day) + HOUR, rating: 3 }),
    );
    const predictions = await model.predict(new Dataset(toLog(reviews), calendar), parameters);
    curve.push(roundValue(predictions[1]));
  }
  return curve;
}

export async function profileLearner(
  log: ReviewLog,
  options: Required<EvaluateOptions>,
  { onProgress }: { onProgress?(fraction: number): void },
): Promise<LearnerProfile> {
  const data = createDataset(log, options);
  const scores: ModelProfile[] = [];
  const results: Evaluation[] = [];
  for await (const evaluation of evaluateModels(data, options.models)) {
    const { score, predictions, focalLosses } = evaluation;
    // Bins are narrower near 1, where most predictions lie.
    const bins = predictions.map((p) => Math.floor(12 * Math.sqrt(1 - p)));
    scores.push({
      ...score,
      calibration: [
        ...computeBinMeans(predictions, data.outcomes.subarray(-predictions.length), bins),
      ],
      cardLosses: computeCardLossQuantiles(data, focalLosses),
      curve: await computeForgettingCurve(data, evaluation),
    });
    results.push(evaluation);
    onProgress?.(scores.length / options.models.length);
  }
  return { scores, verdict: compareEvaluations(data, results) };
}
