// Scalar wrappers that export the functions of kernels/floats.ts for testing.

import { exp2, log2, log2OnePlus } from "../../assembly/kernels/floats";

export function scalarExp2(x: f32): f32 {
  return f32x4.extract_lane(exp2(f32x4.splat(x)), 0);
}

export function scalarLog2(x: f32): f32 {
  return f32x4.extract_lane(log2(f32x4.splat(x)), 1);
}

export function scalarLog2OnePlus(x: f32): f32 {
  return f32x4.extract_lane(log2OnePlus(f32x4.splat(x)), 2);
}
