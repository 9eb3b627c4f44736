import type { Table } from "../data/table";
import { toSingleLine } from "../data/text";
import type { TableOptions } from "../logs/tables/options";
import type { DaySettings } from "../reviews/calendar";
import type { ReviewLog } from "../reviews/log";
import { listWarnings, readLogFile } from "./files";
import { formatTable } from "./table";

const BAR_WIDTH = 30;

/** Calls `runTask`, with a progress bar on stderr if that is a terminal. */
export async function withProgress<Result>(
  label: string,
  runTask: (onProgress: (fraction: number) => void) => Result | Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return runTask(() => {});
  const { SingleBar, Presets } = (await import("cli-progress")).default;
  const bar = new SingleBar(
    {
      format: `${label} {bar} {percentage}%`,
      barsize: BAR_WIDTH,
      autopadding: true,
      clearOnComplete: true,
      // The default disables the terminal's line wrapping, and does not restore it on SIGINT.
      linewrap: true,
    },
    Presets.shades_classic,
  );
  let lastPercent = 0;
  bar.start(100, 0);
  try {
    return await runTask((fraction) => {
      const percent = Math.round(100 * fraction);
      if (percent !== lastPercent) bar.update(percent);
      lastPercent = percent;
    });
  } finally {
    bar.stop();
  }
}

export function printDiagnostic(text: string): void {
  console.error(toSingleLine(text));
}

/** Reads the log at `path` with a progress bar, and prints its excluded row counts and warnings to stderr. */
export async function loadLog(
  path: string,
  options: DaySettings & TableOptions,
): Promise<ReviewLog> {
  const log = await withProgress("Reading", (onProgress) => readLogFile(path, options, onProgress));
  const { cramming, manual, beforeReset, repeated } = log.leftOut;
  const reasons = Object.entries({ cramming, manual, "before a reset": beforeReset, repeated })
    .filter(([, count]) => count > 0)
    .map(([reason, count]) => `${count} ${reason}`);
  if (reasons.length > 0) printDiagnostic(`Rows left out: ${reasons.join(", ")}.`);
  for (const warning of listWarnings(log, options)) printDiagnostic(warning);
  return log;
}

export function printJson(value: unknown): void {
  // JSON.stringify escapes only the first 32 control characters.
  const escapeCharacter = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  console.log(
    JSON.stringify(value, null, 2).replace(
      /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
      escapeCharacter,
    ),
  );
}

export function printTable(table: Table): void {
  console.log(formatTable(table));
}
