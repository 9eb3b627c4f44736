// Trains and writes the scheduler's default parameters. Usage: npm run defaults -- DIRECTORY

import { writeFileSync } from "node:fs";
import { createDataset } from "../../toolkit/evaluation/dataset";
import { readLogDirectory } from "./log-directory";
import { trainDefaults } from "./scheduler/train";

const logs = await readLogDirectory(process.argv[2]);
const parameters = trainDefaults(Array.from(logs.values(), (log) => createDataset(log, {})));
writeFileSync("toolkit/scheduler/model/defaults.json", `${JSON.stringify(parameters)}\n`);
