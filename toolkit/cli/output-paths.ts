// Parsers for output path options. Each path is validated up front, so that a long run does not
// fail at its end.

import { accessSync, closeSync, constants, openSync, readSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { InvalidArgumentError } from "commander";
import { REPORT_TITLE } from "../report/title";
import { getErrorMessage } from "./files";

const HEAD_BYTES = 512;
const TRACER_PREFIX = /^\{"version":\d+,"items":/;
/** Matches results, weights, networks, parameters and tracers. */
const GENERATED_JSON_PREFIX =
  /^\{\s*("version":\s*\d+,\s*"(learner|weights|networks|card|items)":|"weights":\s*\[)/;

function readFileHead(path: string): string {
  const [descriptor, bytes] = [openSync(path, "r"), Buffer.alloc(HEAD_BYTES)];
  try {
    return bytes.toString("latin1", 0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}

/** Returns true if `path` is the output of a command, and therefore not a review log. */
export function isGeneratedFile(path: string): boolean {
  if (/(-[0-9a-f]{6}\.predictions\.csv|fsrs7-[0-9a-f]{64}\.json)$/.test(path)) return true;
  try {
    return (
      /\.(json|jsonl|ndjson|txt)$/i.test(path) && GENERATED_JSON_PREFIX.test(readFileHead(path))
    );
  } catch {
    // The log reader reports the I/O error later.
    return false;
  }
}

/** Returns a commander option parser that reports the errors of `checkPath`. */
function createPathParser(checkPath: (path: string) => void): (path: string) => string {
  return (path) => {
    try {
      checkPath(path);
    } catch (error) {
      throw new InvalidArgumentError(`The path is not writable: ${getErrorMessage(error)}.`);
    }
    return path;
  };
}

/**
 * Throws unless `path` is a writable file path. Returns true if the file exists and is not empty.
 */
function checkWritable(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory() || /(^|[\\/])$/.test(path))
    throw new Error("expected a file, but found a directory");
  accessSync(stats ? path : dirname(path), constants.W_OK);
  return (stats?.size ?? 0) > 0;
}

export const parseResultsPath = createPathParser(checkWritable);

export const parseReportPath = createPathParser((path) => {
  if (checkWritable(path) && !readFileHead(path).includes(REPORT_TITLE))
    throw new Error("the existing file is not an ebisu-wasm report");
});

export const parseTracerPath = createPathParser((path) => {
  if (checkWritable(path) && !TRACER_PREFIX.test(readFileHead(path)))
    throw new Error("the existing file is not a saved tracer");
});

export const parseDirectoryPath = createPathParser(function checkDirectory(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats === undefined) checkDirectory(dirname(path));
  else if (stats.isDirectory()) accessSync(path, constants.W_OK);
  else throw new Error("expected a directory, but found a file");
});
