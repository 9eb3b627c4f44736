// Resolves a command's path arguments to one log file per learner.

import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { printDiagnostic } from "../output";
import { isGeneratedFile } from "../output-paths";

const LOG_EXTENSION = /\.(csv|tsv|txt|json|jsonl|ndjson|gz|parquet|anki2|anki21|apkg|colpkg)$/i;

/** File names that are identical for all learners, in Anki's profiles and in anki-revlogs-10k. */
const GENERIC_FILE_NAME = /^(collection|data)\./i;

export interface LearnerSelection {
  /** Selects every `count`th learner, starting at the 1-based `index`. */
  shard?: [index: number, count: number];
  /** An inclusive range of the N in a `user_id=N` directory, or else of 1-based positions. */
  users?: [first: number, last: number];
}

const isDirectory = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** Returns the canonical form of `path`, with symbolic links resolved. */
function resolveRealPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    // `path` is a pipe, or an output that does not exist yet.
    return resolve(path);
  }
}

/**
 * Lists the logs under `directory` recursively. Follows symbolic links, and visits each directory
 * once.
 */
function listLogFiles(directory: string, visitedPaths = new Set<string>()): string[] {
  const realPath = resolveRealPath(directory);
  if (visitedPaths.has(realPath)) return [];
  visitedPaths.add(realPath);
  // anki-revlogs-10k has card and deck directories next to `revlogs`.
  if (isDirectory(join(directory, "revlogs")))
    return listLogFiles(join(directory, "revlogs"), visitedPaths);
  return readdirSync(directory)
    .filter((name) => !name.startsWith("."))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .flatMap((name) => {
      const path = join(directory, name);
      if (isDirectory(path)) return listLogFiles(path, visitedPaths);
      if (LOG_EXTENSION.test(name)) return [path];
      if (!existsSync(path)) printDiagnostic(`Skipped ${path}: broken symbolic link.`);
      return [];
    });
}

type Paths = readonly (string | undefined)[];

const isPathListed = (path: string, candidates: Paths): boolean =>
  candidates.some((candidate) => candidate && resolveRealPath(candidate) === resolveRealPath(path));

export function assertDistinctPaths(inputs: Paths, outputs: Paths): void {
  const conflictingPath = inputs.find((path) => path && isPathListed(path, outputs));
  if (conflictingPath !== undefined)
    throw new Error(`${conflictingPath} is both an input and an output`);
}

/** Returns one file per learner, excluding `outputs` and the outputs of earlier runs. */
export function findLearners(paths: readonly string[], outputs: Paths = []): string[] {
  assertDistinctPaths(paths, outputs);
  const duplicatePath = outputs.find((path, i) => path && isPathListed(path, outputs.slice(0, i)));
  if (duplicatePath !== undefined)
    throw new Error(`duplicate output path ${duplicatePath}: two outputs cannot share a file`);
  const files = paths.flatMap((path) =>
    isDirectory(path)
      ? listLogFiles(path).filter((file) => !isPathListed(file, outputs) && !isGeneratedFile(file))
      : [path],
  );
  if (files.length === 0) throw new Error(`no review logs in ${paths.join(", ")}`);
  return [...new Map(files.map((file) => [resolveRealPath(file), file])).values()];
}

export function selectLearners(
  files: readonly string[],
  { shard = [1, 1], users = [0, Infinity] }: LearnerSelection,
): string[] {
  const filesInRange = files.filter((file, i) => {
    const userId = Number(/user_id=(\d+)/.exec(file)?.[1] ?? i + 1);
    return userId >= users[0] && userId <= users[1];
  });
  if (filesInRange.length === 0) throw new Error(`no learner is in the range ${users.join("-")}`);
  return filesInRange.filter((_, i) => i % shard[1] === shard[0] - 1);
}

/**
 * Strips the common directory prefix from `paths`. A generic file name keeps its parent directory.
 */
export function getDisplayNames(paths: readonly string[]): string[] {
  const splitPaths = paths.map((path) => resolve(path).split(sep));
  let commonPrefixLength = 0;
  while (
    splitPaths.length > 0 &&
    splitPaths.every(
      (segments) =>
        commonPrefixLength < segments.length - 1 &&
        segments[commonPrefixLength] === splitPaths[0][commonPrefixLength],
    )
  )
    commonPrefixLength++;
  return splitPaths.map((segments) => {
    const minSegmentCount = GENERIC_FILE_NAME.test(segments[segments.length - 1]) ? 2 : 1;
    return segments
      .slice(Math.min(commonPrefixLength, segments.length - minSegmentCount))
      .join("/");
  });
}
