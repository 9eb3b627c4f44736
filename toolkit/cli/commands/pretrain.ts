import type { Command } from "commander";
import type { PretrainOptions, Sample } from "../../review-time/pretrain";
import { addMixingOptions, addRunOptions, checkDayOptions, type RunOptions } from "../options";

async function runPretrain(paths: string[], options: RunOptions & PretrainOptions): Promise<void> {
  const { pretrainNetworks } = await import("../../review-time/pretrain");
  const { runLearners } = await import("../runner/run");
  const { dayStart, timeZone } = checkDayOptions(options);
  const { finished } = await runLearners<Sample>(paths, "sample", { dayStart, timeZone }, options);
  if (finished.length === 0) return;
  console.log(
    JSON.stringify(
      pretrainNetworks(
        finished.map(({ result }) => result),
        { messup: options.messup, mixup: options.mixup, seed: options.seed },
      ),
    ),
  );
}

export function addPretrainCommand(program: Command): Command {
  return addMixingOptions(addRunOptions(program.command("pretrain")))
    .description("pretrain the review-time network, and print it as JSON for time --networks")
    .action(runPretrain);
}
