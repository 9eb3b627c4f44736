import { availableParallelism } from "node:os";
import { type Command, InvalidArgumentError } from "commander";
import type { TableOptions } from "../logs/tables/options";
import { parseTime } from "../logs/tables/times";
import { Calendar, type DaySettings } from "../reviews/calendar";
import { parseReportPath, parseResultsPath } from "./output-paths";
import type { LearnerSelection } from "./runner/learners";
import { addTableOptions } from "./table-options";

export function createIntegerParser(
  min: number,
  max = Number.MAX_SAFE_INTEGER,
): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`Expected an integer ${range}.`);
  };
}

function parseHour(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) < 24) return Number(text);
  throw new InvalidArgumentError("Expected an hour from 0 to under 24, such as 4 or 4.5.");
}

const parseDateOrLast = (text: string): number | "last" =>
  text === "last" ? text : parseDate(text);

function parseDate(text: string): number {
  try {
    return text === "now" ? Date.now() : parseTime("The date", text);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

export function parseNumberList(text: string): number[] {
  const numbers = text.split(",").map((part) => (part.trim() === "" ? Number.NaN : Number(part)));
  if (numbers.every(Number.isFinite)) return numbers;
  throw new InvalidArgumentError("Expected numbers, separated by commas.");
}

export interface CommonOptions extends DaySettings, TableOptions {
  json?: boolean;
}

export const LOG_ARGUMENT_HELP = "an Anki collection or package, or a review log";

/** Adds the options that determine how a log is read and divided into days. */
export function addLogOptions(command: Command): Command {
  return addTableOptions(command)
    .option(
      "--day-start <hour>",
      "when a day starts, such as 4.5 (default: an Anki file's own, else 4)",
      parseHour,
    )
    .option(
      "--time-zone <name>",
      "such as Europe/Paris or +05:30 (default: an Anki file's own, else UTC)",
    );
}

/**
 * Validates and returns `dayStart` and `timeZone` before any log is read. No defaults are applied.
 */
export function checkDayOptions({ dayStart, timeZone }: DaySettings): DaySettings {
  new Calendar({ dayStart, timeZone });
  return { dayStart, timeZone };
}

export interface SnapshotOptions extends CommonOptions {
  at?: number | "last";
  deck?: string;
  tag?: string;
  exam?: number;
}

/** Adds the options that select a time in a log and a subset of its cards. */
export function addSnapshotOptions(command: Command): Command {
  return addLogOptions(command)
    .option("--at <date>", 'a date, or "last" for the last review (default: now)', parseDateOrLast)
    .option("--deck <name>", "only this Anki deck and its subdecks")
    .option("--tag <name>", "only notes with this Anki tag or one below it")
    .option(
      "--exam <date>",
      "take the cards whose review adds most to recall on that date",
      parseDate,
    );
}

export function parseNameList(text: string): string[] {
  return [...new Set(text.split(",").map((name) => name.trim()))];
}

function parseShard(text: string): [number, number] {
  const [index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).slice(1).map(Number);
  if (index >= 1 && index <= count) return [index, count];
  throw new InvalidArgumentError("Expected I/N, with I from 1 to N.");
}

function parseRange(text: string): [number, number] {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(text) ?? [];
  if (Number(first) <= Number(last)) return [Number(first), Number(last)];
  throw new InvalidArgumentError("Expected a number, or a range such as 1-100.");
}

export interface RunOptions extends CommonOptions, LearnerSelection {
  report?: string;
  results?: string;
  workers: number;
}

/** Adds the argument and options of a command that runs over many learners. */
export function addRunOptions(command: Command): Command {
  return addLogOptions(command)
    .argument("<path...>", "review logs, or directories of them: one file is one learner")
    .option(
      "--results <file>",
      "keep a line of JSON for each learner, and resume from it",
      parseResultsPath,
    )
    .option("--users <range>", "only these learners, such as 7 or 1-100", parseRange)
    .option("--shard <i/n>", "only every nth learner, from the ith", parseShard)
    .option(
      "--workers <count>",
      "how many threads",
      createIntegerParser(1, 1024),
      availableParallelism(),
    );
}

export function addReportOption(command: Command): Command {
  return command.option("--report <file>", "write a self-contained web page", parseReportPath);
}

/** Adds the options of a command that trains a network. */
export function addMixingOptions(command: Command): Command {
  return command
    .option("--messup", "blend each batch with the ones before it")
    .option("--mixup", "blend the examples within each batch")
    .option("--seed <number>", "for the training", createIntegerParser(0), 1);
}
