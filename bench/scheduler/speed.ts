import { type Review, Scheduler } from "ebisu-wasm";
import { fit } from "ebisu-wasm/fit";
import { type Card, createEmptyCard, DefaultScheduler, fsrs } from "ts-fsrs";
import { buildTrainingItems, optimizeFsrs } from "../fsrs-peer";
import { measureMinTime, printHeader, printRow } from "../harness";
import type { Learner } from "./learner";

const peerScheduler = await DefaultScheduler();

function reviewAll(reviews: Review[]): void {
  const scheduler = new Scheduler();
  for (const review of reviews) scheduler.review(review);
}

function reviewWithDefault(reviews: Review[]): void {
  const cards = new Map<unknown, ReturnType<typeof peerScheduler.newCard>>();
  for (const { cardId, time, rating } of reviews) {
    const now = new Date(time);
    const card = cards.get(cardId) ?? peerScheduler.newCard({ now });
    cards.set(cardId, peerScheduler.review({ card, grade: rating, now }).card);
  }
}

function reviewWithNext(reviews: Review[]): void {
  const algorithm = fsrs();
  const cards = new Map<unknown, Card>();
  for (const { cardId, time, rating } of reviews) {
    const date = new Date(time);
    cards.set(
      cardId,
      algorithm.next(cards.get(cardId) ?? createEmptyCard(date), date, rating).card,
    );
  }
}

/**
 * Prints microseconds per review, as the minimum of three runs. Building the optimizer's items is
 * not timed.
 */
export async function benchmarkSpeed(learners: readonly Learner[]): Promise<void> {
  printHeader("Log", "`fit`", "Native optimizer", "`review`", "ts-fsrs `review`", "ts-fsrs `next`");
  const rows: number[][] = [];
  for (const { name, dataset } of learners) {
    const reviews = [...dataset.log];
    const items = buildTrainingItems(dataset);
    const tasks = [
      () => fit(reviews),
      () => optimizeFsrs(items),
      () => reviewAll(reviews),
      () => reviewWithDefault(reviews),
      () => reviewWithNext(reviews),
    ];
    const row: number[] = [];
    for (const task of tasks) row.push((1000 * (await measureMinTime(task))) / reviews.length);
    rows.push(row);
    printRow(name, ...row.map((time) => time.toFixed(2)));
  }
  const formatRatios = (peerColumn: number, subjectColumn: number): string => {
    const sorted = rows.map((row) => row[peerColumn] / row[subjectColumn]).sort((a, b) => a - b);
    return `${sorted[sorted.length >> 1].toFixed(1)} (min ${sorted[0].toFixed(1)})`;
  };
  printRow(
    "Median ratio to ebisu-wasm",
    "",
    formatRatios(1, 0),
    "",
    formatRatios(3, 2),
    formatRatios(4, 2),
  );
}
