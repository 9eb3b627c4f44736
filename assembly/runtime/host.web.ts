// JavaScript primitives for the shared formulas. host.ts is the WebAssembly implementation.

export type Int = number;
export type Doubles = Float64Array;
export type Ints = Int32Array;
export type Bytes = Uint8Array;

export function allocateDoubles(length: Int): Doubles {
  return new Float64Array(length);
}

export function toInt(x: number): Int {
  return x | 0;
}

const bitView = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** The sign, the exponent and the top 20 bits of the mantissa. */
export function getHighWord(x: number): Int {
  bitView.setFloat64(0, x, true);
  return bitView.getInt32(4, true);
}

export function allocateInts(length: Int): Ints {
  return new Int32Array(length);
}

export function allocateBytes(length: Int): Bytes {
  return new Uint8Array(length);
}

export function addPair(sums: Doubles, index: Int, pairs: Doubles, sourceIndex: Int): void {
  sums[index] += pairs[sourceIndex];
  sums[index + 1] += pairs[sourceIndex + 1];
}

export type Floats = Float32Array;

export function asFloats(values: Doubles): Floats {
  return new Float32Array(values.buffer, values.byteOffset, 2 * values.length);
}

// `dot` and `addScaled` round exactly as the SIMD implementations do.

export function dot(values: Doubles, firstOffset: Int, secondOffset: Int, count: Int): number {
  let evenSum = 0;
  let oddSum = 0;
  for (let i = 0; i < count; i += 2) {
    evenSum += values[firstOffset + i] * values[secondOffset + i];
    oddSum += values[firstOffset + i + 1] * values[secondOffset + i + 1];
  }
  return evenSum + oddSum;
}

export function addScaled(
  values: Floats,
  targetIndex: Int,
  sourceIndex: Int,
  scale: number,
  count: Int,
): void {
  const floatScale = Math.fround(scale);
  for (let i = 0; i < count; i++)
    values[targetIndex + i] += Math.fround(floatScale * values[sourceIndex + i]);
}
