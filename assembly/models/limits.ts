// The range of a valid model. Updates saturate here, so their results are always valid.
export const MIN_SHAPE: number = 1e-18;
export const MAX_SHAPE: number = 1e18;
export const MIN_TIME: number = 1e-200;
export const MAX_TIME: number = 1e200;

/** @inline */
export function clampShape(shape: number): number {
  return shape > MIN_SHAPE ? Math.min(shape, MAX_SHAPE) : MIN_SHAPE;
}

/** @inline */
export function clampTime(time: number): number {
  return time > MIN_TIME ? Math.min(time, MAX_TIME) : MIN_TIME;
}
