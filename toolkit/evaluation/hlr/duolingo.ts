// Duolingo's trace format, streamed into columns.

import { checkBetween, checkInteger } from "../../../bindings/checks/values";
import { GrowingColumns } from "../../data/columns";
import { IdInterner } from "../../data/id-interner";
import { type Bytes, toSource } from "../../logs/source";
import { getCellText, parseFiniteNumber, parseInteger } from "../../logs/tables/cells";
import type { Layout } from "../../logs/tables/layout";
import { readTable } from "../../logs/tables/table";
import { MAX_REVIEWS } from "../../reviews/builder";
import type { Traces } from "./traces";

const FIELDS = [
  "p_recall",
  "delta",
  "history_seen",
  "history_correct",
  "session_seen",
  "session_correct",
  "user_id",
  "lexeme_string",
  "learning_language",
];

/**
 * Parses a Duolingo trace file, optionally gzipped. Preserves row order, and converts `delta` from
 * seconds to days. Rejects an invalid or empty file; the error has the line number and the cause.
 */
export async function readTraces(bytes: Bytes): Promise<Traces> {
  const [users, items, cards] = [new IdInterner(), new IdInterner(), new IdInterner()];
  const table = new GrowingColumns(8, MAX_REVIEWS);
  const layout: Layout = {
    fields: FIELDS.map((name) => [name]),
    requiredCount: FIELDS.length - 1,
    addRow(cells, columnIndices) {
      const parseCount = (fieldIndex: number, min: number, max: number): number =>
        checkInteger(
          FIELDS[fieldIndex],
          parseInteger(FIELDS[fieldIndex], cells[columnIndices[fieldIndex]]),
          min,
          max,
        );
      const recall = checkBetween(
        "p_recall",
        parseFiniteNumber("p_recall", cells[columnIndices[0]]),
        0,
        1,
      );
      const days = Math.max(parseFiniteNumber("delta", cells[columnIndices[1]]), 0) / 86400;
      const seenCount = parseCount(2, 0, 1e9);
      const correctCount = parseCount(3, 0, seenCount);
      const total = parseCount(4, 1, 1e6);
      const successes = parseCount(5, 0, total);
      const language =
        cells[columnIndices[8]] === undefined ? "" : `${getCellText(cells[columnIndices[8]])}:`;
      const item = items.add(language + getCellText(cells[columnIndices[7]]));
      const card = cards.add(users.add(getCellText(cells[columnIndices[6]])) * 2 ** 24 + item);
      table.add([
        recall,
        days,
        correctCount,
        seenCount - correctCount,
        item,
        successes,
        total,
        card,
      ]);
    },
  };
  await readTable(toSource("bytes", bytes), [layout]);
  if (table.length === 0) throw new Error("the trace file has no data rows");
  const [recall, days, right, wrong, item, successes, total, card] = table.columns;
  const sessions = { successes, total, card: new Int32Array(card), cards: cards.ids.length };
  return { recall, days, right, wrong, item: new Int32Array(item), itemNames: items.ids, sessions };
}
