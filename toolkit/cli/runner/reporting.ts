// Output shared by the commands that compare many learners.

import { writeFileSync } from "node:fs";
import type { Table } from "../../data/table";
import { selectEligibleLearners } from "../../evaluation/comparison/multi-learner";
import { MIN_LEARNERS, type Summary } from "../../evaluation/comparison/result";
import type { Terms } from "../../report/page";
import { describeExcludedLogs, type Run, type RunReport } from "../../report/run";
import type { RunOptions } from "../options";
import { printDiagnostic, printTable } from "../output";

const MAX_LINE_WIDTH = 100;

function describeDayStart({ dayStart, timeZone }: RunOptions): string {
  if (dayStart === undefined && timeZone === undefined) return "An Anki file's own, else 04:00 UTC";
  const [hour, minute] = [Math.floor(dayStart ?? 4), Math.floor(60 * ((dayStart ?? 4) % 1))];
  return `${new Temporal.PlainTime(hour, minute).toString({ smallestUnit: "minute" })} ${timeZone ?? "UTC"}`;
}

/**
 * Excludes the logs with too few reviews, and prints their count. `settings` are specific to the
 * command.
 */
export function buildRunReport<Result>(
  run: Run<Result>,
  countReviews: (result: Result) => number,
  options: RunOptions,
  settings: Terms,
): RunReport<Result> {
  const includedLearners = selectEligibleLearners(run.finished, ({ result }) =>
    countReviews(result),
  );
  const smallLogCount = run.finished.length - includedLearners.length;
  if (smallLogCount > 0) printDiagnostic(describeExcludedLogs(smallLogCount));
  const commonSettings: Terms = [["Start of the day", describeDayStart(options)]];
  for (const [term, mapping] of Object.entries({
    Columns: options.columns,
    Ratings: options.ratings,
  }))
    if (mapping)
      commonSettings.push([
        term,
        Object.entries(mapping)
          .map((pair) => pair.join(" = "))
          .join(", "),
      ]);
  if (options.users) commonSettings.push(["Learners chosen", options.users.join(" to ")]);
  if (options.shard) commonSettings.push(["Shard", options.shard.join(" of ")]);
  return { ...run, included: includedLearners, settings: [...settings, ...commonSettings] };
}

/** If `--report` is set, replaces the file with a page that states that nothing was scored. */
export async function writeUnscoredReport(
  heading: string,
  report: RunReport<unknown>,
  { report: path }: RunOptions,
): Promise<void> {
  if (path === undefined) return;
  const { renderUnscoredPage } = await import("../../report/unscored");
  writeFileSync(path, renderUnscoredPage(heading, report));
}

/** Word-wraps `text` if stdout is a terminal. */
function wrapText(text: string): string {
  const { isTTY, columns } = process.stdout;
  if (!isTTY) return text;
  const width = Math.min(columns || MAX_LINE_WIDTH, MAX_LINE_WIDTH);
  return text.replace(new RegExp(`(.{1,${width}})( |\\n|$)`, "g"), "$1\n").trimEnd();
}

/**
 * Prints the comparison, and the `learners` table if there are too few learners for a pooled
 * result.
 */
export function printComparison(
  { headline, explanation }: Summary,
  scores: Table,
  learners: Table,
): void {
  console.log(`${wrapText(headline)}\n${wrapText(explanation)}\n`);
  printTable(scores);
  const learnerCount = learners.length - 1;
  if (learnerCount === 1 || learnerCount >= MIN_LEARNERS) return;
  console.log();
  printTable(learners);
}
