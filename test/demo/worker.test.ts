import { fitFsrs } from "ebisu-wasm/fsrs";
import { readReviews } from "ebisu-wasm/logs";
import { describe, expect, test } from "vitest";
import { getDayStart, getQueryTime, toDay } from "../../demo/formatting/days";
import { isInDeck, labelDecks, listDeckTree } from "../../demo/formatting/decks";
import { getRecallBand } from "../../demo/formatting/recall";
import { formatPercent } from "../../demo/formatting/text";
import { fitFsrsWeights } from "../../demo/worker/fsrs-weights";
import { openCollection } from "../../demo/worker/load-collection";
import { createLogSnapshot } from "../../demo/worker/snapshots";
import { computeTotals } from "../../demo/worker/totals";
import { simulateLog, toCsv } from "../../toolkit/reviews/simulated-log";
import { createCollection } from "../support/anki";

test("the deck tree includes ancestors, and a shared name prefix does not imply a subdeck", () => {
  expect(listDeckTree(["A 2", "A::10::x", "A::9", ""])).toEqual([
    "A",
    "A::9",
    "A::10",
    "A::10::x",
    "A 2",
  ]);
  expect(["A", "A::9", "A 2", "AB::9"].filter((deck) => isInDeck(deck, "A"))).toEqual([
    "A",
    "A::9",
  ]);
});

test("a deck's label is the shortest unique suffix of its path", () => {
  expect([...labelDecks(["A", "A::Verbs", "B::Verbs", "B::Nouns", "Nouns"])]).toEqual([
    ["A", "A"],
    ["A::", "A (without subdecks)"],
    ["A::Verbs", "A › Verbs"],
    ["B", "B"],
    ["B::Nouns", "B › Nouns"],
    ["B::Verbs", "B › Verbs"],
    ["Nouns", "Nouns"],
  ]);
});

test("deck totals are grouped at the shallowest level with more than one deck", () => {
  const cards = [
    ["All::B::x", 1],
    ["All::A", 0.9],
    ["All::B::y", 0.5],
  ].map(([deck, recall]) => ({ deck, recall, laterRecall: 0 }));
  expect(computeTotals(cards).decks).toEqual([
    { deck: "All::B", cardCount: 2, expectedRecallCount: 1.5 },
    { deck: "All::A", cardCount: 1, expectedRecallCount: 0.9 },
  ]);
});

test("bands use the rounded percentage, which is never displayed as 0% or 100%", () => {
  expect(
    [0.001, 0.494, 0.496, 0.896, 0.999].map(
      (recall) => `${formatPercent(recall)} ${getRecallBand(recall)}`,
    ),
  ).toEqual(["<1% low", "49% low", "50% medium", "90% high", ">99% high"]);
});

test("a log snapshot gives the same fit as its log, with incomplete cards excluded", async () => {
  // The first review of an odd card is not a learning step, so its history is incomplete.
  const revlog = simulateLog({ cards: 40, days: 60 }).map(({ time, cardId, rating }) => [
    time,
    cardId,
    rating,
    cardId % 2,
  ]);
  const log = await readReviews(createCollection({ revlog }));
  expect(log.incomplete.size).toBe(20);
  const snapshot = structuredClone(createLogSnapshot(log, log.calendar));
  expect((await fitFsrsWeights(snapshot)).value).toEqual(await fitFsrs(log));
});

describe("a collection", async () => {
  const now = Date.UTC(2026, 0, 1, 12);
  const reviews = simulateLog({ cards: 60, days: 90 });
  const collection = await openCollection(
    { files: [new File([toCsv(reviews)], "log.csv")], now },
    () => {},
    () => {},
  );
  const getViewOn = (day, expandedCardId) =>
    collection.getView({
      now,
      day,
      expandedCardId,
      deck: "",
      search: "",
      order: "weakest",
      limit: 60,
    });

  test("has a recall history equal to the view's total on each date", async () => {
    const history = await collection.getRecallHistory("", now);
    expect(history.map(([time]) => time)).toContain(getDayStart(toDay(now)));
    for (const [time, expectedRecallCount] of history)
      expect(expectedRecallCount).toBeCloseTo(getViewOn(toDay(time)).totals.expectedRecallCount, 4);
  });

  test("computes a card's past curves from the same state as the view on those days", async () => {
    const cardReviews = reviews.filter(({ cardId }) => cardId === 5);
    const curves = await collection.getCardCurves(5);
    expect(curves.length).toBe(cardReviews.length - 1);
    const day = toDay(cardReviews.at(-1).time) - 1;
    const {
      details: { reviewHistory },
      recall,
    } = getViewOn(day, 5).rows.find(({ id }) => id === 5);
    expect(reviewHistory.sinceLastReview.at(-1)).toEqual([getQueryTime(day, now), recall]);
    const curve = curves.at(-1);
    const nextIndex = curve.findIndex(([time]) => time > getQueryTime(day, now));
    expect(recall).toBeGreaterThan(curve[nextIndex][1]);
    expect(recall).toBeLessThan(curve[nextIndex - 1][1]);
  });
});
