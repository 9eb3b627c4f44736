import { exp, log } from "./elementary";

/** @inline */
export function sigmoid(logOdds: number): number {
  return 1.0 / (1.0 + exp(-logOdds));
}

/** ln(1 + e^x): never negative, and about x for a large x. */
export function softplus(x: number): number {
  return x > 30.0 ? x : log(1.0 + exp(x));
}
