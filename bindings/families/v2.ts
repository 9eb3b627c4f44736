// The single exponential atom, with the signatures of ebisu-js 2.1.3.

import { REBALANCE } from "../../assembly/models/fit-beta";
import { V2 } from "../../assembly/models/kinds";
import { DEFAULT_Q0 } from "../../assembly/models/likelihood";
import { clampTime } from "../../assembly/models/limits";
import { ALPHA, ATOM_COUNT, BETA, TIME } from "../../assembly/runtime/layout";
import { getAtomOffset } from "../../assembly/runtime/scratch-buffer";
import { checkElapsed, checkHalflife, checkQuiz, checkShape } from "../checks/models";
import { checkFraction, checkPositive, throwTypeError } from "../checks/values";
import { math } from "../math/special-functions";
import { getNumerics } from "../runtime/backend";
import { type Atom, type Codec, createAtomCodec, writeAtom } from "./codec";
import { coerceAtom, coerceNumber } from "./coercion";
import { createFamily, type Family } from "./family";

/** Accepted so that callers of ebisu-js compile. It has no effect. */
export interface MinimizeParams {
  tolerance: number;
  useLog: boolean;
}

export interface BetaFunctions {
  betaln(a: number, b: number): number;
  betafn(a: number, b: number): number;
}

/** Times are in any one unit. As in ebisu-js, a numeric string is a number, and a model may be a typed or longer array. */
export interface V2Family extends Family<Atom> {
  /**
   * A model with halflife `t`, in any unit of time, when `a` (default 4) equals `b` (default `a`).
   * Throws a RangeError or TypeError unless all three are positive numbers.
   */
  defaultModel(t: number, a?: number, b?: number): Atom;
  /**
   * The log of the recall probability, or with `exact` the probability, `tnow` after the last review
   * in the model's unit of time. Throws a RangeError or TypeError for an invalid model or time.
   * @example predictRecall(defaultModel(24), 24, true); // 0.5
   */
  predictRecall(prior: Readonly<Atom>, tnow: number, exact?: boolean): number;
  /**
   * The model after a quiz: at its new halflife, or without `rebalance` at `tback`. Times are in the
   * model's unit. With `total` 1, `successes` may be a fraction or a boolean, and `q0` is the probability
   * of passing a forgotten fact. `options` has no effect. Throws a RangeError or TypeError for an
   * invalid model, quiz or time.
   * @example updateRecall(defaultModel(24), 1, 1, 30); // passed, after 30 hours
   */
  updateRecall(
    prior: Readonly<Atom>,
    successes: number | boolean,
    total: number,
    tnow: number,
    q0?: number,
    rebalance?: boolean,
    tback?: number,
    options?: Partial<MinimizeParams>,
  ): Atom;
  /**
   * The elapsed time, in the model's unit, at which recall falls to `percentile` (default 0.5).
   * `tolerance` has no effect. Throws a RangeError unless `percentile` is above 0 and at most 1.
   */
  modelToPercentileDecay(model: Readonly<Atom>, percentile?: number, tolerance?: number): number;
  /**
   * The model at its halflife (so α = β), with that time multiplied by `scale` (default 1). Throws
   * a RangeError unless `scale` > 0.
   */
  rescaleHalflife(prior: Readonly<Atom>, scale?: number): Atom;
  /** Has no effect, and never throws. Returns the Beta functions in use. */
  customizeMath(functions: object): BetaFunctions;
}

export const v2Codec: Codec<Atom> = /* @__PURE__ */ createAtomCodec("v2", V2, coerceAtom);

const ATOM_OFFSET = /* @__PURE__ */ getAtomOffset(0, 0);

/** Writes the model to row 0, and returns its time. Every getter has run before the first write. */
function writePrior(name: string, prior: unknown, scratchBuffer: Float64Array): number {
  const atom = coerceAtom(name, prior);
  const time = atom[2];
  writeAtom(scratchBuffer, 0, 0, 1, atom[0], atom[1], time);
  scratchBuffer[ATOM_COUNT] = 1;
  return time;
}

