// Every family is a weighted sum of atoms. This file defines the family-specific behaviour.

import { exp } from "../math/exp";
import { Int } from "../runtime/host";
import { WEIGHT } from "../runtime/layout";
import { scratchBuffer } from "../runtime/scratch-buffer";

export const V2: Int = 0;
export const POWER_LAW: Int = 1;
export const SPLIT3: Int = 2;
export const ENSEMBLE: Int = 3;

/** @inline */
export function isPowerLaw(kind: Int, atom: Int): boolean {
  return kind === POWER_LAW || (kind === SPLIT3 && atom === 2);
}

/** Returns the linear weight of the atom at `atomOffset`. */
/** @inline */
export function getAtomWeight(kind: Int, atomOffset: Int): number {
  return kind === ENSEMBLE
    ? exp(scratchBuffer[atomOffset + WEIGHT] * Math.LN2)
    : scratchBuffer[atomOffset + WEIGHT];
}

/** Returns true if bit `atom` of `mask` is set. */
/** @inline */
export function isAtomInMask(mask: Int, atom: Int): boolean {
  return atom < 32 && ((mask >> atom) & 1) === 1;
}
