// The batch kernels of the WebAssembly backend. kernels.web.ts has the scalar implementations.

import { solveDecayTimes } from "../kernels/decay";
import { getMaxAtomCount } from "../runtime/scratch-buffer";
import { prepareRows } from "./prepare";

export { computeLogBetaRows, computeLogGammaRows } from "../kernels/gamma";
export { addAtom, computeElapsed } from "../kernels/recall";
export { addSharedAtom } from "../kernels/shared-curve";
export { updateRows } from "../kernels/update";
export { buildTables } from "../kernels/vector";

/** Sets RESULT to the elapsed time at which each row's recall falls to `recall`. */
export function computeDecayTimes(kind: i32, rowCount: i32, recall: f64, isPrepared: bool): void {
  const atomCount = getMaxAtomCount(rowCount);
  if (!isPrepared) prepareRows(kind, atomCount, rowCount);
  solveDecayTimes(kind, atomCount, rowCount, recall);
}
