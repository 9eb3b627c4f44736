import { FIRST_ARGUMENT, SECOND_ARGUMENT } from "../../assembly/runtime/layout";
import {
  checkList,
  checkPerItem,
  getItem,
  type PerItem,
  resolveOutputArray,
} from "../checks/lists";
import { checkPositive } from "../checks/values";
import { getNumerics } from "../runtime/backend";
import { mapBlocks } from "../runtime/blocks";
import { copyColumn } from "../runtime/columns";
import type { Numerics } from "../runtime/numerics";
import { copyPerItem, fillScratchBuffer } from "../runtime/reentrancy";

export interface SpecialFunctions {
  /** ln Γ(x), for x > 0. Throws a RangeError or TypeError for anything else. */
  logGamma(x: number): number;
  /** ln B(a, b), for a, b > 0. Throws a RangeError or TypeError for anything else. */
  logBeta(a: number, b: number): number;
  /**
   * `logGamma` of each element of `x`, written to `out` if provided. Errors include the element's
   * index.
   */
  logGammaBatch(x: ArrayLike<number>, out?: Float64Array): Float64Array;
  /**
   * `logBeta` of each element of `a`, written to `out` if provided. `b` is a scalar or a parallel
   * array.
   */
  logBetaBatch(a: ArrayLike<number>, b: PerItem, out?: Float64Array): Float64Array;
}

function writeColumn(
  core: Numerics,
  columnOffset: number,
  name: string,
  values: PerItem,
  start: number,
  rowCount: number,
): void {
  if (copyColumn(core, columnOffset, values, start, rowCount, Number.MIN_VALUE)) return;
  for (let row = 0, i = start; row < rowCount; row++, i++)
    core.scratchBuffer[columnOffset + row] = checkPositive(`${name}[${i}]`, getItem(values, i));
}

/** Writes one block of `lists` to the FIRST_ARGUMENT and SECOND_ARGUMENT columns. */
function writeArguments(names: string[], lists: PerItem[], start: number, rowCount: number): void {
  const core = getNumerics();
  fillScratchBuffer(
    lists,
    ([firstArgument, secondArgument]) => {
      writeColumn(core, FIRST_ARGUMENT, names[0], firstArgument, start, rowCount);
      if (secondArgument !== undefined)
        writeColumn(core, SECOND_ARGUMENT, names[1], secondArgument, start, rowCount);
    },
    () => lists.map((list) => copyPerItem(list, start, rowCount)),
  );
}

/** Log-gamma and log-Beta, singly or in batches. */
export const math: SpecialFunctions = {
  logGamma: (x) => getNumerics().logGamma(checkPositive("x", x)),

  logBeta: (a, b) => getNumerics().logBeta(checkPositive("a", a), checkPositive("b", b)),

  logGammaBatch(x, out) {
    const core = getNumerics();
    return mapBlocks(
      core.scratchBuffer,
      resolveOutputArray(out, checkList("x", x)),
      (start, rowCount) => {
        writeArguments(["x"], [x], start, rowCount);
        core.computeLogGammaRows(rowCount);
      },
    );
  },

  logBetaBatch(a, b, out) {
    const core = getNumerics();
    checkPerItem("b", b, checkList("a", a));
    return mapBlocks(core.scratchBuffer, resolveOutputArray(out, a.length), (start, rowCount) => {
      writeArguments(["a", "b"], [a, b], start, rowCount);
      core.computeLogBetaRows(rowCount);
    });
  },
};
