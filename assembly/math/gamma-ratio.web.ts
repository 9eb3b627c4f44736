// The JavaScript implementation of gamma-ratio.ts.

import { lookUpLogGamma } from "./gamma-table";

export function lookUpLogGammaRatio(y: number, beta: number): number {
  return lookUpLogGamma(y) - lookUpLogGamma(y + beta);
}
