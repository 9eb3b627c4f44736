import { readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { type Command, Option } from "commander";
import type { Loss } from "../../learning/regression";
import type { Terms } from "../../report/page";
import { TIME_HEADING } from "../../report/title";
import { checkNetworks, type Pretrained } from "../../review-time/pretrained";
import type { LearnerTimes } from "../../review-time/summary";
import { getErrorMessage } from "../files";
import {
  addReportOption,
  addRunOptions,
  checkDayOptions,
  parseNameList,
  type RunOptions,
} from "../options";
import { printDiagnostic, printJson, printTable } from "../output";
import { parseDirectoryPath } from "../output-paths";

interface TimeOptions extends RunOptions {
  method: string[];
  firstReviews?: boolean;
  underSeconds?: number;
  loss: Loss;
  ridge: number;
  networks?: string;
  save?: string;
  cache?: string;
}

function readNetworks(path: string): Pretrained {
  try {
    return checkNetworks(JSON.parse(readFileSync(path, "utf8")));
  } catch (error) {
    throw new Error(`${path}: ${getErrorMessage(error)}`);
  }
}

function describeSettings(options: TimeOptions, methods: readonly string[]): Terms {
  const { firstReviews, underSeconds, loss, ridge, networks } = options;
  return [
    ["Methods", methods.join(", ")],
    ["First reviews", firstReviews ? "Scored" : "Left out"],
    [
      "Answers scored",
      `Those under ${underSeconds === undefined ? "30 minutes" : `${underSeconds} seconds`}, and not at the timer's cap`,
    ],
    [
      "Linear fits",
      `By ${loss} error, and the ridge methods by squared error with a penalty of ${ridge}`,
    ],
    ["Networks", networks === undefined ? "The bundled ones" : basename(networks)],
  ];
}

async function runTime(paths: string[], options: TimeOptions): Promise<void> {
  const { checkTimeOptions, METHODS } = await import("../../review-time/evaluate");
  const { getReviewCount, summarizeTimes } = await import("../../review-time/summary");
  const { buildBucketTable, buildLearnerTable, buildTimeTable } = await import(
    "../../review-time/tables"
  );
  const { printComparison, buildRunReport, writeUnscoredReport } = await import(
    "../runner/reporting"
  );
  const { runLearners } = await import("../runner/run");
  const { firstReviews, underSeconds, loss, ridge, save } = options;
  const { dayStart, timeZone } = checkDayOptions(options);
  const methods = options.method[0] === "all" ? METHODS : options.method;
  const networks = options.networks === undefined ? undefined : readNetworks(options.networks);
  const cache =
    options.cache ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "ebisu-wasm");
  const jobOptions = {
    methods,
    firstReviews,
    underSeconds,
    loss,
    ridge,
    networks,
    dayStart,
    timeZone,
    cache,
    save,
  };
  checkTimeOptions(jobOptions);

  const { getSavePaths } = await import("../runner/time-job");
  const getOutputPaths = (learner: string): string[] =>
    save === undefined ? [] : getSavePaths(save, learner);
  const run = await runLearners<LearnerTimes>(paths, "time", jobOptions, options, getOutputPaths);
  const report = buildRunReport(run, getReviewCount, options, describeSettings(options, methods));
  const summary = summarizeTimes(
    report.included.map(({ result }) => result),
    methods,
  );
  const { scores } = summary;
  for (const method of methods) {
    const scoredCount = scores.find((score) => score.method === method)?.learners ?? 0;
    const unscoredCount = (scores.length > 0 ? report.included : run.finished).length - scoredCount;
    if (unscoredCount > 0)
      printDiagnostic(
        `${method} is not scored on ${unscoredCount} of the learners, since it was pretrained on them.`,
      );
  }
  if (options.json) printJson(scores.toSorted((a, b) => a.mae - b.mae));
  if (scores.length === 0) return writeUnscoredReport(TIME_HEADING, report, options);
  if (!options.json) {
    printComparison(
      summary.verdict,
      buildTimeTable(scores),
      buildLearnerTable(run.finished, summary),
    );
    console.log(`\n${scores[0].method}, by recall:`);
    printTable(buildBucketTable(scores[0]));
  }
  if (options.report === undefined) return;
  const { renderTimePage } = await import("../../report/review-time");
  writeFileSync(options.report, renderTimePage({ ...report, ...summary }));
}

export function addTimeCommand(program: Command): Command {
  return addReportOption(addRunOptions(program.command("time")))
    .description("compare ways to predict how long a review takes")
    .option(
      "--method <names>",
      'log_duration (ours), published names such as user_median, or "all"',
      parseNameList,
      ["all"],
    )
    .option("--first-reviews", "score each card's first review too")
    .option("--under-seconds <seconds>", "only reviews that took less than this", Number)
    .addOption(
      new Option("--loss <name>", "of the plain linear fits")
        .choices(["absolute", "squared"])
        .default("absolute"),
    )
    .option("--ridge <strength>", "of the two ridge methods", Number, 1)
    .option("--networks <file>", "from pretrain (default: the bundled ones)")
    .option(
      "--save <directory>",
      "write each learner's weights and raw predictions",
      parseDirectoryPath,
    )
    .option(
      "--cache <directory>",
      "for the fits of FSRS-7 (default: ~/.cache/ebisu-wasm)",
      parseDirectoryPath,
    )
    .action(runTime);
}
