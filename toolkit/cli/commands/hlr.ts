import { type Command, Option } from "commander";
import type { CardId } from "../../../bindings/checks/ids";
import { formatFixed } from "../../data/table";
import type { Traces } from "../../evaluation/hlr/traces";
import { withFile } from "../files";
import { addLogOptions, type CommonOptions, createIntegerParser } from "../options";
import { loadLog, printJson, printTable, withProgress } from "../output";

interface HlrOptions extends CommonOptions {
  traces?: boolean;
  items: number;
  epochs?: number;
}

/**
 * Returns the traces and a function that gives an item's label, or undefined for an inactive card.
 */
async function loadTraces(
  file: string,
  options: HlrOptions,
): Promise<[Traces, (item: CardId) => CardId | undefined]> {
  const { readTraces } = await import("../../evaluation/hlr/duolingo");
  const { reviewTraces } = await import("../../evaluation/hlr/traces");
  if (options.traces) {
    const traces = await withProgress("Reading", (onProgress) =>
      withFile(file, readTraces, onProgress),
    );
    return [traces, (item) => item];
  }
  const log = await loadLog(file, options);
  const { details, inactive } = log;
  const getItemLabel = (id: CardId): CardId => (details ? `${details(id)?.front} (${id})` : id);
  return [
    reviewTraces(log, { dayStart: options.dayStart, timeZone: options.timeZone }),
    (id) => (inactive.has(id) ? undefined : getItemLabel(id)),
  ];
}

async function runHlr(file: string, options: HlrOptions): Promise<void> {
  const { studyTraces } = await import("../../evaluation/hlr/benchmark");
  const [traces, getItemLabel] = await loadTraces(file, options);
  const evaluation = studyTraces(traces, { epochs: options.epochs });
  const items = evaluation.items
    .flatMap(({ item, weight }) => {
      const name = getItemLabel(item);
      return name === undefined ? [] : [{ item: name, weight }];
    })
    .filter((_, i, { length }) => i < options.items || i >= length - options.items);
  if (options.json) return printJson({ scores: evaluation.scores, items });
  printTable([
    ["Model", "MAE", "AUC", "Halflife rank correlation", "Log loss"],
    ...evaluation.scores.map(({ model, mae, auc, halflifeCorrelation, logLoss }) => [
      model,
      ...[mae, auc, halflifeCorrelation, logLoss].map((value) => formatFixed(value, 4)),
    ]),
  ]);
  console.log();
  printTable([
    ["Weight", "Hardest and easiest items"],
    ...items.map(({ item, weight }) => [weight.toFixed(3), item]),
  ]);
}

export function addHlrCommand(program: Command): Command {
  return addLogOptions(program.command("hlr"))
    .description("run half-life regression, with its paper's variants and baselines")
    .argument("<file>", "a review log, or with --traces a file of Duolingo's traces")
    .addOption(
      new Option("--traces", "the file is in Duolingo's trace format").conflicts([
        "columns",
        "ratings",
      ]),
    )
    .option(
      "--items <count>",
      "how many of the hardest and easiest items to list",
      createIntegerParser(0),
      10,
    )
    .option(
      "--epochs <count>",
      "train by this many passes of the paper's SGD (default: fit to convergence)",
      createIntegerParser(1, 1000),
    )
    .action(runHlr);
}
