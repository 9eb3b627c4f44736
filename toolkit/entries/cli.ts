#!/usr/bin/env node
import { Command } from "commander";
import { description, version } from "../../package.json";
import { addEvaluateCommand } from "../cli/commands/evaluate";
import { addFitCommand } from "../cli/commands/fit";
import { addForecastCommand } from "../cli/commands/forecast";
import { addGridCommand } from "../cli/commands/grid";
import { addHlrCommand } from "../cli/commands/hlr";
import { addPretrainCommand } from "../cli/commands/pretrain";
import { addRankCommand } from "../cli/commands/rank";
import { addTimeCommand } from "../cli/commands/time";
import { addTraceCommand } from "../cli/commands/trace";
import { getErrorMessage } from "../cli/files";
import { printDiagnostic } from "../cli/output";

const program = new Command("ebisu-wasm").description(description).version(version);
program.configureOutput({ outputError: printDiagnostic });
for (const addCommand of [
  addRankCommand,
  addFitCommand,
  addForecastCommand,
  addEvaluateCommand,
  addGridCommand,
  addHlrCommand,
  addTimeCommand,
  addPretrainCommand,
  addTraceCommand,
])
  addCommand(program).option("--json", "print JSON instead of a table");

function reportError(error: unknown): void {
  const { path } = error as NodeJS.ErrnoException;
  printDiagnostic(`error: ${path === undefined ? "" : `${path}: `}${getErrorMessage(error)}`);
  process.exitCode = 1;
}

// A consumer such as `head` may close the pipe early. EPIPE is ignored so that --report is still
// written.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") reportError(error);
});

program.parseAsync().catch(reportError);
