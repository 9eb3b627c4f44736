// The natural logarithm for WebAssembly. AssemblyScript's Math.log would add 4 kB of tables, an
// eighth of the bundle. log.web.ts is the JavaScript implementation.

const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;
const SQRT_HALF_BITS: i64 = (0x3fe6a09e as i64) << 32;

/** ln(2^k (1 + f)), for 1 + f between √½ and √2. There ln(1 + f) = 2 atanh s = f − s f + 2 s r. */
function computeReducedLog(k: f64, f: f64): f64 {
  const s = f / (2.0 + f);
  const z = s * s;
  const zSquared = z * z;
  const oddTerms =
    1.0 / 3.0 +
    zSquared *
      (1.0 / 7.0 + zSquared * (1.0 / 11.0 + zSquared * (1.0 / 15.0 + zSquared * (1.0 / 19.0))));
  const evenTerms =
    0.2 +
    zSquared *
      (1.0 / 9.0 + zSquared * (1.0 / 13.0 + zSquared * (1.0 / 17.0 + zSquared * (1.0 / 21.0))));
  const r = z * oddTerms + zSquared * evenTerms;
  return k * LN2_HIGH + (f - (s * (f - 2.0 * r) - k * LN2_LOW));
}

/** The k for which x / 2^k lies between √½ and √2. */
/** @inline */
function getBinaryExponent(x: f64): i64 {
  return (reinterpret<i64>(x) - SQRT_HALF_BITS) >> 52;
}

/** Returns ln x, accurate to about one ulp. */
export function log(x: f64): f64 {
  if (!(x >= f64.MIN_NORMAL_VALUE && x < Infinity)) {
    if (x > 0.0) return x === Infinity ? x : log(x * 18014398509481984.0) - 54.0 * Math.LN2;
    return x === 0.0 ? -Infinity : f64.NaN;
  }
  const k = getBinaryExponent(x);
  return computeReducedLog(k as f64, reinterpret<f64>(reinterpret<i64>(x) - (k << 52)) - 1.0);
}

/** ln(1 + x), within about an ulp. Near 0 it never rounds 1 + x. */
export function log1p(x: f64): f64 {
  if (!(x > -0.5 && x < 1e15)) return log(1.0 + x);
  const k = getBinaryExponent(1.0 + x);
  const scale = reinterpret<f64>((1023 - k) << 52);
  return computeReducedLog(k as f64, x * scale + (scale - 1.0));
}
