import { createLearnerVector, setStatistic } from "../../../bindings/scheduler/learner-vector";
import {
  type Dynamics,
  NETWORK_LENGTH,
  packWeights,
} from "../../../bindings/scheduler/shared-weights";
import { checkFields, checkNumbers, checkVersion, type Ranges } from "../../data/stored";
import { NEVER } from "../../reviews/review";
import defaults from "./defaults.json";
import { type Belief, checkWeights, deserializePosterior, serializePosterior } from "./posterior";
import { checkSpans, type Span } from "./spans";

/** The format version of states, parameters, cards and learners. */
export const VERSION = 3;

/** Plain JSON. Store it whole. */
export interface SchedulerParameters {
  version: number;
  /** The card update network, the filter's process model and the default learner. `fit` does not change them. */
  network: number[];
  dynamics: Dynamics;
  defaultWeights: number[];
  /** The posterior after `fit`. */
  belief: Belief;
  /** The time ranges of the reviews that `belief` covers. */
  spans: Span[];
}

const DEVIATION_RANGE = [0, 5] as const;
const DECAY_RANGE = [0.001, 1e9] as const;
const DYNAMICS_RANGES: Required<Ranges<Dynamics>> = {
  wander: [0, 0.01],
  driftDays: DECAY_RANGE,
  driftReviews: DECAY_RANGE,
  formDays: DECAY_RANGE,
  formReviews: DECAY_RANGE,
  formSpread: DEVIATION_RANGE,
  driftSpread: DEVIATION_RANGE,
  youthDriftSpread: DEVIATION_RANGE,
  gapDriftSpread: DEVIATION_RANGE,
  ageDriftSpread: DEVIATION_RANGE,
};
const MAX_NETWORK_WEIGHT = 20;

/** Checked, immutable parameters in the form that the model takes. */
export class Parameters {
  readonly weights: Float64Array;
  /** The learner vector before any review. */
  readonly learner = createLearnerVector();
  readonly spans: readonly Span[];
  /** A checksum that identifies the fit, or 0 for parameters that were not fitted. */
  readonly stamp: number;
  private readonly dynamics: Dynamics;
  private readonly defaultWeights: number[];

  constructor(stored: SchedulerParameters) {
    checkVersion("parameters", stored, VERSION);
    const network = checkNumbers(
      "parameters.network",
      stored.network,
      NETWORK_LENGTH,
      MAX_NETWORK_WEIGHT,
    );
    this.dynamics = checkFields("parameters.dynamics", stored.dynamics, DYNAMICS_RANGES);
    this.defaultWeights = checkWeights("parameters.defaultWeights", stored.defaultWeights);
    this.weights = packWeights(network, this.dynamics, this.defaultWeights);
    deserializePosterior("parameters.belief", stored.belief, this.learner);
    setStatistic(this.learner, "lastReview", NEVER);
    this.spans = checkSpans("parameters.spans", stored.spans);
    this.stamp =
      this.spans.length === 0
        ? 0
        : stored.belief.weights.reduce((sum, weight, i) => sum + (i + 1) * weight);
  }

  toJSON(
    learner: Float64Array = this.learner,
    spans: readonly Span[] = this.spans,
  ): SchedulerParameters {
    return {
      version: VERSION,
      network: Array.from(this.weights.subarray(0, NETWORK_LENGTH)),
      dynamics: { ...this.dynamics },
      defaultWeights: [...this.defaultWeights],
      belief: serializePosterior(learner),
      spans: spans.map(([from, to]) => [from, to]),
    };
  }
}

let defaultParameters: Parameters | undefined;

export function getDefaultParameters(): Parameters {
  defaultParameters ??= new Parameters(defaults as SchedulerParameters);
  return defaultParameters;
}
