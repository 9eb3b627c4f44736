// Compares scheduling policies by simulated study time at equal mean recall.
// Usage: npm run bench:study-time -- LOG_DIRECTORY [--gru FILE] [--learners even|odd]

import { parse } from "node:path";
import { parseArgs } from "node:util";
import { readLogDirectory } from "../build/data/log-directory";
import { createDataset } from "../toolkit/evaluation/dataset";
import { comparePolicies } from "./study-time/comparison";
import { createFsrs7 } from "./study-time/fsrs";
import { createGruMemory, readGruWeights } from "./study-time/gru";
import { createProfile, isSimulable } from "./study-time/profile";
import { getParity, type LearnerResult, printResults } from "./study-time/report";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { gru: { type: "string" }, learners: { type: "string" } },
});
if (positionals.length !== 1)
  throw new Error(`expected one LOG_DIRECTORY argument, got ${positionals.length}`);
if (![undefined, "even", "odd"].includes(options.learners))
  throw new RangeError(`--learners must be "even" or "odd", got "${options.learners}"`);

const gruWeights = options.gru === undefined ? undefined : readGruWeights(options.gru);
const logs = await readLogDirectory(positionals[0]);
const learners = [...logs]
  .sort(([a], [b]) => (a < b ? -1 : 1))
  .map(([path, log]) => ({ name: parse(path).name, dataset: createDataset(log, {}) }))
  .filter(({ name, dataset }) => {
    if (isSimulable(dataset)) return true;
    console.error(`Skipping ${name}: too few reviews, or almost every pass is Hard`);
    return false;
  })
  .map((learner, index) => ({ ...learner, parity: getParity(index) }))
  .filter(({ parity }) => parity === (options.learners ?? parity))
  // Built before the first simulation, so that a missing embedding throws immediately.
  .map((learner) => ({ ...learner, gru: gruWeights && createGruMemory(gruWeights, learner.name) }));
if (learners.length === 0) throw new Error(`no learner to simulate in ${positionals[0]}`);

const results = learners.map(({ name, dataset, parity, gru }, index): LearnerResult => {
  console.error(`Simulating ${name} (${index + 1} of ${learners.length})`);
  const profile = createProfile(dataset);
  const scores = [comparePolicies(profile, createFsrs7(profile.fsrs7Weights))];
  if (gru) scores.push(comparePolicies(profile, gru));
  return { name, parity, scores };
});
printResults(results, gruWeights ? ["FSRS-7", "GRU"] : ["FSRS-7"]);
