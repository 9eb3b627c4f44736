import { POWER_LAW } from "../../assembly/models/kinds";
import { checkHalflife, checkShape } from "../checks/models";
import { checkOptionNames } from "../checks/values";
import { type Atom, type Codec, checkAtom, createAtomCodec } from "./codec";
import { createFamily, type Family } from "./family";

export interface PowerLawOptions {
  /** When recall falls to ½, in the unit of every elapsed time. */
  halflife: number;
  /** α = β. Default 1.25. */
  alphaBeta?: number;
}

export interface PowerLaw extends Family<Atom> {
  /** A new card's model. Throws a TypeError for an unknown option, and a RangeError for an invalid value. */
  initModel(options: PowerLawOptions): Atom;
}

export const powerLawCodec: Codec<Atom> = /* @__PURE__ */ createAtomCodec(
  "powerLaw",
  POWER_LAW,
  checkAtom,
);

const OPTION_NAMES = ["halflife", "alphaBeta"];

function initModel(options: PowerLawOptions): Atom {
  checkOptionNames(options, OPTION_NAMES);
  const { halflife, alphaBeta = 1.25 } = options;
  checkShape("alphaBeta", alphaBeta);
  return [alphaBeta, alphaBeta, checkHalflife("halflife", halflife)];
}

/** One atom that decays as a power of time: δ = log2(1 + elapsed / t). */
export const powerLaw: PowerLaw = /* @__PURE__ */ Object.assign(
  /* @__PURE__ */ createFamily(powerLawCodec),
  { initModel },
);
