// The sections of the `evaluate` report that need the log itself, since a results line lacks the
// data.

import type { Table } from "../../data/table";
import { formatPercent } from "../../data/text";
import { gridSearch } from "../../evaluation/grid";
import type { EvaluationReport } from "../../report/evaluation";
import { getErrorMessage, readLogFile } from "../files";
import type { CommonOptions } from "../options";
import { buildScheduler, loadSnapshot } from "../snapshot";

const LISTED_CARD_COUNT = 10;

/** Returns the first rows that `rank` prints with the same options. */
async function listWeakestCards(
  path: string,
  options: CommonOptions,
): Promise<{ time: number; table: Table }> {
  const snapshot = await loadSnapshot(path, options);
  const { time, log } = snapshot;
  const scheduler = await buildScheduler(snapshot, { time, count: LISTED_CARD_COUNT });
  const rows = scheduler.weakest(time, LISTED_CARD_COUNT).map(({ id, recall }) => {
    const { front = "", deck = "" } = log.details?.(id) ?? {};
    return log.details
      ? [front || id, deck, id, formatPercent(recall)]
      : [id, formatPercent(recall)];
  });
  return {
    time,
    table: [
      [log.details ? "Card" : "Card id", ...(log.details ? ["Deck", "Id"] : []), "Recall"],
      ...rows,
    ],
  };
}

/**
 * A scored log may have no active card, or no quiz for the grid search. The report then omits that
 * section.
 */
export async function analyzeLog(
  path: string,
  options: CommonOptions,
  listsCards: boolean,
): Promise<Pick<EvaluationReport, "grid" | "weakest">> {
  return {
    grid: await readLogFile(path, options)
      .then(gridSearch)
      .catch(() => undefined),
    weakest: listsCards ? await listWeakestCards(path, options).catch(getErrorMessage) : undefined,
  };
}
