// Compares the scheduler with FSRS on a directory of logs.
// Usage: npm run bench:scheduler -- DIRECTORY [accuracy | schedules | bounds | loop | queues | backlog | speed | loading | many]

import { readLogDirectory } from "../build/data/log-directory";
import { createDataset } from "../toolkit/evaluation/dataset";
import { benchmarkAccuracy } from "./scheduler/accuracy";
import { benchmarkBacklog } from "./scheduler/backlog";
import { benchmarkBounds } from "./scheduler/bounds";
import { benchmarkBulkCalls } from "./scheduler/bulk-calls";
import { benchmarkLoading } from "./scheduler/loading";
import { benchmarkQueues } from "./scheduler/queues";
import { benchmarkClosedLoop, benchmarkSchedules } from "./scheduler/schedules";
import { benchmarkSpeed } from "./scheduler/speed";

const logs = await readLogDirectory(process.argv[2]);
const learners = Array.from(logs, ([name, log]) => ({ name, dataset: createDataset(log, {}) }));

for (const [name, runSection] of Object.entries({
  // Runs first, so that no other section warms up its first call.
  many: benchmarkBulkCalls,
  accuracy: benchmarkAccuracy,
  schedules: benchmarkSchedules,
  bounds: benchmarkBounds,
  loop: benchmarkClosedLoop,
  queues: benchmarkQueues,
  backlog: benchmarkBacklog,
  speed: benchmarkSpeed,
  loading: benchmarkLoading,
})) {
  if (!name.includes(process.argv[3] ?? "")) continue;
  await runSection(learners);
  console.log();
}
