// Migrates format 1, whose model was a split3 card under a logistic layer. Each card becomes the
// typical state of today's model that has the same recall.

import { clamp, logBeta, sigmoid } from "../../../bindings/math/scalar";
import { FEATURES as MODEL_FEATURES } from "../../../bindings/scheduler/features";
import { PosteriorView, setStatistic } from "../../../bindings/scheduler/learner-vector";
import { RecallModel } from "../../../bindings/scheduler/model";
import { checkFields, checkNumbers, type Ranges } from "../../data/stored";
import { logit } from "../../learning/logistic";
import { DAY, HOUR } from "../../reviews/review";
import { type HistoryEvent, Kind } from "../events/event";
import { estimateMemory } from "../model/estimate";
import { type LearnerState, serializeLearner } from "../model/learner";
import { getDefaultParameters, type SchedulerParameters } from "../model/parameters";
import type { Tracker } from "../model/tracker";
import { matchCurve } from "./curve-matching";
import { createCheckpoint } from "./event-codec";
import type { CardState } from "./row";
import { createMigratedCard } from "./version2";

type NumberFields = Record<string, number>;

const SHAPE = { w1: 0.051, w2: 0.596, scale2: 62, longTermHalflife: 5150000, alphaBeta: 1.25 };
const SHAPE_RANGES: Ranges<NumberFields> = {
  w1: [0, 0.3],
  w2: [0, 0.7],
  scale2: [1, 1e4],
  longTermHalflife: [1, 1e12],
  alphaBeta: [0.5, 100],
};

/** Each feature's default weight and its typical value, in the order of a learner's adjustments. */
const FEATURES = {
  cardRecall: [0.5, 0],
  overdue: [-0.3, 0.1],
  bias: [2.64, 1],
  firstAgain: [-0.488, 0.3],
  sameDayFailures: [-0.229, 0.4],
  reviews: [-0.0299, 0.6],
  lastDayReviews: [0.0544, 0.3],
  untested: [-0.332, 0.2],
  firstPace: [0.142, 0],
  meanPace: [-0.185, 0],
  passPace: [-0.739, 0],
  form: [0.221, -0.3],
  surprise: [0.185, 0],
  warmUp: [0.0263, -3],
};

const COUNT_RANGE = [0, 1e15] as const;
const RESIDUAL_RANGE = [-10, 10] as const;
const CARD_RANGES: Ranges<NumberFields> = {
  firstRating: [1, 4],
  reviews: [1, 1e15],
  lastDayReviews: [1, 1e15],
  laterDays: COUNT_RANGE,
  sameDayFailures: COUNT_RANGE,
  halflife: [0.006, 9e6],
  survived: [0, 1e7],
  firstPace: RESIDUAL_RANGE,
  meanPace: RESIDUAL_RANGE,
  passPace: RESIDUAL_RANGE,
};
const LEARNER_RANGES: Ranges<NumberFields> = {
  lastReview: [-1e13, 1e13],
  logSeconds: [-1e4, 1e4],
  timedAnswers: [0, 1e3],
  passes: [0, 100],
  failures: [0, 100],
  surprise: [-100, 100],
  variance: [0, 100],
};

const isVersion1 = (stored: unknown): boolean => (stored as { version: unknown })?.version === 1;

/** The model of format 1, with whichever of `parameters` and `learner` are of that format. */
export class Version1 {
  private readonly shape = SHAPE;
  private readonly weights: NumberFields = {};
  private readonly typicalFeatures: NumberFields = {};
  private readonly statistics: NumberFields | undefined;
  private unadaptedModel: RecallModel | undefined;

  constructor(parameters: unknown, learner: unknown) {
    const names = Object.keys(FEATURES);
    for (const [name, [weight, value]] of Object.entries(FEATURES))
      [this.weights[name], this.typicalFeatures[name]] = [weight, value];
    if (isVersion1(parameters)) {
      const { card, weights } = parameters as { card: NumberFields; weights: NumberFields };
      this.shape = checkFields("parameters.card", card, SHAPE_RANGES) as typeof SHAPE;
      this.weights = checkFields(
        "parameters.weights",
        weights,
        Object.fromEntries(names.map((name) => [name, [-20, 20]])),
      );
    }
    if (!isVersion1(learner)) return;
    this.statistics = checkFields("learner", learner as NumberFields, LEARNER_RANGES);
    const { adjustments } = learner as { adjustments: number[] };
    checkNumbers("learner.adjustments", adjustments, names.length, 1e4).forEach((adjustment, i) => {
      this.weights[names[i]] = clamp(this.weights[names[i]] + adjustment, -20, 20);
    });
    const { passes, failures, surprise, variance } = this.statistics;
    this.typicalFeatures.form = Math.log((passes + 1.8) / (failures + 0.5)) - 2;
    this.typicalFeatures.surprise = surprise / (variance + 2);
  }

