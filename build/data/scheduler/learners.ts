// Real learners as training examples. The filter runs over each log, so that the network explains
// only what a learner's own weights cannot.

import { sigmoid } from "../../../assembly/math/logistic";
import { FEATURE_COUNT } from "../../../assembly/scheduler/layout";
import { MemoryState } from "../../../bindings/scheduler/memory-state";
import { RecallModel } from "../../../bindings/scheduler/model";
import type { Dataset } from "../../../toolkit/evaluation/dataset";
import { DAY } from "../../../toolkit/reviews/review";
import { type History, LossTerm, setCoefficients, type TrainingReview } from "./examples";

const SAME_DAY_WEIGHT = 0.03;

class LogLossTerm extends LossTerm {
  constructor(
    days: number,
    private readonly outcome: number,
    private readonly weight: number,
  ) {
    super(days);
  }

  getDerivative(logOdds: number): number {
    return this.weight * (sigmoid(logOdds) - this.outcome);
  }
}

export class TrainingLearner {
  /** Of the cards with more than one review. */
  readonly histories: History[];
  /** The posterior means, averaged over the log. */
  readonly meanWeights = new Float64Array(FEATURE_COUNT);

  private readonly reviews: TrainingReview[] = [];
  /** FEATURE_COUNT values for each row of the log. */
  private readonly rowFeatures: Float32Array;
  private readonly rowWeights: Float32Array;

  constructor(readonly data: Dataset) {
    const { log, previous, asked, scored } = data;
    const { card, time, rating } = log.columns;
    const scoredRows = new Set(scored);
    this.rowFeatures = new Float32Array(log.length * FEATURE_COUNT);
    this.rowWeights = this.rowFeatures.slice();
    const histories = log.cardIds.map((): History => []);
    for (let row = 0; row < log.length; row++) {
      const isLaterDay = scoredRows.has(row);
      this.reviews.push({ time: time[row], rating: rating[row], isLaterDay, lossTerms: [] });
      histories[card[row]].push(this.reviews[row]);
      if (previous[row] < 0) continue;
      const days = (asked[row] - time[previous[row]]) / DAY;
      const weight = isLaterDay ? 1 : SAME_DAY_WEIGHT;
      this.reviews[previous[row]].lossTerms.push(
        new LogLossTerm(days, Number(rating[row] > 1), weight),
      );
    }
    this.histories = histories
      .map((history) => history.slice(0, -1))
      .filter(({ length }) => length > 0);
  }

  /** Runs the log from `prior`, and stores each row's features and weights. The posterior changes only if `adapts`. */
  runFilter(weights: Float64Array, prior: Float64Array, adapts: boolean): void {
    const model = new RecallModel(weights, prior);
    const { log, previous, asked, scored } = this.data;
    const { card, duration } = log.columns;
    const { rowFeatures, rowWeights, meanWeights } = this;
    const memories = log.cardIds.map(() => new MemoryState());
    meanWeights.fill(0);
    this.reviews.forEach(({ time, rating, isLaterDay }, row) => {
      const memory = memories[card[row]];
      if (previous[row] >= 0) {
        const features = model.computeQueryFeatures(memory, asked[row]);
        const { learner } = model;
        for (let i = 0; i < FEATURE_COUNT; i++) {
          rowFeatures[row * FEATURE_COUNT + i] = features[i];
          rowWeights[row * FEATURE_COUNT + i] = learner[i];
          if (isLaterDay) meanWeights[i] += learner[i] / scored.length;
        }
      }
      const context = model.getReviewContext(duration[row]);
      if (adapts && isLaterDay) model.updatePosterior(memory, asked[row], time, rating > 1);
      model.updateStatistics(time, rating, duration[row]);
      model.applyReview(memory, time, rating, isLaterDay, context, memory);
    });
  }

  /** Sets each loss term's coefficients from the last `runFilter`, with `shift` subtracted from the weights. */
  updateLossTerms(shift: Float64Array): void {
    const [weights, features] = [shift.slice(), shift.slice()];
    this.data.previous.forEach((previous, row) => {
      if (previous < 0) return;
      for (let i = 0; i < FEATURE_COUNT; i++) {
        weights[i] = this.rowWeights[row * FEATURE_COUNT + i] - shift[i];
        features[i] = this.rowFeatures[row * FEATURE_COUNT + i];
      }
      setCoefficients(this.reviews[previous].lossTerms[0], weights, features);
    });
  }
}
