// e^x for WebAssembly, using a table built at initialization. AssemblyScript's Math.exp would add a
// 2 kB table to the bundle. exp.web.ts is the JavaScript implementation.

const EXP_STEPS: i32 = 256;
export const EXP_STEP: f64 = Math.LN2 / 256.0;
const STEP_HIGH: f64 = 0.6931471803691238 / 256.0;
const STEP_LOW: f64 = 1.9082149292705877e-10 / 256.0;
/** Adding this to a small double leaves it rounded in the low bits of the mantissa. */
export const ROUNDING_BIAS: f64 = 6755399441055744.0;

/** The bits of 2^(j/256) minus j << 44, which the lookup adds back along with the exponent. */
export const EXP_TABLE: usize = memory.data(EXP_STEPS * 8, 64);

export function buildExpTable(): void {
  for (let j = 0; j < EXP_STEPS; j++) {
    const bits = reinterpret<i64>(1.0 + Math.expm1(EXP_STEP * j));
    store<i64>(EXP_TABLE + (j << 3), bits - ((j as i64) << 44));
  }
}

/** Returns e^x, accurate to two ulps. */
export function exp(x: f64): f64 {
  if (!(Math.abs(x) < 700.0)) {
    if (!(Math.abs(x) < 750.0)) return x < 0.0 ? 0.0 : x * Infinity;
    const root = exp(0.5 * x);
    return root * root;
  }
  const rounded = x * (1.0 / EXP_STEP) + ROUNDING_BIAS;
  const steps = rounded - ROUNDING_BIAS;
  const r = x - steps * STEP_HIGH - steps * STEP_LOW;
  const bits = reinterpret<i64>(rounded);
  const entry = load<i64>(((bits as i32) & (EXP_STEPS - 1)) << 3, EXP_TABLE);
  const scale = reinterpret<f64>(entry + (bits << 44));
  const rSquared = r * r;
  return scale + scale * (r + rSquared * (0.5 + r * (1.0 / 6.0) + rSquared * (1.0 / 24.0)));
}
