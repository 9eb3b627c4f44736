// Recall queries over all cards.

import type { RankedCard } from "../../../bindings/deck/ranking";
import { sigmoid } from "../../../bindings/math/scalar";
import type { RecallModel } from "../../../bindings/scheduler/model";
import type { CardStore } from "./card-store";
import { selectLowest } from "./ranking";

/** Above the log-odds of any card. */
const EXCLUDED_KEY = 1e9;

/** Writes each row's recall at `time` to `out`. A new card's is 0. */
export function predictRecalls(store: CardStore, time: number, out: Float32Array): Float32Array {
  store.getColumns().predictRecall(time, out);
  for (const row of store.inactiveRows) if (store.cards[row].phase === "new") out[row] = 0;
  return out;
}

/** The `count` active cards with the lowest recall at `time`. */
export function findWeakest(
  model: RecallModel,
  store: CardStore,
  time: number,
  count: number,
): RankedCard[] {
  const { cards, inactiveRows } = store;
  const selected = selectLowest(
    {
      size: cards.length,
      score: (row) =>
        inactiveRows.has(row)
          ? undefined
          : { card: cards[row], score: model.predictRecall(cards[row].memory, time) },
      prefilter() {
        const { logOdds, maxError } = store.getColumns().predictLogOdds(time, cards.length);
        for (const row of inactiveRows) logOdds[row] = EXCLUDED_KEY;
        return { keys: logOdds, getMinScore: (key) => sigmoid(key - maxError) };
      },
      separatesSiblings: false,
    },
    count,
  );
  return selected.map(({ card, score }) => ({ id: card.id, recall: score }));
}
