import { type Command, Option } from "commander";
import { FAMILIES } from "../../evaluation/families";
import type { GridOptions } from "../../evaluation/grid";
import type { TableOptions } from "../../logs/tables/options";
import { LOG_ARGUMENT_HELP, parseNumberList } from "../options";
import { loadLog, printDiagnostic, printJson, printTable, withProgress } from "../output";
import { addTableOptions } from "../table-options";

async function runGrid(
  file: string,
  { json, columns, ratings, ...options }: GridOptions & TableOptions & { json?: boolean },
): Promise<void> {
  const { gridSearch } = await import("../../evaluation/grid");
  const log = await loadLog(file, { columns, ratings });
  const result = await withProgress("Searching", (onProgress) =>
    gridSearch(log, { ...options, onProgress }),
  );
  if (json) return printJson(result);
  const { cells, best } = result;
  const listAxisValues = (field: "alphaBeta" | "halflife"): number[] => [
    ...new Set(cells.map((cell) => cell[field])),
  ];
  const formatLoss = (alphaBeta: number, halflife: number): string =>
    cells
      .find((cell) => cell.alphaBeta === alphaBeta && cell.halflife === halflife)
      ?.loss.toFixed(4) ?? "";
  printTable([
    ["α = β", ...listAxisValues("halflife").map((hours) => `${hours} h`)],
    ...listAxisValues("alphaBeta").map((alphaBeta) => [
      alphaBeta,
      ...listAxisValues("halflife").map((halflife) => formatLoss(alphaBeta, halflife)),
    ]),
  ]);
  printDiagnostic(
    `The lowest ${result.loss} loss is at α = β = ${best.alphaBeta} and ${best.halflife} hours.`,
  );
}

export function addGridCommand(program: Command): Command {
  return addTableOptions(program.command("grid"))
    .description("map an Ebisu family's loss over its initial α = β and halflife")
    .argument("<file>", LOG_ARGUMENT_HELP)
    .addOption(
      new Option("--model <name>", "the family").choices(Object.keys(FAMILIES)).default("split3"),
    )
    .addOption(new Option("--loss <name>", "the loss").choices(["focal", "log"]).default("focal"))
    .option(
      "--alpha-betas <list>",
      "values of α = β (default: ten, from 1.25 to 8)",
      parseNumberList,
    )
    .option("--halflives <list>", "hours (default: ten, from 4 to 131072)", parseNumberList)
    .action(runGrid);
}
