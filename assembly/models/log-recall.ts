// In a batch, an atom's term is exp(offset + ln Γ(x) − ln Γ(x + β)), with x = α + δ.
// Its relative error is under 5e-12, the rounding error of ln Γ near the end of the table.

import { computeLogGammaIncrement } from "../math/gamma";
import { lookUpLogGammaRatio } from "../math/gamma-ratio";
import { isInTableRange } from "../math/gamma-table";
import { log } from "../math/log";
import { TABLE_END } from "../math/table-layout";
import { Int } from "../runtime/host";
import { ALPHA, BETA, OFFSET } from "../runtime/layout";
import { scratchBuffer } from "../runtime/scratch-buffer";
import { computeLogMoment } from "./atom";

/** Up to this β, two terms of the series in `computeLogTermFallback` have an error under 1e-12. */
const MAX_SERIES_BETA: number = 20.0;

/**
 * Returns ln Γ(α + β) − ln Γ(α), or 0 if it is too large to subtract later without losing
 * precision.
 */
export function computeShapeOffset(alpha: number, beta: number): number {
  const alphaPlusBeta = alpha + beta;
  if (isInTableRange(alpha, alphaPlusBeta)) return -lookUpLogGammaRatio(alpha, beta);
  return alphaPlusBeta < TABLE_END || beta <= MAX_SERIES_BETA
    ? computeLogGammaIncrement(alpha, beta)
    : 0.0;
}

/**
 * Returns the log of the term of the atom at `atomOffset`, for arguments outside the table's range.
 */
export function computeLogTermFallback(atomOffset: Int, delta: number): number {
  const alpha = scratchBuffer[atomOffset + ALPHA];
  const beta = scratchBuffer[atomOffset + BETA];
  const logOffset = scratchBuffer[atomOffset + OFFSET];
  if (beta > MAX_SERIES_BETA || alpha + delta < 1.0) {
    return logOffset - computeShapeOffset(alpha, beta) + computeLogMoment(alpha, beta, delta);
  }
  // Γ(x + β) / Γ(x) around z = x + (β − 1)/2, where the series has only even powers of 1/z.
  const z = Math.min(alpha + delta + 0.5 * (beta - 1.0), 1.797e308);
  const w = 1.0 / (z * z);
  const betaSquared = beta * beta;
  const series = (betaSquared - 1.0) * w * (1.0 / 24.0 + w * (betaSquared / 320.0 - 7.0 / 960.0));
  return logOffset - beta * (log(z) - series);
}
