// Reports what determines Good's interval, and checks the interval properties on every review.

import { Scheduler } from "ebisu-wasm";
import { auditReviews } from "../../test/support/interval-properties";
import { computeMean } from "../../toolkit/data/statistics";
import { formatPercent } from "../../toolkit/data/text";
import { printHeader, printRow } from "../harness";
import { type Learner, RETENTION_POLICIES } from "./learner";

type Audit = ReturnType<typeof auditReviews> & { name: string };
type Cause = keyof Audit["causeCounts"];

const CAUSE_LABELS: Record<Cause, string> = {
  model: "Set by the model",
  oneDay: "Set by the one-day minimum",
  learner: "Set by the learner bound",
  upper: "Set by the upper bound",
  lower: "Set by the lower bound",
};
const MAX_PRINTED_VIOLATIONS = 3;

const countIntervals = ({ causeCounts }: Audit): number =>
  Object.values(causeCounts).reduce((sum, count) => sum + count);

/** Prints the mean and the maximum of `getValue` over each policy's audits. */
function printMetric(
  label: string,
  auditsByPolicy: readonly Audit[][],
  getValue: (audit: Audit) => number,
  formatValue: (value: number) => string,
): void {
  const cells = auditsByPolicy.flatMap((audits) => {
    // A log with no review on a later day gives NaN fractions.
    const validAudits = audits.filter((audit) => !Number.isNaN(getValue(audit)));
    const values = validAudits.map(getValue);
    const maxValue = Math.max(...values);
    const suffix = maxValue > 0 ? ` (${validAudits[values.indexOf(maxValue)].name})` : "";
    return [formatValue(computeMean(values)), `${formatValue(maxValue)}${suffix}`];
  });
  printRow(label, ...cells);
}

export function benchmarkBounds(learners: readonly Learner[]): void {
  const auditsByPolicy = RETENTION_POLICIES.map((retentionPolicy) =>
    learners.map(({ name, dataset: { log, calendar } }): Audit => {
      const { dayStart, timeZone } = calendar;
      return { name, ...auditReviews(new Scheduler({ retentionPolicy, dayStart, timeZone }), log) };
    }),
  );
  printHeader(
    "Good's interval",
    ...RETENTION_POLICIES.flatMap((policy) => [`Mean, ${policy}`, "Highest learner"]),
  );
  for (const [cause, label] of Object.entries(CAUSE_LABELS) as [Cause, string][]) {
    const getFraction = (audit: Audit): number => audit.causeCounts[cause] / countIntervals(audit);
    printMetric(label, auditsByPolicy, getFraction, formatPercent);
  }

  console.log();
  printHeader("Policy", "Violations", "Max ratio from one day", "Max ratio from one duration");
  for (const [i, audits] of auditsByPolicy.entries()) {
    printRow(
      RETENTION_POLICIES[i],
      audits.reduce((sum, { violations }) => sum + violations.length, 0),
      Math.max(...audits.map(({ maxDailyRatio }) => maxDailyRatio)).toFixed(3),
      Math.max(...audits.map(({ maxDurationRatio }) => maxDurationRatio)).toFixed(3),
    );
  }
  const examples = auditsByPolicy.flatMap((audits, i) =>
    audits.flatMap(({ name, violations }) =>
      violations
        .slice(0, MAX_PRINTED_VIOLATIONS)
        .map((violation) => `- ${name}, ${RETENTION_POLICIES[i]}: ${violation}`),
    ),
  );
  if (examples.length > 0)
    console.log(`\nThe first violations in each log:\n\n${examples.join("\n")}`);
}
