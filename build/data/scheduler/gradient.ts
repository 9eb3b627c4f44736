// The gradient of a history's loss in the network's weights. The forward pass is the library's own.

import { sigmoid } from "../../../assembly/math/logistic";
import { buffer } from "../../../assembly/scheduler/buffer";
import {
  computeCurve,
  computeCurveLogOdds,
  MIDDLE_EASE_SLOPE,
  MIN_FAILURE,
  SLOW_EASE_SLOPE,
  SLOW_MARGIN,
} from "../../../assembly/scheduler/curve";
import { LOG_ODDS_CENTRE, STRENGTH_DAYS } from "../../../assembly/scheduler/features";
import {
  ATOM_WEIGHTS,
  CURVE,
  EASE,
  FIRST_STATES,
  HIDDEN_COUNT,
  HIDDEN_WEIGHTS,
  INPUT_COUNT,
  LATENT_LENGTH,
  LOG_FAST,
  LOG_MIDDLE,
  LOG_SLOW,
  OUTPUT_COUNT,
  OUTPUT_WEIGHTS,
  OUTPUTS,
  RATES,
  STATE_VECTOR_LENGTH,
  UNIT_COUNT,
  UNITS,
  WEIGHTS,
} from "../../../assembly/scheduler/layout";
import {
  AGAIN,
  EASY,
  GOOD,
  HARD,
  INPUT_SCALE,
  LATENT_BOUND,
} from "../../../assembly/scheduler/network";
import { applyRating } from "../../../assembly/scheduler/state";
import type { History } from "./examples";

/** The activations of one review, for the backward pass. */
class Frame {
  readonly units = new Float64Array(UNIT_COUNT);
  readonly outputs = new Float64Array(OUTPUT_COUNT);
  readonly state = new Float64Array(LATENT_LENGTH);
  /** The loss's derivative in `state`. */
  readonly stateGradient = new Float64Array(LATENT_LENGTH);
}

const frames: Frame[] = [];
const unitGradient = new Float64Array(UNIT_COUNT);
const getWeight = (index: number): number => buffer[WEIGHTS + index];

/**
 * Backpropagates a `derivative` in the curve's log-odds at `days` to the state and the atom
 * weights.
 */
function backpropagateCurve(stateGradient: Float64Array, days: number, derivative: number): void {
  const fastRate = buffer[CURVE + RATES];
  const middleRate = buffer[CURVE + RATES + 1];
  const slowRate = buffer[CURVE + RATES + 2];
  const fastWeight = buffer[CURVE + ATOM_WEIGHTS];
  const middleWeight = buffer[CURVE + ATOM_WEIGHTS + 1];
  const slowWeight = buffer[CURVE + ATOM_WEIGHTS + 2];
  const fast = 1 / (1 + days * fastRate);
  const middle = 1 / (1 + days * middleRate);
  const slow = 1 / (1 + Math.log2(1 + days * slowRate));
  const recall = fastWeight * fast + middleWeight * middle + slowWeight * slow;
  const dRecall = derivative * (1 / recall + 1 / (1 + MIN_FAILURE - recall));
  // The derivatives in each halflife, including its effect on the slower ones.
  const dSlow = (slowWeight * (slow * slowRate) ** 2 * days * Math.LOG2E) / (1 + days * slowRate);
  const dMiddle = middleWeight * (middle * middleRate) ** 2 * days + SLOW_MARGIN * dSlow;
  const dFast = fastWeight * (fast * fastRate) ** 2 * days + dMiddle;
  stateGradient[LOG_FAST] += (dRecall * dFast) / fastRate;
  stateGradient[LOG_MIDDLE] += dRecall * dMiddle * (1 / middleRate - 1 / fastRate);
  stateGradient[LOG_SLOW] += dRecall * dSlow * (1 / slowRate - SLOW_MARGIN / middleRate);
  stateGradient[EASE] +=
    dRecall *
    (MIDDLE_EASE_SLOPE * middleWeight * (middle - recall) +
      SLOW_EASE_SLOPE * slowWeight * (slow - recall));
}

function backpropagateOutput(
  gradient: Float64Array,
  { units }: Frame,
  output: number,
  derivative: number,
): void {
  const rowOffset = OUTPUT_WEIGHTS + output * UNIT_COUNT;
  for (let unit = 0; unit < UNIT_COUNT; unit++) {
    gradient[rowOffset + unit] += derivative * units[unit];
    unitGradient[unit] += derivative * getWeight(rowOffset + unit);
  }
}

/** `backpropagateOutput`, through a softplus. */
function backpropagateSoftplus(
  gradient: Float64Array,
  frame: Frame,
  output: number,
  derivative: number,
): void {
  backpropagateOutput(gradient, frame, output, derivative * sigmoid(frame.outputs[output]));
}

