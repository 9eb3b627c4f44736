// Writes the sample logs. Usage: node build/run.js build/data/sample.ts

import { writeFileSync } from "node:fs";
import { SAMPLE_CARDS } from "../../demo/worker/sample-cards";
import { DAY } from "../../toolkit/reviews/review";
import { simulateLog, toCsv } from "../../toolkit/reviews/simulated-log";

writeFileSync("samples/simulated.csv", toCsv(simulateLog({ cards: 300, days: 240 })));

/** Each deck is studied from day `from` to day `to`. Most still receive new cards on day `to`. */
const DECK_SCHEDULES = [
  { deck: "Spanish::Verbs", from: 90, to: 300, days: 300, ability: 0.08 },
  { deck: "Spanish::Nouns", from: 60, to: 300, days: 340, ability: 0.15 },
  { deck: "Capitals", from: 0, to: 300, days: 300, ability: 0.6 },
  { deck: "Chemistry", from: 100, to: 160, days: 60, ability: 0.015 },
];

const reviews = DECK_SCHEDULES.flatMap(({ deck, from, to, days, ability }, i) => {
  const ids = SAMPLE_CARDS.flatMap((card, index) => (card.deck === deck ? [index + 1] : []));
  const deckReviews = simulateLog({ cards: ids.length, days, ability, seed: i + 1 });
  return deckReviews
    .filter(({ time }) => time - deckReviews[0].time < (to - from - 0.5) * DAY)
    .map((review) => ({
      ...review,
      cardId: ids[Number(review.cardId) - 1],
      time: review.time + from * DAY,
    }));
});
writeFileSync("samples/learner.csv", toCsv(reviews.sort((a, b) => a.time - b.time)));
