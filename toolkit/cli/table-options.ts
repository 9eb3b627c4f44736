// The --columns and --ratings options, for every command that reads a review log.

import { type Command, InvalidArgumentError } from "commander";
import { describeValue } from "../../bindings/checks/values";
import { checkColumns, checkRatings } from "../logs/tables/options";

/** Parses `key=value,key=value`, or a JSON object for text that contains a comma. */
function parseMapping(text: string, parseValue: (text: string) => unknown): unknown {
  if (text.trimStart().startsWith("{")) return JSON.parse(text);
  const mapping = new Map<string, unknown>();
  for (const pair of text.split(",")) {
    const [, key, value] = /^([^=]*)=(.*)$/s.exec(pair)?.map((part) => part.trim()) ?? [];
    if (key === undefined)
      throw new Error(`expected KEY=VALUE or a JSON object, but found ${describeValue(pair)}`);
    if (mapping.has(key)) throw new Error(`duplicate key ${describeValue(key)}`);
    mapping.set(key, parseValue(value));
  }
  return Object.fromEntries(mapping);
}

function createMappingParser<Mapping>(
  parseValue: (text: string) => unknown,
  checkMapping: (mapping: unknown) => Mapping,
): (text: string) => Mapping {
  return (text) => {
    try {
      return checkMapping(parseMapping(text, parseValue));
    } catch (error) {
      throw new InvalidArgumentError((error as Error).message);
    }
  };
}

export function addTableOptions(command: Command): Command {
  return command
    .option(
      "--columns <mapping>",
      "a table's own headings, such as cardId=word,time=when,rating=result,duration=ms",
      createMappingParser(String, checkColumns),
    )
    .option(
      "--ratings <mapping>",
      "a table's own grades, from 1 (Again) to 4 (Easy), such as ok=3,miss=1",
      createMappingParser((text) => (/^\d+$/.test(text) ? Number(text) : text), checkRatings),
    );
}
