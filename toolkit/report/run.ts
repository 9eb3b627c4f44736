// Report sections with run metadata: the input logs, the options, and the failed files.

import { version } from "../../package.json";
import { formatCount } from "../data/text";
import { MIN_REVIEWS } from "../evaluation/comparison/result";
import type { Section, Terms } from "./page";

export interface LearnerResult<Result> {
  path: string;
  /** The shortest part of `path` that distinguishes it from the other paths. */
  name: string;
  result: Result;
}

export interface Run<Result> {
  /** The learners that were scored successfully. */
  finished: LearnerResult<Result>[];
  failed: { name: string; cause: string }[];
}

export interface RunReport<Result> extends Run<Result> {
  /** The subset of `finished` that is included in the means. */
  included: LearnerResult<Result>[];
  settings: Terms;
}

export function describeExcludedLogs(count: number): string {
  return `The means leave out ${formatCount(count, "log")} with under ${MIN_REVIEWS} scored reviews.`;
}

export function describeLearners({ finished, failed, included }: RunReport<unknown>): string {
  const excludedCount = finished.length - included.length;
  const sentences = [
    included.length === 1
      ? `One learner: ${included[0].name}.`
      : `${formatCount(included.length, "learner")}, who count equally.`,
    excludedCount > 0 &&
      `The table of learners also lists ${formatCount(excludedCount, "log")} with under ${MIN_REVIEWS} scored reviews, which the means leave out.`,
    failed.length > 0 && `${formatCount(failed.length, "file")} could not be scored: see the end.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

export function buildRunSections({
  failed,
  settings,
}: RunReport<unknown>): (Section | undefined)[] {
  return [
    failed.length === 0
      ? undefined
      : {
          heading: "Files that failed",
          text: "These are in none of the figures.",
          terms: failed.map(({ name, cause }) => [name, cause]),
        },
    {
      heading: "How this was run",
      text: `By ebisu-wasm ${version}. The later five sixths of each log are scored in five parts, each predicted only from what came before it.`,
      terms: settings,
    },
  ];
}
