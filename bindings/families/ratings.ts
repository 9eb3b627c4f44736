import { DEFAULT_Q0 } from "../../assembly/models/likelihood";

// Ebisu quiz arguments, indexed by rating: Again is 0 of 1, Hard is 1 of 1 with q0 = 0.2, Good is 1
// of 1, and Easy is 2 of 2.
export const SUCCESSES_BY_RATING = Float64Array.of(0, 0, 1, 1, 2);
export const TOTAL_BY_RATING = Float64Array.of(0, 1, 1, 1, 2);
export const Q0_BY_RATING = Float64Array.of(0, DEFAULT_Q0, 0.2, DEFAULT_Q0, DEFAULT_Q0);
