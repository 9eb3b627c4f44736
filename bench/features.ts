// Times every feature and command on a small, a typical and a 10× log, to detect slow or
// superlinear operations. Usage: npm run bench:features [-- pure]

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Review, Scheduler } from "ebisu-wasm";
import { evaluate, fit, gridSearch, reviewTraces, studyTraces } from "ebisu-wasm/fit";
import { createFsrs6, fitFsrs } from "ebisu-wasm/fsrs";
import { readReviews } from "ebisu-wasm/logs";
import { evaluateReviewTime, fitReviewTime } from "ebisu-wasm/review-time";
import { fitTracer, type Interaction, loadTracer } from "ebisu-wasm/tracing";
import { simulateLog, toCsv } from "../toolkit/reviews/simulated-log";
import { measureMinTime, printHeader, printRow } from "./harness";

const NO_WASM = "data:text/javascript,delete globalThis.WebAssembly";
const isPure = process.argv[2] === "pure";
if (isPure) await import(NO_WASM);
const directory = mkdtempSync(join(tmpdir(), "ebisu-bench-"));

function writeTempFile(name: string, text: string): string {
  writeFileSync(join(directory, name), text);
  return join(directory, name);
}

function toInteractions(reviews: Review[]): Interaction[] {
  return reviews.map(({ cardId, time, rating }, i) => {
    return {
      userId: Number(cardId) >> 3,
      itemId: (31 * i) % (reviews.length >> 4),
      skillId: i % 40,
      time,
      correct: rating > 1,
    };
  });
}

