// Updates a card's latent state. The network gives only the step sizes. The directions are fixed,
// so the states after Again, Hard, Good and Easy are ordered for any weights.

import { log } from "../math/elementary";
import { sigmoid, softplus } from "../math/logistic";
import { clamp } from "../math/scalar";
import { dot, Int } from "../runtime/host";
import { buffer } from "./buffer";
import {
  EASE,
  FIRST_STATES,
  HIDDEN_COUNT,
  HIDDEN_WEIGHTS,
  INPUT_COUNT,
  LAPSE_COUNT,
  LAST_RATING,
  LATENT_LENGTH,
  MAX_PASSED_DAYS,
  OUTPUT_WEIGHTS,
  OUTPUTS,
  PASS_COUNT,
  UNIT_COUNT,
  UNITS,
  WEIGHTS,
} from "./layout";

/** The offset of each rating's outputs. */
export const AGAIN: Int = 0;
export const HARD: Int = LATENT_LENGTH;
export const GOOD: Int = 2 * LATENT_LENGTH;
export const EASY: Int = 3 * LATENT_LENGTH;

/** The maximum magnitude of a latent component. */
export const LATENT_BOUND: number = 14.0;
/** Brings the logs among the inputs to about ±1. */
export const INPUT_SCALE: number = 0.25;
/** A pass adds a multiple of this power of the elapsed days, so massed reviews gain little. */
export const ELAPSED_EXPONENT: number = 0.7;
/** About one second, added to the elapsed days. */
export const MIN_ELAPSED_DAYS: number = 1e-5;

/** @inline */
function setLatent(component: Int, value: number): void {
  buffer[component] = clamp(value, -LATENT_BOUND, LATENT_BOUND);
}

export function initializeLatents(rating: Int): void {
  for (let component: Int = 0; component < LATENT_LENGTH; component++) {
    const offset = WEIGHTS + FIRST_STATES + component;
    let value = buffer[offset + GOOD];
    if (rating === 4) value += Math.abs(buffer[offset + EASY]);
    if (rating <= 2) value -= Math.abs(buffer[offset + HARD]);
    if (rating === 1) value -= Math.abs(buffer[offset + AGAIN]);
    setLatent(component, value);
  }
}

function runHiddenUnits(days: number, logDays: number): void {
  for (let component: Int = 0; component < LATENT_LENGTH; component++) {
    buffer[UNITS + component] = INPUT_SCALE * buffer[component];
  }
  const offset = UNITS + LATENT_LENGTH;
  buffer[offset] = INPUT_SCALE * logDays;
  buffer[offset + 1] = INPUT_SCALE * log(1.0 + days);
  buffer[offset + 2] = days / (days + 0.25);
  buffer[offset + 3] = 0.5 * log(1.0 + buffer[PASS_COUNT]);
  buffer[offset + 4] = 0.5 * log(1.0 + buffer[LAPSE_COUNT]);
  buffer[offset + 5] = INPUT_SCALE * log(1.0 + buffer[MAX_PASSED_DAYS]);
  buffer[offset + 6] = buffer[LAST_RATING] === 1.0 ? 1.0 : 0.0;
  buffer[offset + 7] = 1.0;
  for (let unit: Int = 0; unit < HIDDEN_COUNT; unit++) {
    const sum = dot(buffer, WEIGHTS + HIDDEN_WEIGHTS + unit * INPUT_COUNT, UNITS, INPUT_COUNT);
    buffer[UNITS + INPUT_COUNT + unit] = sum / Math.sqrt(1.0 + sum * sum);
  }
}

/** Computes output `index` on demand, and stores it for the backward pass of training. */
function computeOutput(index: Int): number {
  const sum = dot(buffer, WEIGHTS + OUTPUT_WEIGHTS + index * UNIT_COUNT, UNITS, UNIT_COUNT);
  buffer[OUTPUTS + index] = clamp(sum, -40.0, 40.0);
  return buffer[OUTPUTS + index];
}

export function updateLatents(rating: Int, days: number): void {
  const logDays = log(days + MIN_ELAPSED_DAYS);
  runHiddenUnits(days, logDays);
  for (let component: Int = 0; component < EASE; component++) {
    if (rating === 1) {
      setLatent(component, buffer[component] - softplus(computeOutput(AGAIN + component)));
      continue;
    }
    // The log of the increment of e^component.
    let logGain = computeOutput(GOOD + component) + ELAPSED_EXPONENT * logDays;
    if (rating === 2) logGain -= softplus(computeOutput(HARD + component));
    if (rating === 4) logGain += softplus(computeOutput(EASY + component));
    setLatent(component, buffer[component] + softplus(logGain - buffer[component]));
  }
  let ease = buffer[EASE];
  ease +=
    rating === 1 ? -softplus(computeOutput(AGAIN + EASE)) : sigmoid(computeOutput(GOOD + EASE));
  if (rating <= 2) ease -= softplus(computeOutput(HARD + EASE));
  if (rating === 4) ease += softplus(computeOutput(EASY + EASE));
  setLatent(EASE, ease);
}
