// Written by build/data/polynomials.ts.

// (2^r − 1) / r, for |r| ≤ ½
export const EXP2_0: f32 = 0.6931471824645996;
export const EXP2_1: f32 = 0.2402234971523285;
export const EXP2_2: f32 = 0.055503811687231064;
export const EXP2_3: f32 = 0.00966636836528778;
export const EXP2_4: f32 = 0.0013381302123889327;

// log2((1 + s) / (1 − s)) / s in powers of s², for |s| ≤ 3 − √8
export const LOG2_0: f32 = 2.885390520095825;
export const LOG2_1: f32 = 0.9615889191627502;
export const LOG2_2: f32 = 0.5957596302032471;

// The factor of v^0 in Q(v, y) of balanced.ts, in powers of y
export const EXCESS_A_0: f32 = 0.02930464595556259;
export const EXCESS_A_1: f32 = 0.05203695967793465;
export const EXCESS_A_2: f32 = 0.017595509067177773;
export const EXCESS_A_3: f32 = -0.016647515818476677;

// The factor of v^1 in Q(v, y) of balanced.ts, in powers of y
export const EXCESS_B_0: f32 = -0.001714907819405198;
export const EXCESS_B_1: f32 = -0.009033792652189732;
export const EXCESS_B_2: f32 = 0.024472462013363838;
export const EXCESS_B_3: f32 = 0.0019634284544736147;

// The factor of v^2 in Q(v, y) of balanced.ts, in powers of y
export const EXCESS_C_0: f32 = 0.0009681045776233077;
export const EXCESS_C_1: f32 = 0.005282263271510601;
export const EXCESS_C_2: f32 = -0.01342865452170372;
export const EXCESS_C_3: f32 = 0.006984499748796225;
