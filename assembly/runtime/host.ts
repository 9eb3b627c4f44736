// WebAssembly primitives for the shared formulas. host.web.ts is the JavaScript implementation.

export type Int = i32;

/** An array of doubles without bounds checks. The reference is the address of element 0. */
@unmanaged
export class Doubles {
  /** @inline */
  @operator("[]")
  get(index: i32): f64 {
    return load<f64>(changetype<usize>(this) + ((index as usize) << 3));
  }

  /** @inline */
  @operator("[]=")
  set(index: i32, value: f64): void {
    store<f64>(changetype<usize>(this) + ((index as usize) << 3), value);
  }
}

@unmanaged
export class Ints {
  /** @inline */
  @operator("[]")
  get(index: i32): i32 {
    return load<i32>(changetype<usize>(this) + ((index as usize) << 2));
  }

  /** @inline */
  @operator("[]=")
  set(index: i32, value: i32): void {
    store<i32>(changetype<usize>(this) + ((index as usize) << 2), value);
  }
}

@unmanaged
export class Bytes {
  /** @inline */
  @operator("[]")
  get(index: i32): i32 {
    return i32.load8_u(changetype<usize>(this) + (index as usize));
  }

  /** @inline */
  @operator("[]=")
  set(index: i32, value: i32): void {
    i32.store8(changetype<usize>(this) + (index as usize), value);
  }
}

let firstFreeByte: usize = __heap_base;

/**
 * Allocates `length` zeroed, cache-line-aligned doubles that are never freed. Memory growth
 * invalidates existing views.
 */
export function allocateDoubles(length: i32): Doubles {
  const address = (firstFreeByte + 63) & ~63;
  firstFreeByte = address + ((length as usize) << 3);
  const missingPageCount = (((firstFreeByte + 0xffff) >> 16) as i32) - memory.size();
  if (missingPageCount > 0) memory.grow(missingPageCount);
  return changetype<Doubles>(address);
}

/** @inline */
export function getAddress(values: Doubles, index: i32): usize {
  return changetype<usize>(values) + ((index as usize) << 3);
}

/** @inline */
export function toInt(x: f64): i32 {
  return x as i32;
}

/** The sign, the exponent and the top 20 bits of the mantissa. */
/** @inline */
export function getHighWord(x: f64): i32 {
  return (reinterpret<i64>(x) >> 32) as i32;
}

export function allocateInts(length: i32): Ints {
  return changetype<Ints>(allocateDoubles((length + 1) >> 1));
}

export function allocateBytes(length: i32): Bytes {
  return changetype<Bytes>(allocateDoubles((length + 7) >> 3));
}

/** Adds the two elements of `pairs` at `sourceIndex` to the two elements of `sums` at `index`. */
/** @inline */
export function addPair(sums: Doubles, index: i32, pairs: Doubles, sourceIndex: i32): void {
  const address = changetype<usize>(sums) + ((index as usize) << 3);
  const pair = v128.load(changetype<usize>(pairs) + ((sourceIndex as usize) << 3));
  v128.store(address, f64x2.add(v128.load(address), pair));
}

@unmanaged
export class Floats {
  /** @inline */
  @operator("[]")
  get(index: i32): f64 {
    return load<f32>(changetype<usize>(this) + ((index as usize) << 2)) as f64;
  }

  /** @inline */
  @operator("[]=")
  set(index: i32, value: f64): void {
    store<f32>(changetype<usize>(this) + ((index as usize) << 2), value as f32);
  }
}

/** Reinterprets `values` as floats, two per double. */
export function asFloats(values: Doubles): Floats {
  return changetype<Floats>(values);
}

/** Σ values[firstOffset + i] · values[secondOffset + i], for an even `count`. */
/** @inline */
export function dot(values: Doubles, firstOffset: i32, secondOffset: i32, count: i32): f64 {
  const a = changetype<usize>(values) + ((firstOffset as usize) << 3);
  const b = changetype<usize>(values) + ((secondOffset as usize) << 3);
  let sums = f64x2.splat(0.0);
  for (let byteOffset: usize = 0; byteOffset < (count as usize) << 3; byteOffset += 16) {
    sums = f64x2.add(sums, f64x2.mul(v128.load(a + byteOffset), v128.load(b + byteOffset)));
  }
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
}

/**
 * values[targetIndex + i] += scale · values[sourceIndex + i] in single precision. `count` must be a
 * multiple of 16.
 */
/** @inline */
export function addScaled(
  values: Floats,
  targetIndex: i32,
  sourceIndex: i32,
  scale: f64,
  count: i32,
): void {
  const scales = f32x4.splat(scale as f32);
  for (let i = 0; i < count; i += 16) {
    const targetAddress = changetype<usize>(values) + (((targetIndex + i) as usize) << 2);
    const sourceAddress = changetype<usize>(values) + (((sourceIndex + i) as usize) << 2);
    v128.store(
      targetAddress,
      f32x4.add(v128.load(targetAddress), f32x4.mul(scales, v128.load(sourceAddress))),
    );
    v128.store(
      targetAddress,
      f32x4.add(v128.load(targetAddress, 16), f32x4.mul(scales, v128.load(sourceAddress, 16))),
      16,
    );
    v128.store(
      targetAddress,
      f32x4.add(v128.load(targetAddress, 32), f32x4.mul(scales, v128.load(sourceAddress, 32))),
      32,
    );
    v128.store(
      targetAddress,
      f32x4.add(v128.load(targetAddress, 48), f32x4.mul(scales, v128.load(sourceAddress, 48))),
      48,
    );
  }
}
