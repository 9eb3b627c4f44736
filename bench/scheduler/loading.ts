// Times opening a stored scheduler and building the next day's queue, against ts-fsrs cards in JSON.

import { Scheduler } from "ebisu-wasm";
import { type Card, createEmptyCard, fsrs } from "ts-fsrs";
import { DAY } from "../../toolkit/reviews/review";
import { computeMedian, measureMinTime, printHeader, printRow } from "../harness";
import type { Learner } from "./learner";

export async function benchmarkLoading(learners: readonly Learner[]): Promise<void> {
  printHeader("Log", "Cards", "Queued", "Ratio from bytes", "Ratio from JSON");
  const ratios: number[][] = [];
  for (const { name, dataset } of learners) {
    const algorithm = fsrs();
    const peerCards = new Map<unknown, Card>();
    for (const { cardId, time, rating } of dataset.log) {
      const date = new Date(time);
      peerCards.set(
        cardId,
        algorithm.next(peerCards.get(cardId) ?? createEmptyCard(date), date, rating).card,
      );
    }
    const scheduler = new Scheduler().replay(dataset.log);
    const time = scheduler.learner.lastReview + DAY;
    const [peerJson, json, bytes] = [
      JSON.stringify([...peerCards]),
      JSON.stringify(scheduler),
      scheduler.toBytes(),
    ];
    const peerTime = await measureMinTime(
      () =>
        (JSON.parse(peerJson) as [unknown, { due: string }][]).filter(
          ([, { due }]) => Date.parse(due) <= time,
        ),
      7,
    );
    const bytesTime = await measureMinTime(() => Scheduler.fromBytes(bytes).queue(time), 7);
    const jsonTime = await measureMinTime(
      () => Scheduler.fromJSON(JSON.parse(json)).queue(time),
      7,
    );
    ratios.push([peerTime / bytesTime, peerTime / jsonTime]);
    printRow(
      name,
      scheduler.size,
      scheduler.queue(time).length,
      ...ratios[ratios.length - 1].map((ratio) => ratio.toFixed(2)),
    );
  }
  printRow(
    "Median",
    "",
    "",
    ...[0, 1].map((column) => computeMedian(ratios.map((row) => row[column])).toFixed(2)),
  );
}
