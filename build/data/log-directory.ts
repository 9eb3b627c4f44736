import { relative } from "node:path";
import { readLogFile } from "../../toolkit/cli/files";
import { findLearners } from "../../toolkit/cli/runner/learners";
import type { ReviewLog } from "../../toolkit/reviews/log";
import { selectCompleteCards } from "../../toolkit/reviews/select";

/** Reads each file in `directory` as one learner's log, keyed by relative path. */
export async function readLogDirectory(
  directory: string | undefined,
): Promise<Map<string, ReviewLog>> {
  if (directory === undefined)
    throw new Error("missing argument DIRECTORY: expected a directory of review logs");
  const logs = new Map<string, ReviewLog>();
  for (const path of findLearners([directory])) {
    logs.set(relative(directory, path), selectCompleteCards(await readLogFile(path)));
  }
  return logs;
}
