// Runs a job over many learners, with a worker pool, progress, resumption and sharding.

import { createHash } from "node:crypto";
import { Tinypool } from "tinypool";
import type { Run } from "../../report/run";
import { getErrorMessage } from "../files";
import type { RunOptions } from "../options";
import { printDiagnostic, withProgress } from "../output";
import { computeBuildHash, WORKER_URL } from "./build-hash";
import { findLearners, getDisplayNames, selectLearners } from "./learners";
import { getFileFingerprint, ResultsFile } from "./results";
import runTask, { type Task, type TaskOutput } from "./worker";

/**
 * Runs `job` on each learner in `paths`. A failure is reported and skipped, and sets the exit status
 * to 1. A stored result is reused only if the files from `getOutputPaths` are unchanged.
 */
export async function runLearners<Result>(
  paths: readonly string[],
  job: Task["job"],
  jobOptions: object,
  options: RunOptions,
  getOutputPaths: (learner: string) => string[] = () => [],
): Promise<Run<Result>> {
  const learners = selectLearners(findLearners(paths, [options.results, options.report]), options);
  if (learners.length === 0) printDiagnostic("This shard has no learners, so nothing is scored.");
  const resultsFile = await ResultsFile.open<Result>(options.results);
  const tableOptions = { columns: options.columns, ratings: options.ratings };
  const signature = createHash("sha256")
    .update(JSON.stringify([computeBuildHash(), job, jobOptions, tableOptions]))
    .digest("hex")
    .slice(0, 16);
  const inputFingerprints = learners.map(getFileFingerprint);
  const getResultKey = (i: number): string =>
    [signature, inputFingerprints[i], ...getOutputPaths(learners[i]).map(getFileFingerprint)].join(
      " ",
    );
  const results = learners.map((learner, i) => resultsFile.find(learner, getResultKey(i)));
  const pendingIndexes = [...learners.keys()].filter((i) => results[i] === undefined);
  if (pendingIndexes.length < learners.length)
    printDiagnostic(
      `Resuming: ${learners.length - pendingIndexes.length} of ${learners.length} learners are done.`,
    );

  const threadCount = Math.min(options.workers, pendingIndexes.length);
  const filename = WORKER_URL.href;
  const pool =
    threadCount > 1
      ? new Tinypool({ filename, minThreads: threadCount, maxThreads: threadCount })
      : undefined;
  const errors: (string | undefined)[] = [];
  const logWarnings: (string[] | undefined)[] = [];
  await withProgress("Learners", async (onProgress) => {
    let [startedCount, completedCount] = [0, 0];
    const drainQueue = async (): Promise<void> => {
      while (startedCount < pendingIndexes.length) {
        const i = pendingIndexes[startedCount++];
        const task: Task = { job, path: learners[i], options: jobOptions, tableOptions };
        const taskPromise: Promise<TaskOutput> =
          pool?.run(task) ??
          runTask(task, (fraction) =>
            onProgress((completedCount + fraction) / pendingIndexes.length),
          );
        const outcome = await taskPromise.then(
          ({ result, warnings }) => {
            logWarnings[i] = warnings;
            return { result: result as Result, error: undefined };
          },
          (error) => ({ result: undefined, error: getErrorMessage(error) }),
        );
        results[i] = outcome.result;
        errors[i] = outcome.error;
        resultsFile.append({ learner: learners[i], key: getResultKey(i), ...outcome });
        onProgress(++completedCount / pendingIndexes.length);
      }
    };
    await Promise.all(Array.from({ length: threadCount }, drainQueue));
  }).finally(() => pool?.destroy());

  const run: Run<Result> = { finished: [], failed: [] };
  for (const [i, name] of getDisplayNames(learners).entries()) {
    const [path, result, error] = [learners[i], results[i], errors[i]];
    for (const warning of logWarnings[i] ?? []) printDiagnostic(`${path}: ${warning}`);
    if (result !== undefined) run.finished.push({ path, name, result });
    if (error === undefined) continue;
    run.failed.push({ name, cause: error.replace(`${path}: `, "") });
    printDiagnostic(`error: ${error}`);
    process.exitCode = 1;
  }
  return run;
}
