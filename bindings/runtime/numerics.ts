import type * as pureModule from "../../assembly/core/index";
import {
  applyQuizzes,
  approximateEnsemble,
  areColumnsEqual,
  areRowsValid,
  buildTables,
  computeDecayTime,
  computeDecayTimes,
  computeElapsed,
  computeLogBetaRows,
  computeLogGammaRows,
  computeLogMoment,
  computeLowerBounds,
  computeMoment,
  copyStrided,
  estimateRows,
  isColumnInRange,
  logBeta,
  logGamma,
  narrowColumn,
  padAtom,
  predictRow,
  predictRows,
  prepareCards,
  prepareRows,
  scratchBuffer,
  selectCandidates,
  solveWeightRatio,
  updateAtom,
  updateChecksum,
  updateRow,
} from "../../assembly/core/index";

/** The exports of assembly/core/index.ts, from either backend. */
export type Numerics = typeof pureModule;
export type Backend = "wasm" | "pure";

/** Lists the exports by name, since a namespace object is a side effect that bundlers must keep. */
export function initPureBackend(): Numerics {
  buildTables();
  return {
    applyQuizzes,
    approximateEnsemble,
    areColumnsEqual,
    areRowsValid,
    buildTables,
    computeDecayTime,
    computeDecayTimes,
    computeElapsed,
    computeLogBetaRows,
    computeLogGammaRows,
    computeLogMoment,
    computeLowerBounds,
    computeMoment,
    copyStrided,
    estimateRows,
    isColumnInRange,
    logBeta,
    logGamma,
    narrowColumn,
    padAtom,
    predictRow,
    predictRows,
    prepareCards,
    prepareRows,
    scratchBuffer,
    selectCandidates,
    solveWeightRatio,
    updateAtom,
    updateChecksum,
    updateRow,
  };
}
