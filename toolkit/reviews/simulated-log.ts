// A synthetic learner, for the sample log, the demo, the benchmarks and the tests.

import { argsort } from "../../bindings/math/argsort";
import { createRandom } from "../data/random";
import { DAY, HOUR, MINUTE, type Rating, type Review } from "./review";

export interface SimulationOptions {
  cards: number;
  days: number;
  seed?: number;
  /** Multiplies the initial stability of every card. */
  ability?: number;
}

const SIMULATION_START = Date.UTC(2025, 0, 1, 18);

/**
 * Recall follows a power law that differs from all of the library's models. A pass multiplies the
 * interval by a random factor. Duration increases with difficulty and decreases with recall.
 */
export function simulateLog({ cards, days, seed = 1, ability = 1 }: SimulationOptions): Review[] {
  const random = createRandom(seed);
  const reviews: Review[] = [];
  for (let cardId = 1; cardId <= cards; cardId++) {
    const difficulty = random();
    let stability = ability * (4 - 3 * difficulty);
    let interval = 1;
    for (
      let day = Math.floor(0.7 * days * random()), elapsedDays = 0;
      day < days;
      day += elapsedDays
    ) {
      const recall =
        elapsedDays === 0 ? 0.9 - 0.5 * difficulty : (1 + (0.25 * elapsedDays) / stability) ** -0.5;
      const isPass = random() < recall;
      const perceivedDifficulty = difficulty - recall + random();
      const rating: Rating = !isPass
        ? 1
        : perceivedDifficulty > 0.7
          ? 2
          : perceivedDifficulty < -0.6
            ? 4
            : 3;
      const time = SIMULATION_START + day * DAY + Math.floor(2 * HOUR * random());
      const duration = Math.round(2500 * Math.exp(difficulty + 2 * (1 - recall) + 0.8 * random()));
      reviews.push({ cardId, time, rating, duration });
      if (!isPass)
        reviews.push({ cardId, time: time + 10 * MINUTE, rating: 3, duration: duration >> 1 });
      if (elapsedDays > 0)
        stability = isPass
          ? stability + (3 - 2 * difficulty) * Math.min(elapsedDays, 2 * stability)
          : 0.5 + 0.3 * stability;
      interval = isPass ? interval * (1.3 + 2 * random()) : 1;
      elapsedDays = Math.round(interval);
    }
  }
  return Array.from(argsort(Float64Array.from(reviews, ({ time }) => time)), (i) => reviews[i]);
}

export function toCsv(reviews: readonly Review[]): string {
  const rows = reviews.map(
    (review) => `${review.cardId},${review.time},${review.rating},${review.duration ?? ""}\n`,
  );
  return `card_id,review_time,review_rating,review_duration\n${rows.join("")}`;
}