  /** The defaults with this learner's bias. They have no spans, so a log still updates them. */
  migrateParameters(): SchedulerParameters {
    return getDefaultParameters().toJSON(this.createLearnerVector());
  }

  migrateLearner(): LearnerState {
    const { lastReview, logSeconds, timedAnswers } = this.statistics as NumberFields;
    const vector = this.createLearnerVector();
    setStatistic(vector, "lastReview", lastReview);
    setStatistic(vector, "timedReviewCount", timedAnswers);
    setStatistic(
      vector,
      "baselineLogSeconds",
      timedAnswers > 0 ? clamp(logSeconds / timedAnswers, -2, 5) : 0,
    );
    return serializeLearner({ vector, stamp: 0 });
  }

  migrateCard(row: CardState, tracker: Tracker): HistoryEvent {
    const fields = checkFields("card", row as unknown as NumberFields, CARD_RANGES);
    // Without the old learner's row the old model has not adapted, so the new one must not have either.
    this.unadaptedModel ??= new RecallModel(
      getDefaultParameters().weights,
      this.createLearnerVector(),
    );
    const model = this.statistics === undefined ? this.unadaptedModel : tracker.model;
    const memory = estimateMemory(model, {
      lastReview: 0,
      maxPassedDays: fields.survived / 24,
      reviewCount: fields.reviews,
      lapseCount: clamp(Number(row.lapses), 0, 10),
      firstRating: Math.round(fields.firstRating),
      lastRating: row.lastRating,
    });
    const card = createMigratedCard(row, memory, tracker.calendar);
    const intervalDays = Math.max(card.due - card.lastReview, 0) / DAY;
    memory.meanDurationResidual = fields.meanPace;
    memory.passDurationResidual = memory.laterDurationResidual = fields.passPace;
    memory.lastRating = card.lastRating;
    card.isEstimate = true;
    card.step = card.lastRating === 1 ? -1 : 0;
    card.longestPassDays = intervalDays;
    const elapsedDays =
      Math.max((this.statistics?.lastReview ?? tracker.model.lastReview) - card.lastReview, 0) /
      DAY;
    matchCurve(model, memory, intervalDays, elapsedDays, (days) =>
      this.predictRecall(fields, 24 * days),
    );
    return createCheckpoint(Kind.migration, card);
  }

  private computeLogOdds(features: NumberFields): number {
    return Object.keys(FEATURES).reduce(
      (sum, name) => sum + this.weights[name] * features[name],
      0,
    );
  }

  /** Today's default learner, shifted by this learner's log-odds on a typical review. */
  private createLearnerVector(): Float64Array {
    const defaultLogOdds = Object.values(FEATURES).reduce(
      (sum, [weight, value]) => sum + weight * value,
      0,
    );
    const shift = clamp(this.computeLogOdds(this.typicalFeatures) - defaultLogOdds, -5, 5);
    const vector = getDefaultParameters().learner.slice();
    const { means, smoothedWeights } = new PosteriorView(vector);
    means[MODEL_FEATURES.bias.slot] += Number(shift.toFixed(4));
    smoothedWeights.set(means);
    return vector;
  }

  private predictRecall(card: NumberFields, hours: number): number {
    // split3's curve: each atom's recall is B(α + δ, α) / B(α, α), for its own δ.
    const { w1, w2, scale2, longTermHalflife, alphaBeta: alpha } = this.shape;
    const predictAtom = (delta: number): number =>
      Math.exp(logBeta(alpha + delta, alpha) - logBeta(alpha, alpha));
    const curveRecall =
      w1 * predictAtom(hours / card.halflife) +
      w2 * predictAtom(hours / (scale2 * card.halflife)) +
      (1 - w1 - w2) * predictAtom(Math.log2(1 + hours / longTermHalflife));
    return sigmoid(
      this.computeLogOdds({
        ...this.typicalFeatures,
        cardRecall: logit(curveRecall) - 2,
        overdue: 0.5 * Math.log(1 + (hours / (3 * (card.survived + DAY / HOUR))) ** 2),
        firstAgain: Number(card.firstRating === 1),
        sameDayFailures: Math.log(1 + card.sameDayFailures),
        reviews: Math.log(card.reviews) - 1,
        lastDayReviews: Math.log(card.lastDayReviews),
        untested: Number(card.laterDays === 0),
        firstPace: card.firstPace,
        meanPace: card.meanPace,
        passPace: card.passPace,
      }),
    );
  }
}
