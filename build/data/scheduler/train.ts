// Trains the network by Adam on log loss, alternating with the Kalman filter over each learner.

import {
  FIRST_STATES,
  HIDDEN_WEIGHTS,
  INPUT_COUNT,
  NETWORK_LENGTH,
  OUTPUT_WEIGHTS,
  UNIT_COUNT,
} from "../../../assembly/scheduler/layout";
import { GOOD } from "../../../assembly/scheduler/network";
import { packWeights } from "../../../bindings/scheduler/shared-weights";
import { createRandom } from "../../../toolkit/data/random";
import type { Dataset } from "../../../toolkit/evaluation/dataset";
import { Adam } from "../../../toolkit/learning/adam";
import { type SchedulerParameters, VERSION } from "../../../toolkit/scheduler/model/parameters";
import { serializePosterior } from "../../../toolkit/scheduler/model/posterior";
import { augmentHistory } from "./augmentation";
import type { History } from "./examples";
import { addGradient, setNetwork } from "./gradient";
import { TrainingLearner } from "./learners";
import { DYNAMICS, Prior } from "./prior";

const ROUND_COUNT = 10;
const STEPS_PER_ROUND = 350;
const BATCH_REVIEW_COUNT = 2000;
const LEARNING_RATE = 0.04;
const WEIGHT_DECAY = 0.025;
const SIZE_EXPONENT = 0.75;
/** Extra prior variance in training, so that the learners' own weights absorb their differences. */
const TRAINING_VARIANCE = 0.06;

function createInitialNetwork(random: () => number): Float64Array {
  const network = new Float64Array(NETWORK_LENGTH).fill(0.5, FIRST_STATES, HIDDEN_WEIGHTS);
  network.set([0, 3, 6, 0], FIRST_STATES + GOOD);
  for (let i = HIDDEN_WEIGHTS; i < NETWORK_LENGTH; i++) {
    network[i] = (i < OUTPUT_WEIGHTS ? 1.2 : 0.05) * (random() - 0.5);
  }
  [0, 3, 5, -1].forEach((bias, component) => {
    network[OUTPUT_WEIGHTS + (GOOD + component) * UNIT_COUNT + INPUT_COUNT - 1] = bias;
  });
  return network;
}

/** Samples cards so that a learner with n reviews has weight n^SIZE_EXPONENT. */
function createCardSampler(
  learners: readonly TrainingLearner[],
  random: () => number,
): () => History {
  let totalWeight = 0;
  const cumulativeWeights = learners.map(({ histories, data }) => {
    totalWeight += histories.length * data.scored.length ** (SIZE_EXPONENT - 1);
    return totalWeight;
  });
  return () => {
    const threshold = totalWeight * random();
    const { histories } = learners[cumulativeWeights.findIndex((weight) => weight > threshold)];
    return histories[Math.floor(histories.length * random())];
  };
}

function applyWeightDecay(network: Float64Array, rate: number): void {
  for (let i = HIDDEN_WEIGHTS; i < NETWORK_LENGTH; i++) {
    const isBias = i >= OUTPUT_WEIGHTS && (i - OUTPUT_WEIGHTS) % UNIT_COUNT === INPUT_COUNT - 1;
    if (!isBias) network[i] *= 1 - rate * WEIGHT_DECAY;
  }
}

export function trainDefaults(datasets: readonly Dataset[]): SchedulerParameters {
  const random = createRandom(1);
  const learners = datasets.map((data) => new TrainingLearner(data));
  const sampleCard = createCardSampler(learners, random);
  const network = createInitialNetwork(random);
  const gradient = new Float64Array(NETWORK_LENGTH);
  const adam = new Adam(network, 0);
  const prior = new Prior();
  for (let round = 0; round < ROUND_COUNT; round++) {
    const weights = packWeights(network, DYNAMICS);
    // In the first round the network is random, so the learners do not adapt to it.
    for (const learner of learners)
      learner.runFilter(weights, prior.createLearner(TRAINING_VARIANCE), round > 0);
    if (round > 0) prior.update(learners);
    for (const learner of learners) learner.updateLossTerms(prior.shift);
    for (let step = 0; step < STEPS_PER_ROUND; step++) {
      setNetwork(network);
      for (let reviewCount = 0; reviewCount < BATCH_REVIEW_COUNT;) {
        const history = augmentHistory(sampleCard(), random);
        addGradient(gradient, history, 1 / BATCH_REVIEW_COUNT);
        reviewCount += history.length;
      }
      const rate = LEARNING_RATE * (1 - (round + step / STEPS_PER_ROUND) / ROUND_COUNT);
      adam.startStep(rate).applyGradient(gradient);
      applyWeightDecay(network, rate);
    }
  }
  const roundWeight = (value: number): number => Number(value.toFixed(4));
  const belief = serializePosterior(prior.createDefaultLearner());
  const defaultWeights = belief.weights.map(roundWeight);
  return {
    version: VERSION,
    network: Array.from(network, roundWeight),
    dynamics: DYNAMICS,
    defaultWeights,
    belief: { ...belief, weights: defaultWeights },
    spans: [],
  };
}
