// The public name and the range of each feature weight.

import * as slots from "../../assembly/scheduler/layout";

type Range = readonly [min: number, max: number];

// Sign constraints keep the ratings in order, so a pass never lowers recall and a failure never raises it.
const UNCONSTRAINED: Range = [-20, 20];
const NON_POSITIVE: Range = [-20, 0];
const NON_NEGATIVE: Range = [0, 20];

export type FeatureName = keyof typeof FEATURES;

export const FEATURES = /* @__PURE__ */ (() => ({
  bias: { slot: slots.F_BIAS, range: UNCONSTRAINED },
  youth: { slot: slots.F_INVERSE_PASS_COUNT, range: UNCONSTRAINED },
  lastGap: { slot: slots.F_LAST_ELAPSED, range: UNCONSTRAINED },
  age: { slot: slots.F_AGE, range: UNCONSTRAINED },
  strength: { slot: slots.F_STRENGTH, range: NON_NEGATIVE },
  untested: { slot: slots.F_NO_PASS, range: UNCONSTRAINED },
  firstAgain: { slot: slots.F_FIRST_AGAIN, range: NON_POSITIVE },
  firstHard: { slot: slots.F_FIRST_HARD, range: NON_POSITIVE },
  firstEasy: { slot: slots.F_FIRST_EASY, range: NON_NEGATIVE },
  dayAgain: { slot: slots.F_DAY_AGAIN, range: NON_POSITIVE },
  dayHard: { slot: slots.F_DAY_HARD, range: NON_POSITIVE },
  dayEasy: { slot: slots.F_DAY_EASY, range: NON_NEGATIVE },
  passedDays: { slot: slots.F_PASS_COUNT, range: NON_NEGATIVE },
  lapses: { slot: slots.F_LAPSE_COUNT, range: NON_POSITIVE },
  ease: { slot: slots.F_EASE, range: NON_NEGATIVE },
  hardShare: { slot: slots.F_HARD_FRACTION, range: NON_POSITIVE },
  easyShare: { slot: slots.F_EASY_FRACTION, range: NON_NEGATIVE },
  meanPace: { slot: slots.F_MEAN_DURATION, range: UNCONSTRAINED },
  youngPace: { slot: slots.F_EARLY_DURATION, range: UNCONSTRAINED },
  passPace: { slot: slots.F_PASS_DURATION, range: UNCONSTRAINED },
  laterPace: { slot: slots.F_LATER_DURATION, range: UNCONSTRAINED },
  slumpMet: { slot: slots.F_MEAN_EXCESS_FAILURE, range: UNCONSTRAINED },
  slope: { slot: slots.F_CURVE, range: [0.25, 20] as Range },
  gap: { slot: slots.F_RECENCY, range: UNCONSTRAINED },
  youngGap: { slot: slots.F_EARLY_RECENCY, range: UNCONSTRAINED },
  slump: { slot: slots.F_EXCESS_FAILURE, range: UNCONSTRAINED },
  place: { slot: slots.F_SESSION_POSITION, range: UNCONSTRAINED },

  form: { slot: slots.F_SESSION, range: UNCONSTRAINED },

  drift: { slot: slots.F_DRIFTS + slots.F_BIAS, range: UNCONSTRAINED },
  youthDrift: { slot: slots.F_DRIFTS + slots.F_INVERSE_PASS_COUNT, range: UNCONSTRAINED },
  gapDrift: { slot: slots.F_RECENCY_DRIFT, range: UNCONSTRAINED },
  ageDrift: { slot: slots.F_DRIFTS + slots.F_AGE, range: UNCONSTRAINED },
}))();
export const FEATURE_NAMES = /* @__PURE__ */ Object.keys(FEATURES) as FeatureName[];
