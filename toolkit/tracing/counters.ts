// Running statistics of a learner's interactions: overall, per skill, or per item.

import { sigmoid } from "../learning/logistic";

/**
 * Sentinel for a missing time, since JSON has no NaN. It exceeds any real time, so no lag is
 * computed from it.
 */
const NO_TIME = 1e15;
export const DECAY_RATES = [0.3, 0.1, 0.02];

export class Counters {
  count = 0;
  passCount = 0;
  /** The index of the last counted interaction in the learner's history. */
  lastPosition = 0;
  lastTime = NO_TIME;
  /** The last three outcomes as bits, with the newest in the most significant bit. */
  lastOutcomes = 0;

  add(correct: number, position: number, time: number): void {
    this.count++;
    this.passCount += correct;
    this.lastPosition = position;
    this.lastTime = Number.isNaN(time) ? NO_TIME : time;
    this.lastOutcomes = 4 * correct + (this.lastOutcomes >> 1);
  }

  /** Returns the fields in serialization order. */
  toArray(): number[] {
    return [this.count, this.passCount, this.lastPosition, this.lastTime, this.lastOutcomes];
  }

  /**
   * Removes the leading elements of `values`, and assigns them to the fields in `toArray` order.
   */
  loadFields(values: number[]): this {
    [this.count, this.passCount, this.lastPosition, this.lastTime, this.lastOutcomes] =
      values.splice(0, COUNTERS_LENGTH);
    return this;
  }
}

/** The random walk of an ability, in log-odds. `processVariance` is added per interaction. */
export interface RandomWalk {
  initialVariance: number;
  processVariance: number;
}

/** Counters with a Kalman filter estimate of the learner's ability. */
export class AbilityCounters extends Counters {
  /** The last outcome minus its predicted probability. */
  residual = 0;
  ability = 0;
  variance = 0;
  /** For each of DECAY_RATES: the moving average of outcome − ½, then that of the residual. */
  movingAverages: number[] = Array(2 * DECAY_RATES.length).fill(0);

  /**
   * Applies a Kalman update for an outcome predicted with `logOdds` + ability. Must be called
   * before `add`.
   */
  updateAbility(
    correct: number,
    logOdds: number,
    { initialVariance, processVariance }: RandomWalk,
  ): void {
    const { movingAverages } = this;
    const p = sigmoid(logOdds + this.ability);
    this.residual = correct - p;
    this.variance =
      1 /
      (1 / (this.count === 0 ? initialVariance : this.variance + processVariance) + p * (1 - p));
    this.ability += this.variance * this.residual;
    for (let k = 0; k < DECAY_RATES.length; k++) {
      movingAverages[2 * k] += DECAY_RATES[k] * (correct - 0.5 - movingAverages[2 * k]);
      movingAverages[2 * k + 1] += DECAY_RATES[k] * (this.residual - movingAverages[2 * k + 1]);
    }
  }

  override toArray(): number[] {
    return [...super.toArray(), this.residual, this.ability, this.variance, ...this.movingAverages];
  }

  override loadFields(values: number[]): this {
    super.loadFields(values);
    [this.residual, this.ability, this.variance, ...this.movingAverages] = values;
    return this;
  }
}

export const COUNTERS_LENGTH = new Counters().toArray().length;
export const ABILITY_COUNTERS_LENGTH = new AbilityCounters().toArray().length;
