// The retention policy: the failure probability at which a card is due. The adaptive one is
//   1 − recall(t) = (1 − retention) · 5.3 / (t + 3)^0.4 · (1 + lapses)^0.17 · e^(−0.08 ease − 0.57 / (1 + passes))
// for t in days. Forgetting curves are flat, so one fixed target would review weak cards daily and
// strong ones almost never. The constants are tuned on simulated study time.

import type { MemoryState } from "../../../bindings/scheduler/memory-state";
import type { FailureTarget } from "../../../bindings/scheduler/model";
import type { RetentionPolicy } from "../settings";

const SCALE = 5.3;
const OFFSET_DAYS = 3;
const INTERVAL_EXPONENT = 0.4;
const LAPSE_EXPONENT = 0.17;
const EASE_WEIGHT = 0.08;
const FEW_PASSES_WEIGHT = 0.57;

export function computeFailureTarget(
  memory: MemoryState,
  retention: number,
  policy: RetentionPolicy,
): FailureTarget {
  if (policy === "fixed") return { logScale: Math.log(1 - retention), offsetDays: 1, exponent: 0 };
  const { ease, lapseCount, passCount } = memory;
  // As in the model's features, ease saturates at ±2.
  const saturatedEase = ease / Math.sqrt(4 + 0.25 * ease * ease);
  const logScale =
    Math.log(SCALE * (1 - retention)) +
    LAPSE_EXPONENT * Math.log(1 + lapseCount) -
    EASE_WEIGHT * saturatedEase -
    FEW_PASSES_WEIGHT / (1 + passCount);
  return { logScale, offsetDays: OFFSET_DAYS, exponent: INTERVAL_EXPONENT };
}
