// The calls over all cards, held to the scalar `recall`.

import { Scheduler } from "ebisu-wasm";
import { fit } from "ebisu-wasm/fit";
import { Scheduler as PureScheduler } from "ebisu-wasm/pure";
import { describe, expect, test } from "vitest";
import { createRandom } from "../../../toolkit/data/random";
import { simulateLog } from "../../../toolkit/reviews/simulated-log";
import { DAY, MINUTE, T0 } from "../../support/schedules";

const log = simulateLog({ cards: 700, days: 90 });
const end = log.at(-1).time;
const TIMES = [end - 50 * DAY, end, end + MINUTE, end + DAY, end + 300 * DAY, end + 9000 * DAY];

function findWeakestByScalarRecall(scheduler, time, k) {
  return scheduler.ids
    .filter((id) => scheduler.card(id).phase !== "new" && !scheduler.card(id).suspended)
    .map((id) => ({ id, recall: scheduler.recall(id, time) }))
    .sort((a, b) => a.recall - b.recall || a.id - b.id)
    .slice(0, k);
}

describe.each([
  ["a good session", 4],
  ["a bad session", 1],
])("after %s", async (_, rating) => {
  const session = Array.from({ length: 30 }, (_, i) => ({
    cardId: i + 1,
    time: end - 30 + i,
    rating,
  }));
  const scheduler = new Scheduler({ parameters: await fit(log.slice(0, 2000)) }).replay([
    ...log,
    ...session,
  ]);

  test.each(TIMES)("every recall at %i is within 1e-5", (time) => {
    const { ids } = scheduler;
    const errors = scheduler
      .predictRecall(time)
      .map((recall, i) => Math.abs(recall - scheduler.recall(ids[i], time)));
    expect([errors.length, Math.max(...errors) < 1e-5]).toEqual([700, true]);
  });

  test.each(TIMES)(
    "the weakest at %i are exact, and a short queue starts the whole one",
    (time) => {
      for (const k of [0, 1, 20, 300, 900])
        expect(scheduler.weakest(time, k)).toEqual(findWeakestByScalarRecall(scheduler, time, k));
      for (const options of [{}, { exam: time + 20 * DAY }]) {
        expect(scheduler.queue(time, { ...options, limit: 40 })).toEqual(
          scheduler.queue(time, options).slice(0, 40),
        );
      }
    },
  );
});

test("they follow every kind of change", () => {
  const scheduler = new Scheduler().replay(log);
  const random = createRandom(3);
  for (let step = 1; step <= 120; step++) {
    const time = end + step * MINUTE;
    const { id } = scheduler.weakest(time, 5)[Math.floor(5 * random())];
    const changes = [
      () => scheduler.review({ cardId: id, time, rating: 3 }),
      () => scheduler.review({ cardId: 1000 + step, time: time - 999 * DAY, rating: 1 }),
      () => scheduler.suspend(id),
      () => scheduler.reset(id, time),
      () => scheduler.remove(id),
      () => scheduler.remove(scheduler.ids.at(-1)),
      () => scheduler.undo(),
    ];
    changes[Math.floor(changes.length * random())]();
    expect(scheduler.weakest(time, 5)).toEqual(findWeakestByScalarRecall(scheduler, time, 5));
  }
});

test("the weakest stay exact while a new learner's weights move fast", () => {
  const { cards } = new Scheduler().replay(log).toJSON();
  const scheduler = new Scheduler({ cards });
  const random = createRandom(5);
  for (let step = 1; step <= 150; step++) {
    const [cardId, time] = [1 + Math.floor(700 * random()), end + step * DAY];
    scheduler.review({ cardId, time, rating: scheduler.card(cardId).lapses > 0 ? 1 : 4 });
    expect(scheduler.weakest(time, 3)).toEqual(findWeakestByScalarRecall(scheduler, time, 3));
  }
});

test("ties go by id, however many there are", () => {
  const ids = Array.from({ length: 600 }, (_, i) => 600 - i);
  const card = new Scheduler().review({ cardId: 0, time: T0, rating: 3 });
  const scheduler = new Scheduler({ cards: ids.map((cardId) => ({ ...card, cardId })) });
  expect(scheduler.weakest(T0 + DAY, 3).map(({ id }) => id)).toEqual([1, 2, 3]);
  expect(scheduler.queue(T0 + 20 * DAY, { limit: 3 })).toEqual([1, 2, 3]);
});

test("a new card's recall is 0, and `out` is checked", () => {
  const scheduler = new Scheduler().replay(log);
  scheduler.reset(scheduler.ids[5], end);
  const out = new Float32Array(701).fill(7);
  expect([scheduler.predictRecall(end, out).length, out[5], out[700]]).toEqual([700, 0, 7]);
  expect(() => scheduler.predictRecall(end, new Float32Array(3))).toThrow(/out.length.*700/);
  expect(() => scheduler.predictRecall(end, [])).toThrow(/out must be a Float32Array/);
  expect(new Scheduler().predictRecall(end).length).toBe(0);
});

test.each([
  {},
  { retention: 0.8, retentionPolicy: "fixed" },
  { learningSteps: [1, 10], relearningSteps: [] },
])(
  "a forecast on the kernels agrees with the scalar formulas of the pure backend, with %j",
  (settings) => {
    const [actual, expected] = [Scheduler, PureScheduler].map(
      (SchedulerClass) =>
        new SchedulerClass(settings)
          .replay(log)
          .forecast({ from: end, days: 200, newCardsPerDay: 2 })[0],
    );
    expect(actual.reviewsPerDay / expected.reviewsPerDay).toBeCloseTo(1, 2);
    expect(actual.finalRecall).toBeCloseTo(expected.finalRecall, 3);
  },
);
