import { type Command, Option } from "commander";
import { FEATURES } from "../../../bindings/scheduler/features";
import type { DaySettings } from "../../reviews/calendar";
import type { ReviewLog } from "../../reviews/log";
import { formatIncompleteClause, selectCompleteCards } from "../../reviews/select";
import { getDefaultParameters } from "../../scheduler/model/parameters";
import { addLogOptions, type CommonOptions, checkDayOptions, LOG_ARGUMENT_HELP } from "../options";
import { loadLog, printDiagnostic, printJson, printTable } from "../output";

const FSRS_VERSIONS = { fsrs6: 6, fsrs7: 7 } as const;
/** Anki's deck options show this many decimals. Every weight bound is exact at this precision. */
const WEIGHT_DECIMALS = 4;

interface FitOptions extends CommonOptions {
  model: "scheduler" | keyof typeof FSRS_VERSIONS;
}

function describeFit(log: ReviewLog): string {
  return `From ${selectCompleteCards(log).length} reviews${formatIncompleteClause(log)}. With few reviews, the weights stay near the defaults.`;
}

async function printFsrsFit(
  log: ReviewLog,
  version: 6 | 7,
  daySettings: DaySettings,
  json?: boolean,
): Promise<void> {
  const { fitFsrs } = await import("../../fsrs/fit");
  const weights = await fitFsrs(log, { ...daySettings, version });
  if (json) return printJson({ weights });
  console.log(weights.map((weight) => weight.toFixed(WEIGHT_DECIMALS)).join(", "));
  printDiagnostic(
    `${describeFit(log)} Paste the line into "FSRS parameters" in the deck options of an Anki that supports FSRS-${version}.`,
  );
}

async function printSchedulerFit(
  log: ReviewLog,
  daySettings: DaySettings,
  json?: boolean,
): Promise<void> {
  const { fit } = await import("../../scheduler/model/fit");
  const parameters = await fit(log, daySettings);
  if (json) return printJson(parameters);
  const weightColumns = [parameters.belief.weights, getDefaultParameters().learner];
  printTable([
    ["Weight", "Fitted", "Default"],
    ...Object.entries(FEATURES).map(([name, { slot }]) => [
      name,
      ...weightColumns.map((weights) => weights[slot].toFixed(3)),
    ]),
  ]);
  printDiagnostic(`${describeFit(log)} With --json, the output is the parameters for a Scheduler.`);
}

async function runFit(file: string, options: FitOptions): Promise<void> {
  const { model, json } = options;
  const daySettings = checkDayOptions(options);
  const log = await loadLog(file, options);
  return model === "scheduler"
    ? printSchedulerFit(log, daySettings, json)
    : printFsrsFit(log, FSRS_VERSIONS[model], daySettings, json);
}

export function addFitCommand(program: Command): Command {
  return addLogOptions(program.command("fit"))
    .description("fit the scheduler's parameters, or FSRS weights for Anki, to one learner")
    .argument("<file>", LOG_ARGUMENT_HELP)
    .addOption(
      new Option("--model <name>", "the memory model")
        .choices(["scheduler", ...Object.keys(FSRS_VERSIONS)])
        .default("scheduler"),
    )
    .action(runFit);
}
