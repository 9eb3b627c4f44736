// The numerical functions exported to the bindings, on either backend.

export {
  computeLowerBounds,
  estimateRows,
  narrowColumn,
  selectCandidates,
} from "../batch/approximate";
export {
  applyQuizzes,
  predictRows,
} from "../batch/blocks";
export {
  buildTables,
  computeDecayTimes,
  computeElapsed,
  computeLogBetaRows,
  computeLogGammaRows,
} from "../batch/kernels";
export { areRowsValid, updateChecksum } from "../batch/loading";
export { padAtom, prepareCards, prepareRows } from "../batch/prepare";
export { logBeta, logGamma } from "../math/gamma";
export { computeLogMoment, computeMoment } from "../models/atom";
export { updateAtom } from "../models/atom-update";
export { approximateEnsemble, solveWeightRatio } from "../models/ensemble";
export { computeDecayTime, predictRow } from "../models/mixture";
export { updateRow } from "../models/update";
export { areColumnsEqual, copyStrided, isColumnInRange } from "../runtime/columns";
export { scratchBuffer } from "../runtime/scratch-buffer";
