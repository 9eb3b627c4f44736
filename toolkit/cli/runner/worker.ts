// Runs one learner's job, on a worker thread or the main thread.

import type { TableOptions } from "../../logs/tables/options";
import type { ReviewLog } from "../../reviews/log";
import { listWarnings, readLogFile } from "../files";
import type { JobContext } from "./job";

const JOB_LOADERS = {
  evaluate: async () => (await import("../../evaluation/profile")).profileLearner,
  time: async () => (await import("./time-job")).runTimeJob,
  sample: async () => (await import("../../review-time/pretrain")).sampleLearner,
};

export interface Task {
  job: keyof typeof JOB_LOADERS;
  path: string;
  options: object;
  tableOptions: TableOptions;
}

export interface TaskOutput {
  result: unknown;
  warnings: string[];
}

type Job = (log: ReviewLog, options: object, context: JobContext) => Promise<unknown>;

export default async function runTask(
  { job, path, options, tableOptions }: Task,
  onProgress?: (fraction: number) => void,
): Promise<TaskOutput> {
  const log = await readLogFile(path, tableOptions);
  try {
    const result = await ((await JOB_LOADERS[job]()) as Job)(log, options, { path, onProgress });
    return { result, warnings: listWarnings(log, options) };
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message}`);
  }
}