/**
 * Implements `v2.rescaleHalflife`. Exported separately so that split3 can import it without `v2`.
 */
export function rescaleAtom(prior: Readonly<Atom>, scale = 1): Atom {
  const factor = checkPositive("scale", coerceNumber(scale));
  const core = getNumerics();
  const { scratchBuffer } = core;
  writePrior("prior model", prior, scratchBuffer);
  // A quiz with successes = 0.5 has a constant likelihood, so the update only rebalances.
  if (scratchBuffer[ATOM_OFFSET + ALPHA] !== scratchBuffer[ATOM_OFFSET + BETA])
    core.updateAtom(ATOM_OFFSET, 0.5, 1, 1, DEFAULT_Q0, REBALANCE);
  scratchBuffer[ATOM_OFFSET + TIME] = clampTime(scratchBuffer[ATOM_OFFSET + TIME] * factor);
  return v2Codec.read(scratchBuffer, 0);
}

/** The functions that have the signatures of ebisu-js. */
const compatibleApi: Omit<V2Family, `${string}Batch` | "codec"> = {
  defaultModel(t, a = 4, b = a) {
    return [
      checkShape("a (alpha)", coerceNumber(a)),
      checkShape("b (beta)", coerceNumber(b)),
      checkHalflife("t (halflife)", coerceNumber(t)),
    ];
  },

  predictRecall(prior, tnow, exact = false) {
    const atom = coerceAtom("prior model", prior);
    const delta = checkElapsed("tnow (elapsed)", coerceNumber(tnow)) / atom[2];
    if (exact) return getNumerics().computeMoment(atom[0], atom[1], delta);
    return getNumerics().computeLogMoment(atom[0], atom[1], delta);
  },

  updateRecall(prior, result, trials, tnow, q0, rebalance = true, tback = undefined) {
    const successes = typeof result === "boolean" ? Number(result) : coerceNumber(result);
    const total = coerceNumber(trials);
    // Python's Ebisu 2 has `rebalance` in this position.
    if (typeof q0 === "boolean") throwTypeError("q0", q0, "a number (rebalance follows q0)");
    // As in ebisu-js, `q0` and `tback` are read only when they apply, and `tback` = 0 means unset.
    const checkedQ0 = checkQuiz(successes, total, total === 1 ? coerceNumber(q0) : undefined);
    const requestedTime = !rebalance && tback && checkHalflife("tback", coerceNumber(tback));
    const elapsed = checkElapsed("tnow (elapsed)", coerceNumber(tnow));
    const core = getNumerics();
    const time = writePrior("prior model", prior, core.scratchBuffer);
    const newTime = requestedTime || time;
    const timeScale = rebalance ? REBALANCE : clampTime(newTime / time);
    core.updateAtom(ATOM_OFFSET, successes, total, elapsed / time, checkedQ0, timeScale);
    if (!rebalance) core.scratchBuffer[ATOM_OFFSET + TIME] = newTime;
    return v2Codec.read(core.scratchBuffer, 0);
  },

  modelToPercentileDecay(model, percentile = 0.5) {
    const recall = coerceNumber(percentile);
    const core = getNumerics();
    writePrior("model", model, core.scratchBuffer);
    return recall === 1 ? 0 : core.computeDecayTime(V2, 0, checkFraction("percentile", recall));
  },

  rescaleHalflife: rescaleAtom,

  customizeMath() {
    return { betaln: math.logBeta, betafn: (a, b) => Math.exp(math.logBeta(a, b)) };
  },
};

/** Ebisu's classic model: one atom, exponential in time. */
export const v2: V2Family = /* @__PURE__ */ Object.assign(
  /* @__PURE__ */ createFamily(v2Codec),
  compatibleApi,
);
