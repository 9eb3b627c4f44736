// exp and log from tables that a module builds when it starts. Those of AssemblyScript are
// slower, and would double the module's compressed size. elementary.web.ts is the JavaScript twin.

import { buildExpTable } from "./exp";
import { log as computeAccurateLog } from "./log";

export { exp } from "./exp";

/** ln c and 1 / c, for c = 1 + j / 256. */
const LOG_TABLE: usize = memory.data(16 * 256, 64);
const ONE_BITS: i64 = (0x3ff as i64) << 52;

buildExpTable();
for (let j = 0; j < 256; j++) {
  const c = 1.0 + (j as f64) / 256.0;
  store<f64>(LOG_TABLE + (j << 4), computeAccurateLog(c));
  store<f64>(LOG_TABLE + (j << 4), 1.0 / c, 8);
}

/** ln x for a positive, normal `x`, as k ln 2 + ln c + ln(1 + r). Absolute error: 1e-15 + 1 ulp. */
export function log(x: f64): f64 {
  const bits = reinterpret<i64>(x);
  const entry = (((bits >> 40) as i32) & 0xff0) as usize;
  const remainder = reinterpret<f64>(((bits << 20) >>> 20) | ONE_BITS) - 1.0;
  const r = remainder * load<f64>(entry, LOG_TABLE + 8);
  const square = r * r;
  const base = ((((bits >> 52) as i32) - 1023) as f64) * Math.LN2 + load<f64>(entry, LOG_TABLE);
  return base + (r + square * (r * (1.0 / 3.0) - 0.5 + square * (0.2 * r - 0.25)));
}
