// A results file: one line of JSON for each learner, appended as each finishes.

import { appendFileSync, createReadStream, existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { checkVersion } from "../../data/stored";

const VERSION = 1;
const LINE_PREFIX = '{"version":';

export interface ResultLine<Result> {
  version: number;
  learner: string;
  /** Identifies the build, job, options and files. A line is reused only if its key matches. */
  key: string;
  result?: Result;
  error?: string;
}

/** Returns the size and modification time of `path` and of its -wal file. */
export function getFileFingerprint(path: string): string {
  const fileStats = [path, `${path}-wal`].map((filePath) =>
    statSync(filePath, { throwIfNoEntry: false }),
  );
  return fileStats
    .flatMap((stats) => (stats ? [stats.size, Math.round(stats.mtimeMs)] : []))
    .join("/");
}

function parseLine<Result>(text: string): ResultLine<Result> | undefined {
  try {
    return JSON.parse(text);
  } catch {
    // A killed process leaves a partial line.
    return undefined;
  }
}

export class ResultsFile<Result> {
  private readonly resultsByKey = new Map<string, Result>();
  private endsMidLine = false;

  private constructor(private readonly path: string | undefined) {}

  /** If `path` is undefined, no results are persisted. */
  static async open<Result>(path: string | undefined): Promise<ResultsFile<Result>> {
    const file = new ResultsFile<Result>(path);
    if (path === undefined) return file;
    if (!existsSync(path)) appendFileSync(path, "");
    const input = createReadStream(path, "utf8").on("data", (chunk) => {
      file.endsMidLine = !String(chunk).endsWith("\n");
    });
    for await (const text of createInterface({ input })) {
      const line = parseLine<Result>(text);
      const isResultLine = line
        ? typeof line.key === "string"
        : LINE_PREFIX.startsWith(text.slice(0, LINE_PREFIX.length));
      if (!isResultLine) throw new Error(`${path} is not a results file, so it was not modified`);
      if (line) checkVersion(path, line, VERSION);
      if (line?.result !== undefined)
        file.resultsByKey.set(`${resolve(String(line.learner))}\n${line.key}`, line.result);
    }
    return file;
  }

  find(learner: string, key: string): Result | undefined {
    return this.resultsByKey.get(`${resolve(learner)}\n${key}`);
  }

  append(line: Omit<ResultLine<Result>, "version">): void {
    if (this.path === undefined) return;
    appendFileSync(
      this.path,
      `${this.endsMidLine ? "\n" : ""}${JSON.stringify({ version: VERSION, ...line })}\n`,
    );
    this.endsMidLine = false;
  }
}