function backpropagateStep(
  gradient: Float64Array,
  previousFrame: Frame,
  frame: Frame,
  rating: number,
): void {
  unitGradient.fill(0);
  for (let component = 0; component < LATENT_LENGTH; component++) {
    const derivative =
      Math.abs(frame.state[component]) < LATENT_BOUND ? frame.stateGradient[component] : 0;
    // After a pass, the fraction of e^component that the pass added.
    const incrementFraction =
      component === EASE || rating === 1
        ? 0
        : 1 - Math.exp(previousFrame.state[component] - frame.state[component]);
    previousFrame.stateGradient[component] += derivative * (1 - incrementFraction);
    const dStep = component === EASE ? derivative : derivative * incrementFraction;
    if (rating === 1) backpropagateSoftplus(gradient, frame, AGAIN + component, -derivative);
    else {
      const gain = sigmoid(frame.outputs[GOOD + component]);
      backpropagateOutput(
        gradient,
        frame,
        GOOD + component,
        component === EASE ? derivative * gain * (1 - gain) : dStep,
      );
    }
    if (rating === 2 || (rating === 1 && component === EASE)) {
      backpropagateSoftplus(gradient, frame, HARD + component, -dStep);
    }
    if (rating === 4) backpropagateSoftplus(gradient, frame, EASY + component, dStep);
  }
  const { units } = frame;
  for (let unit = 0; unit < HIDDEN_COUNT; unit++) {
    const complement = 1 - units[INPUT_COUNT + unit] ** 2;
    const derivative = unitGradient[INPUT_COUNT + unit] * complement * Math.sqrt(complement);
    const rowOffset = HIDDEN_WEIGHTS + unit * INPUT_COUNT;
    for (let input = 0; input < INPUT_COUNT; input++)
      gradient[rowOffset + input] += derivative * units[input];
    for (let component = 0; component < LATENT_LENGTH; component++)
      unitGradient[component] += derivative * getWeight(rowOffset + component);
  }
  for (let component = 0; component < LATENT_LENGTH; component++) {
    previousFrame.stateGradient[component] += INPUT_SCALE * unitGradient[component];
  }
}

function backpropagateFirstReview(
  gradient: Float64Array,
  { stateGradient }: Frame,
  rating: number,
): void {
  for (let component = 0; component < LATENT_LENGTH; component++) {
    const rowOffset = FIRST_STATES + component;
    gradient[rowOffset + GOOD] += stateGradient[component];
    if (rating === 4)
      gradient[rowOffset + EASY] +=
        stateGradient[component] * Math.sign(getWeight(rowOffset + EASY));
    if (rating <= 2)
      gradient[rowOffset + HARD] -=
        stateGradient[component] * Math.sign(getWeight(rowOffset + HARD));
    if (rating === 1)
      gradient[rowOffset + AGAIN] -=
        stateGradient[component] * Math.sign(getWeight(rowOffset + AGAIN));
  }
}

export function setNetwork(network: Float64Array): void {
  buffer.set(network, WEIGHTS);
}

/** Adds `weight` times the gradient of a history's loss, at the network last set. */
export function addGradient(gradient: Float64Array, history: History, weight: number): void {
  while (frames.length < history.length) frames.push(new Frame());
  buffer.fill(0, 0, STATE_VECTOR_LENGTH);
  history.forEach(({ time, rating, isLaterDay, lossTerms }, i) => {
    const { units, outputs, state, stateGradient } = frames[i];
    applyRating(time, rating, isLaterDay);
    for (let j = 0; j < UNIT_COUNT; j++) units[j] = buffer[UNITS + j];
    for (let j = 0; j < OUTPUT_COUNT; j++) outputs[j] = buffer[OUTPUTS + j];
    for (let j = 0; j < LATENT_LENGTH; j++) {
      state[j] = buffer[j];
      stateGradient[j] = 0;
    }
    if (lossTerms.length === 0) return;
    computeCurve();
    const cardStrength = computeCurveLogOdds(STRENGTH_DAYS) - LOG_ODDS_CENTRE;
    for (const term of lossTerms) {
      const { days, slope, strength, offset } = term;
      const logOdds =
        slope * (computeCurveLogOdds(days) - LOG_ODDS_CENTRE) + strength * cardStrength + offset;
      const derivative = weight * term.getDerivative(logOdds);
      if (derivative === 0) continue;
      backpropagateCurve(stateGradient, days, derivative * slope);
      backpropagateCurve(stateGradient, STRENGTH_DAYS, derivative * strength);
    }
  });
  for (let i = history.length - 1; i > 0; i--) {
    backpropagateStep(gradient, frames[i - 1], frames[i], history[i].rating);
  }
  backpropagateFirstReview(gradient, frames[0], history[0].rating);
}
