import { clamp } from "../learning/logistic";

/**
 * An exponentially weighted mean with factor `decay` per value, shrunk toward 0 by `priorWeight`
 * pseudo-observations.
 */
export class MovingAverage {
  private sum = 0;
  totalWeight = 0;
  value = 0;

  constructor(
    private readonly decay: number,
    private readonly priorWeight = 0,
  ) {}

  add(value: number): void {
    this.sum = this.decay * this.sum + value;
    this.totalWeight = this.decay * this.totalWeight + 1;
    this.value = this.sum / (this.totalWeight + this.priorWeight);
  }
}

/**
 * The typical drift of the learner's baseline due to card selection. A change of twice this counts
 * entirely as a baseline shift.
 */
export const DRIFT_THRESHOLD = 0.4;

/**
 * A moving average of log durations that may go months without an update. It is adjusted for
 * baseline shifts since then.
 */
export class DriftAdjustedAverage {
  private readonly average: MovingAverage;
  private lastBaseline = Number.NaN;
  /** The cumulative baseline shift, which is subtracted from the values in `average`. */
  private offset = 0;

  constructor(decay: number) {
    this.average = new MovingAverage(decay);
  }

  /** `baseline` is the learner's running mean log duration, in this and the following methods. */
  add(logDuration: number, baseline: number): void {
    if (this.average.totalWeight > 0) this.offset += this.computeBaselineShift(baseline);
    this.average.add(logDuration - this.offset);
    this.lastBaseline = baseline;
  }

  getDeviation(baseline: number): number {
    if (this.average.totalWeight === 0) return 0;
    return clamp(
      this.average.value + this.offset + this.computeBaselineShift(baseline) - baseline,
      -3,
      3,
    );
  }

  private computeBaselineShift(baseline: number): number {
    const difference = baseline - this.lastBaseline;
    return difference * clamp(Math.abs(difference) / DRIFT_THRESHOLD - 1, 0, 1);
  }
}
