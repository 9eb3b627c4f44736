// Prints the policies' scores, aggregated over learners, as a Markdown table.

import { computeMean } from "../../toolkit/data/statistics";
import { computeMedian, printHeader, printRow } from "../harness";
import type { PolicyScore } from "./comparison";
import { BASELINE_POLICY, POLICIES, REFERENCE_RETENTION } from "./policies";

/** Replaces a null `timeRatio`, so that a policy gains nothing by missing the target recall. */
const PENALTY_RATIO = 3;

type Parity = "even" | "odd";

export interface LearnerResult {
  name: string;
  /** The parity of the learner's 0-based index, in name order among the logs with durations. */
  parity: Parity;
  /** Indexed by memory model, then by policy. */
  scores: PolicyScore[][];
}

export const getParity = (index: number): Parity => (index % 2 === 0 ? "even" : "odd");

function formatCells(
  learners: readonly LearnerResult[],
  memoryIndex: number,
  policyIndex: number,
): string[] {
  const scores = learners.map((learner) => learner.scores[memoryIndex][policyIndex]);
  const ratios = scores.map(({ timeRatio }) => timeRatio ?? PENALTY_RATIO);
  const maxRatio = Math.max(...ratios);
  const worstLabel =
    POLICIES[policyIndex] === BASELINE_POLICY
      ? ""
      : ` (${learners[ratios.indexOf(maxRatio)].name})`;
  return [
    Math.exp(computeMean(ratios.map(Math.log))).toFixed(3),
    `${maxRatio.toFixed(2)}${worstLabel}`,
    computeMedian(scores.map(({ passRate }) => passRate)).toFixed(3),
  ];
}

export function printResults(
  results: readonly LearnerResult[],
  memoryNames: readonly string[],
): void {
  const parityGroups = [...Map.groupBy(results, ({ parity }) => parity)];
  const groups =
    parityGroups.length > 1 ? [["all", results] as const, ...parityGroups] : parityGroups;
  printHeader(
    "Learners",
    "Policy",
    ...memoryNames.flatMap((name) => [`Time under ${name}`, "Worst", "Pass rate"]),
  );
  for (const [groupName, learners] of groups) {
    for (const [policyIndex, { name }] of POLICIES.entries()) {
      printRow(
        `${groupName} (${learners.length})`,
        name,
        ...memoryNames.flatMap((_, memoryIndex) => formatCells(learners, memoryIndex, policyIndex)),
      );
    }
  }
  console.log(
    `\nTime is the geometric mean of simulated study time, relative to fitted FSRS-6 at retention ${REFERENCE_RETENTION}, at equal mean recall.`,
    `Pass rate is the median at retention ${REFERENCE_RETENTION}.\n`,
  );
  for (const [parity, learners] of parityGroups)
    console.log(
      `- Learners with an ${parity} index: ${learners.map(({ name }) => name).join(", ")}`,
    );
  for (const { name, scores } of results) {
    for (const [memoryIndex, policyScores] of scores.entries()) {
      for (const [policyIndex, { timeRatio }] of policyScores.entries()) {
        if (timeRatio !== null) continue;
        console.log(
          `- ${name} under ${memoryNames[memoryIndex]}: "${POLICIES[policyIndex].name}" is below the target recall at the maximum retention, and counts as ${PENALTY_RATIO}`,
        );
      }
    }
  }
}
