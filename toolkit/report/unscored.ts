// The HTML report of a run in which no log could be scored.

import { createInsufficientDataResult, MIN_REVIEWS } from "../evaluation/comparison/result";
import { buildPage } from "./page";
import { buildRunSections, type RunReport } from "./run";

export function renderUnscoredPage(heading: string, report: RunReport<unknown>): string {
  const verdict = createInsufficientDataResult(
    `Nothing could be scored, and a verdict needs ${MIN_REVIEWS} scored reviews.`,
  );
  const subheading =
    report.failed.length === 0 ? "No learner was chosen." : "The cause for each file is below.";
  return buildPage(heading, subheading, verdict, buildRunSections(report));
}
