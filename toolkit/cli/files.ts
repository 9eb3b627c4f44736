import { existsSync } from "node:fs";
import { open, realpath } from "node:fs/promises";
import { readReviews } from "../logs/read";
import { type ByteSource, toSource } from "../logs/source";
import type { TableOptions } from "../logs/tables/options";
import { type DaySettings, describeAssumedDayStart, hasDaySettings } from "../reviews/calendar";
import type { ReviewLog } from "../reviews/log";

const SYSTEM_ERRORS: Record<string, string> = {
  ENOENT: "no such file or directory",
  EISDIR: "expected a file, but found a directory",
  ENOTDIR: "a path component is not a directory",
  EACCES: "permission denied",
};

export function getErrorMessage(error: unknown): string {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return SYSTEM_ERRORS[code] ?? message;
}

/** Opens `path` read-only for `readSource`, and prefixes any error message with `path`. */
export async function withFile<Result>(
  path: string,
  readSource: (source: ByteSource) => Promise<Result>,
  onProgress?: (fraction: number) => void,
): Promise<Result> {
  try {
    const handle = await open(path, "r");
    try {
      const stats = await handle.stat();
      if (!stats.isFile()) return await readSource(toSource("file", await handle.readFile()));
      const readRange = async (start: number, end: number): Promise<Uint8Array> => {
        const bytes = new Uint8Array(Math.max(Math.min(end, stats.size) - start, 0));
        const { bytesRead } = await handle.read(bytes, 0, bytes.length, start);
        onProgress?.(start / stats.size);
        return bytes.subarray(0, bytesRead);
      };
      return await readSource({ size: stats.size, read: readRange });
    } finally {
      await handle.close();
    }
  } catch (error) {
    throw new Error(`${path}: ${getErrorMessage(error)}`);
  }
}

/** Reads a log, with the -wal file of an open Anki collection. */
export function readLogFile(
  path: string,
  { columns, ratings }: TableOptions = {},
  onProgress?: (fraction: number) => void,
): Promise<ReviewLog> {
  const readLog = async (source: ByteSource): Promise<ReviewLog> => {
    const walPath = `${await realpath(path).catch(() => path)}-wal`;
    const wal = existsSync(walPath)
      ? await withFile(walPath, (file) => file.read(0, file.size))
      : new Uint8Array(0);
    return readReviews(source, { wal, columns, ratings });
  };
  return withFile(path, readLog, onProgress);
}

/** Returns the warnings of `log`, except for an assumed day start that `daySettings` override. */
export function listWarnings(log: ReviewLog, daySettings: DaySettings): string[] {
  const overriddenWarning =
    hasDaySettings(daySettings) && log.calendar && describeAssumedDayStart(log.calendar);
  return log.warnings.filter((warning) => warning !== overriddenWarning);
}
