import { writeFileSync } from "node:fs";
import type { Command } from "commander";
import type { LearnerProfile } from "../../evaluation/profile";
import { EVALUATION_HEADING } from "../../report/title";
import {
  addReportOption,
  addRunOptions,
  checkDayOptions,
  parseNameList,
  type RunOptions,
} from "../options";
import { printJson } from "../output";

interface EvaluateOptions extends RunOptions {
  models?: string[];
}

async function runEvaluate(paths: string[], options: EvaluateOptions): Promise<void> {
  const {
    DEFAULT_MODELS,
    models: allModels,
    resolveModels,
  } = await import("../../evaluation/models/index");
  const { buildLearnerTable, getReviewCount, buildScoreTable, summarizeProfiles } = await import(
    "../../evaluation/summary"
  );
  const { sortByLogLoss } = await import("../../evaluation/evaluate");
  const { printComparison, buildRunReport, writeUnscoredReport } = await import(
    "../runner/reporting"
  );
  const { runLearners } = await import("../runner/run");
  const daySettings = checkDayOptions(options);
  const models =
    options.models?.[0] === "all" ? Object.keys(allModels) : (options.models ?? DEFAULT_MODELS);
  resolveModels(models);

  const run = await runLearners<LearnerProfile>(
    paths,
    "evaluate",
    { models, ...daySettings },
    options,
  );
  const report = buildRunReport(run, getReviewCount, options, [["Models", models.join(", ")]]);
  if (run.finished.length === 0) {
    if (options.json) printJson([]);
    return writeUnscoredReport(EVALUATION_HEADING, report, options);
  }
  const summary = summarizeProfiles(report.included.map(({ result }) => result));
  if (options.json) {
    const learnerCount = report.included.length;
    printJson(
      sortByLogLoss(summary.models).map(({ calibration, cardLosses, curve, ...score }) => ({
        ...score,
        learners: learnerCount,
      })),
    );
  } else
    printComparison(
      summary.verdict,
      buildScoreTable(summary.models),
      buildLearnerTable(run.finished, summary),
    );
  if (options.report === undefined) return;

  const { renderEvaluationPage } = await import("../../report/evaluation");
  const { analyzeLog } = await import("../runner/log-analysis");
  const analysis = await analyzeLog(report.included[0].path, options, run.finished.length === 1);
  writeFileSync(options.report, renderEvaluationPage({ ...report, ...summary, ...analysis }));
}

export function addEvaluateCommand(program: Command): Command {
  return addReportOption(addRunOptions(program.command("evaluate")))
    .description("find which memory model is best on your own logs")
    .option(
      "--models <names>",
      'a list of scheduler, split3, ensemble, powerLaw, v2, fsrs6, fsrs7, hlr, leitner, pimsleur, logistic and average, or "all"; add :fitted to a family, fsrs6, fsrs7 or hlr to fit it to each learner',
      parseNameList,
    )
    .action(runEvaluate);
}