async function createJobs(reviews: Review[]): Promise<Record<string, () => unknown>> {
  const [csv, json] = [toCsv(reviews), JSON.stringify(reviews)];
  const isoCsv = csv.replace(/\d{13}/g, (time) => new Date(Number(time)).toISOString());
  const path = writeTempFile("log.csv", csv);
  const { time } = reviews[reviews.length - 1];
  const scheduler = new Scheduler().replay(reviews);
  const { cards, learner, parameters } = scheduler.toJSON();
  const exam = time + 2e9;
  const durationPredictor = await fitReviewTime(reviews);
  const interactions = toInteractions(reviews);
  const interactionsPath = writeTempFile("answers.json", JSON.stringify(interactions));
  const tracer = await fitTracer(interactions, { rounds: 50 });
  const createCommandJob =
    (...args: string[]) =>
    () =>
      execFileSync(
        process.execPath,
        [...(isPure ? ["--import", NO_WASM] : []), "dist/cli.js", ...args],
        { stdio: "pipe" },
      );
  return {
    "readReviews, CSV": () => readReviews(Buffer.from(csv)),
    "readReviews, ISO dates": () => readReviews(Buffer.from(isoCsv)),
    "readReviews, JSON": () => readReviews(Buffer.from(json)),
    fit: () => fit(reviews),
    "Scheduler.replay": () => new Scheduler().replay(reviews),
    "Scheduler.review, each": () => {
      const emptyScheduler = new Scheduler();
      for (const review of reviews) emptyScheduler.review(review);
    },
    "Scheduler.preview, each": () =>
      reviews.map(({ cardId }) => scheduler.preview(cardId, time)[3].due),
    "Scheduler.weakest, 100 times": () =>
      Array.from({ length: 100 }, (_, i) => scheduler.weakest(time + 1e7 * i, 20)),
    "Scheduler.predictRecall, 100 times": () =>
      Array.from({ length: 100 }, (_, i) => scheduler.predictRecall(time + 1e7 * i)[0]),
    "Scheduler.queue, 100 times": () =>
      Array.from({ length: 100 }, (_, i) => scheduler.queue(time + 1e7 * i, { limit: 200 })),
    "Scheduler.queue for an exam, 10 times": () =>
      Array.from({ length: 10 }, (_, i) => scheduler.queue(time + 1e7 * i, { limit: 200, exam })),
    "Scheduler.recall, each": () => reviews.map(({ cardId }) => scheduler.recall(cardId, time)),
    "Scheduler.replay, balanced": () =>
      new Scheduler({ balance: true, timeZone: "Europe/Paris" }).replay(reviews),
    "Scheduler.importCard and the other changes, each card": () => {
      const emptyScheduler = new Scheduler();
      for (const { cardId, lastReview, due } of cards) {
        emptyScheduler.importCard({ cardId, lastReview, due });
        emptyScheduler.suspend(cardId);
        emptyScheduler.unsuspend(cardId);
        emptyScheduler.setDue(cardId, exam);
        emptyScheduler.reset(cardId, time);
        emptyScheduler.remove(cardId);
        emptyScheduler.undo();
      }
    },
    "Scheduler, a row for each card": () =>
      cards.map(
        (card) =>
          new Scheduler({ parameters, learner, cards: [card] }).review({
            cardId: card.cardId,
            time: exam,
            rating: 3,
          }).due,
      ),
    "Scheduler.forecast for an exam": () =>
      scheduler.forecast({ from: time, exam, reviewsPerDay: 100 }),
    "Scheduler.due, 100 times": () => Array.from({ length: 100 }, () => scheduler.due(time).length),
    "Scheduler, saved and loaded": () => Scheduler.fromJSON(JSON.parse(JSON.stringify(scheduler))),
    "Scheduler, saved and loaded as bytes": () => Scheduler.fromBytes(scheduler.toBytes()),
    "Scheduler.mergeCards, all new": () => new Scheduler().mergeCards(cards),
    "Scheduler.mergeCards, all known": () => scheduler.mergeCards(cards),
    "Scheduler.replay, all known": () => new Scheduler({ cards, learner }).replay(reviews),
    "Scheduler.addCard and getQueueCounts": () => {
      const emptyScheduler = new Scheduler();
      for (const { cardId } of cards) emptyScheduler.addCard({ cardId, time });
      return emptyScheduler.getQueueCounts(time, { newCardsPerDay: 20 });
    },
    "Scheduler.rescheduleCards": () =>
      new Scheduler({ cards, retention: 0.95 }).rescheduleCards(time),
    "Scheduler.spreadBacklog": () =>
      new Scheduler({ cards }).spreadBacklog(exam, { reviewsPerDay: 50 }),
    "Scheduler.getCardStats, each card": () =>
      cards.map(({ cardId }) => scheduler.getCardStats(cardId)),
    "Scheduler.undo, 100 times": () => {
      const emptyScheduler = new Scheduler();
      for (const review of reviews.slice(0, 1000)) emptyScheduler.review(review);
      for (let i = 0; i < 100; i++) emptyScheduler.undo();
    },
    "FSRS-6 replay": () => createFsrs6().replay(reviews),
    fitFsrs: () => fitFsrs(reviews, { version: 6 }),
    "Scheduler.forecast": () => scheduler.forecast({ from: time, clock: durationPredictor }),
    evaluate: () => evaluate(reviews),
    gridSearch: () => gridSearch(reviews),
    studyTraces: () => studyTraces(reviewTraces(reviews)),
    fitReviewTime: () => fitReviewTime(reviews),
    evaluateReviewTime: () => evaluateReviewTime(reviews),
    fitTracer: () => fitTracer(interactions),
    "Tracer, saved and loaded": () => loadTracer(JSON.parse(JSON.stringify(tracer))),
    "Tracer.replay": () => tracer.replay(interactions),
    ...Object.fromEntries(
      ["rank", "fit", "forecast", "grid", "hlr", "evaluate"].map((name) => [
        `ebisu-wasm ${name}`,
        createCommandJob(name, path),
      ]),
    ),
    "ebisu-wasm time": createCommandJob("time", path, "--cache", directory),
    "ebisu-wasm trace": createCommandJob("trace", interactionsPath),
  };
}

try {
  const logs = [12, 1000, 10_000].map((cards) => simulateLog({ cards, days: 400, seed: cards }));
  const times = new Map<string, number[]>();
  for (const reviews of logs) {
    for (const [name, job] of Object.entries(await createJobs(reviews)))
      times.set(name, [...(times.get(name) ?? []), await measureMinTime(job, 1)]);
  }
  printHeader("Milliseconds", ...logs.map(({ length }) => `${length} reviews`), "Growth");
  for (const [name, jobTimes] of times)
    printRow(name, ...jobTimes.map((ms) => ms.toFixed(0)), (jobTimes[2] / jobTimes[1]).toFixed(1));
} finally {
  rmSync(directory, { recursive: true });
}
