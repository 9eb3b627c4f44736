// Finds the study time at which each policy matches the baseline's mean recall.

import { clamp, logit } from "../../toolkit/learning/logistic";
import { BASELINE_POLICY, POLICIES, type Policy, REFERENCE_RETENTION } from "./policies";
import type { Profile } from "./profile";
import { type SimulatedMemory, type SimulationResult, simulateStudy } from "./simulation";

/** The range that the scheduler accepts. */
const [MIN_RETENTION, MAX_RETENTION] = [0.5, 0.99];
/** Limits on one search step, in log odds of the retention. */
const [MIN_STEP, MAX_STEP] = [0.2, 1];
/** The step per unit of error in the log odds of mean recall. It overshoots, to bracket the target. */
const STEP_GAIN = 2;

export interface PolicyScore {
  /** Study time relative to the baseline's, or null if `MAX_RETENTION` gives a lower mean recall. */
  timeRatio: number | null;
  /** The pass rate at `REFERENCE_RETENTION`. */
  passRate: number;
}

/**
 * Changes the retention until two consecutive results bracket `targetRecall`, and interpolates log
 * study time between them. A result above the target that takes less time is used instead.
 */
function findStudySeconds(
  runSimulation: (retention: number) => SimulationResult,
  initialResult: SimulationResult,
  targetRecall: number,
): number | null {
  const isAboveTarget = ({ meanRecall }: SimulationResult): boolean => meanRecall >= targetRecall;
  const direction = isAboveTarget(initialResult) ? -1 : 1;
  const retentionLimit = direction < 0 ? MIN_RETENTION : MAX_RETENTION;
  let minSeconds = Infinity;
  let [retention, result] = [REFERENCE_RETENTION, initialResult];
  while (true) {
    if (isAboveTarget(result)) minSeconds = Math.min(minSeconds, result.studySeconds);
    if (retention === retentionLimit) return direction < 0 ? minSeconds : null;

    const error = Math.abs(logit(targetRecall) - logit(result.meanRecall));
    const logOdds = logit(retention) + direction * clamp(STEP_GAIN * error, MIN_STEP, MAX_STEP);
    retention = clamp(1 / (1 + Math.exp(-logOdds)), MIN_RETENTION, MAX_RETENTION);
    const next = runSimulation(retention);
    if (isAboveTarget(next) !== isAboveTarget(result)) {
      const fraction = (targetRecall - result.meanRecall) / (next.meanRecall - result.meanRecall);
      const interpolated = result.studySeconds ** (1 - fraction) * next.studySeconds ** fraction;
      return Math.min(interpolated, direction < 0 ? minSeconds : next.studySeconds);
    }
    result = next;
  }
}

/** Returns one score for each element of `POLICIES`. */
export function comparePolicies<State>(
  profile: Profile,
  memory: SimulatedMemory<State>,
): PolicyScore[] {
  const runPolicy = (policy: Policy, retention: number): SimulationResult =>
    simulateStudy(profile, memory, policy.create(profile, retention));
  const baseline = runPolicy(BASELINE_POLICY, REFERENCE_RETENTION);
  return POLICIES.map((policy) => {
    if (policy === BASELINE_POLICY) return { timeRatio: 1, passRate: baseline.passRate };
    const initialResult = runPolicy(policy, REFERENCE_RETENTION);
    const seconds = findStudySeconds(
      (retention) => runPolicy(policy, retention),
      initialResult,
      baseline.meanRecall,
    );
    return {
      timeRatio: seconds === null ? null : seconds / baseline.studySeconds,
      passRate: initialResult.passRate,
    };
  });
}
