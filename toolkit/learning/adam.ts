/** AdamW for one array of weights. */
export class Adam {
  private readonly firstMoments: Float32Array;
  private readonly secondMoments: Float32Array;
  private stepCount = 0;
  private stepSize = 0;
  private decayFactor = 1;

  constructor(
    private readonly weights: Float32Array | Float64Array,
    private readonly weightDecay: number,
  ) {
    this.firstMoments = new Float32Array(weights.length);
    this.secondMoments = new Float32Array(weights.length);
  }

  startStep(learningRate: number): this {
    this.stepCount++;
    this.stepSize =
      (learningRate * Math.sqrt(1 - 0.999 ** this.stepCount)) / (1 - 0.9 ** this.stepCount);
    this.decayFactor = 1 - learningRate * this.weightDecay;
    return this;
  }

  /** Updates the weights in the index range [from, to), and zeroes that range of `gradient`. */
  applyGradient(gradient: Float32Array | Float64Array, from = 0, to = gradient.length): void {
    const { weights, firstMoments, secondMoments, stepSize, decayFactor } = this;
    for (let i = from; i < to; i++) {
      firstMoments[i] += 0.1 * (gradient[i] - firstMoments[i]);
      secondMoments[i] += 0.001 * (gradient[i] * gradient[i] - secondMoments[i]);
      weights[i] =
        decayFactor * weights[i] -
        (stepSize * firstMoments[i]) / (Math.sqrt(secondMoments[i]) + 1e-8);
      gradient[i] = 0;
    }
  }
}
