// The expected number of recalled cards over time.

import type { CardId, SchedulerOptions } from "ebisu-wasm";
import type { ReviewLog } from "ebisu-wasm/logs";
import type { Day } from "../formatting/days";

import { replayIncrementally } from "./replay";

const SAMPLE_FRACTIONS = Array.from({ length: 61 }, (_, i) => i / 60);

/**
 * Spaces days uniformly up to `lastDay`, then quadratically, since recall falls fastest at first.
 */
export function sampleHistoryDays(firstDay: Day, lastDay: Day, today: Day, horizonDay: Day): Day[] {
  const days = SAMPLE_FRACTIONS.flatMap((fraction) => [
    firstDay + fraction * (lastDay - firstDay),
    lastDay + fraction ** 2 * (horizonDay - lastDay),
  ]);
  return [...new Set([today, ...days.map(Math.round)])].sort((a, b) => a - b);
}

/** For each of `times`, sums recall per deck, using only the reviews up to that time. */
export async function sumRecallByDeck(
  log: ReviewLog,
  options: SchedulerOptions,
  decks: ReadonlyMap<CardId, string>,
  times: number[],
): Promise<Map<string, number>[]> {
  const history: Map<string, number>[] = [];
  for await (const [scheduler, index] of replayIncrementally(log, options, times)) {
    const recalls = scheduler.predictRecall(times[index]);
    const recallSums = new Map<string, number>();
    scheduler.ids.forEach((id, i) => {
      const deck = decks.get(id);
      if (deck !== undefined) recallSums.set(deck, (recallSums.get(deck) ?? 0) + recalls[i]);
    });
    history.push(recallSums);
  }
  return history;
}
