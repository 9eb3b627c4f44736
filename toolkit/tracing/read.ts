// Parses the generic and the Riiid table formats into interactions.

import type { CardId } from "../../bindings/checks/ids";
import { type Bytes, toSource } from "../logs/source";
import {
  getCellText,
  isMissing,
  parseId,
  parseInteger,
  parseNumber,
  throwCellError,
} from "../logs/tables/cells";
import type { Cell, Layout } from "../logs/tables/layout";
import { readTable } from "../logs/tables/table";
import { parseTime } from "../logs/tables/times";
import { type Interaction, MAX_INTERACTIONS } from "./interactions";

const LECTURE_CONTENT_TYPE = 1;

function parseCorrect(name: string, cell: Cell): boolean {
  const value = parseNumber(cell);
  if (value === 0 || value === 1) return value === 1;
  const text = getCellText(cell).toLowerCase();
  return (
    text === "true" ||
    (text !== "false" && throwCellError(name, cell, "is not 0, 1, true or false"))
  );
}

/** A numeric timestamp may have any epoch, and is returned unchanged. */
function parseTimestamp(cell: Cell): number | undefined {
  const value = parseNumber(cell);
  if (Math.abs(value) < 1e13) return value;
  return isMissing(cell) ? undefined : parseTime("timestamp", cell);
}

function parseOptionalId(name: string, cell: Cell, isJson?: boolean): CardId | undefined {
  return cell === undefined || (Number.isNaN(parseNumber(cell)) && isMissing(cell))
    ? undefined
    : parseId(name, cell, isJson);
}

/**
 * Parses an interaction table in the generic or the Riiid format. A numeric timestamp is unchanged,
 * and a date is converted to epoch milliseconds. `lectures` counts the skipped Riiid lecture rows.
 * Rejects an invalid or empty file; the error has the line number and the cause.
 */
export async function readInteractions(
  bytes: Bytes,
): Promise<{ interactions: Interaction[]; lectures: number }> {
  const interactions: Interaction[] = [];
  let lectureCount = 0;
  const addInteraction = (interaction: Interaction): void => {
    if (interactions.push(interaction) > MAX_INTERACTIONS)
      throw new RangeError(`the interaction count exceeds the maximum of ${MAX_INTERACTIONS}`);
  };
  const genericLayout: Layout = {
    fields: [
      ["user_id"],
      ["item_id"],
      ["correct"],
      ["timestamp", "time"],
      ["skill_id"],
      ["bundle_id", "task_container_id"],
    ],
    requiredCount: 3,
    addRow: (cells, columnIndices, isJson) =>
      addInteraction({
        userId: parseId("user_id", cells[columnIndices[0]], isJson),
        itemId: parseId("item_id", cells[columnIndices[1]], isJson),
        correct: parseCorrect("correct", cells[columnIndices[2]]),
        time: parseTimestamp(cells[columnIndices[3]]),
        skillId: parseOptionalId("skill_id", cells[columnIndices[4]], isJson),
        bundleId: parseOptionalId("bundle_id", cells[columnIndices[5]], isJson),
      }),
  };
  const riiidLayout: Layout = {
    fields: [
      ["user_id"],
      ["content_id"],
      ["answered_correctly"],
      ["content_type_id"],
      ["timestamp"],
      ["task_container_id"],
    ],
    requiredCount: 4,
    addRow(cells, columnIndices, isJson) {
      if (parseInteger("content_type_id", cells[columnIndices[3]]) === LECTURE_CONTENT_TYPE)
        return void lectureCount++;
      addInteraction({
        userId: parseId("user_id", cells[columnIndices[0]], isJson),
        itemId: parseId("content_id", cells[columnIndices[1]], isJson),
        correct: parseCorrect("answered_correctly", cells[columnIndices[2]]),
        time: parseTimestamp(cells[columnIndices[4]]),
        bundleId: parseOptionalId("task_container_id", cells[columnIndices[5]], isJson),
      });
    },
  };
  await readTable(toSource("bytes", bytes), [genericLayout, riiidLayout]);
  if (interactions.length === 0) throw new Error("the file has no interaction rows");
  return { interactions, lectures: lectureCount };
}
