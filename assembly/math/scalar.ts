/** @inline */
export function clamp(value: number, min: number, max: number): number {
  // Uses comparisons, because WebAssembly's min and max compile to several instructions each.
  if (value < min) return min;
  if (value > max) return max;
  return value;
}
