import { writeFileSync } from "node:fs";
import { type Command, Option } from "commander";
import { formatFixed } from "../../data/table";
import type { TracerOptions } from "../../tracing/fit";
import type { Interaction } from "../../tracing/interactions";
import { withFile } from "../files";
import { addMixingOptions, createIntegerParser } from "../options";
import { printDiagnostic, printJson, printTable, withProgress } from "../output";
import { parseTracerPath } from "../output-paths";
import { assertDistinctPaths } from "../runner/learners";

async function loadInteractions(path: string): Promise<Interaction[]> {
  const { readInteractions } = await import("../../tracing/read");
  const { interactions, lectures } = await withProgress("Reading", (onProgress) =>
    withFile(path, readInteractions, onProgress),
  );
  if (lectures > 0) printDiagnostic(`Rows left out: ${lectures} lectures.`);
  return interactions;
}

async function runTrace(
  trainPath: string,
  testPath: string | undefined,
  { save, json, ...options }: TracerOptions & { save?: string; json?: boolean },
): Promise<void> {
  const { fitTracer } = await import("../../tracing/fit");
  const { auc, logLoss } = await import("../../learning/losses");
  const { sortByTime } = await import("../../tracing/interactions");
  assertDistinctPaths([trainPath, testPath], [save]);
  const trainingSet = await loadInteractions(trainPath);
  const testSet = testPath === undefined ? [] : sortByTime(await loadInteractions(testPath));
  const scores: { model: string; learners: string; auc: number | null; logLoss: number }[] = [];
  const tracer = await withProgress("Training", (reportProgress) =>
    fitTracer(trainingSet, {
      ...options,
      onProgress: (_, fraction) => reportProgress(fraction),
      onValidation: ({ model, ...score }) =>
        scores.push({ model, learners: "validation", ...score }),
    }),
  );
  if (save !== undefined) writeFileSync(save, JSON.stringify(tracer));
  if (testSet.length > 0) {
    const [predictions, outcomes] = [
      await tracer.replay(testSet),
      testSet.map(({ correct }) => Number(correct)),
    ];
    scores.unshift({
      model: String(options.model),
      learners: "test",
      auc: auc(predictions, outcomes),
      logLoss: logLoss(predictions, outcomes),
    });
  }
  if (scores.length === 0)
    printDiagnostic("There are too few learners to hold any out, so give a test file for a score.");
  if (json) return printJson(scores);
  printTable([
    ["Model", "Learners", "AUC", "Log loss"],
    ...scores.map((score) => [
      score.model,
      score.learners,
      formatFixed(score.auc, 4),
      formatFixed(score.logLoss, 4),
    ]),
  ]);
}

export function addTraceCommand(program: Command): Command {
  return addMixingOptions(program.command("trace"))
    .description("predict answers from many learners' histories")
    .argument(
      "<train>",
      "answers as user_id, item_id, timestamp, correct and skill_id, or in Riiid's format",
    )
    .argument("[test]", "more answers, to score the trained model on")
    .addOption(
      new Option("--model <name>", "the last two need @jax-js/jax")
        .choices(["trees", "sequence", "blend"])
        .default("trees"),
    )
    .option("--epochs <count>", "of the sequence model (default: 12)", createIntegerParser(1, 1000))
    .option("--save <file>", "write the trained tracer as JSON", parseTracerPath)
    .action(runTrace);
}
