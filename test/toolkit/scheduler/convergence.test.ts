// The guarantees of merging, as properties of random commands on three devices.

import { Scheduler } from "ebisu-wasm";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { copyJson, DAY, getDocumentedFields, HOUR, MINUTE, T0 } from "../../support/schedules";

const DEVICE_COUNT = 3;
const CARD_IDS = [1, "1"];

const arbitrarySettings = fc.record(
  {
    learningSteps: fc.constant([1, 10]),
    relearningSteps: fc.constantFrom([], [10, 60]),
    retentionPolicy: fc.constant("fixed"),
    fuzzSeed: fc.constant(7),
    balance: fc.boolean(),
    hardFails: fc.boolean(),
    weekdays: fc.constant([1, 1, 1, 1, 1, 0.5, 0]),
    timeZone: fc.constantFrom("America/New_York", "+13:00"),
    decks: fc.constant({ kanji: { retention: 0.95, maximumInterval: 40 } }),
  },
  { requiredKeys: [] },
);

const ACTIONS = {
  review: (scheduler, review) => scheduler.review(review),
  replay: (scheduler, review) =>
    scheduler.replay([review, { ...review, time: review.time - HOUR }]),
  reset: (scheduler, { cardId, time }) => scheduler.has(cardId) && scheduler.reset(cardId, time),
  suspend: (scheduler, { cardId }, time) =>
    scheduler.has(cardId) && scheduler.suspend(cardId, time),
  unsuspend: (scheduler, { cardId }, time) =>
    scheduler.has(cardId) && scheduler.unsuspend(cardId, time),
  setDue: (scheduler, { cardId, rating }, time) =>
    scheduler.has(cardId) && scheduler.setDue(cardId, T0 + 50 * rating * DAY, time),
  remove: (scheduler, { cardId }, time) => scheduler.remove(cardId, time),
  importCard: (scheduler, { cardId, time, rating, deckId }) =>
    scheduler.importCard({ cardId, lastReview: time, due: time + rating * 9 * DAY, deckId }),
  addCard: (scheduler, { cardId, deckId, noteId }, time) =>
    scheduler.addCard({ cardId, deckId, noteId, time }),
  buryCard: (scheduler, { cardId }, time) =>
    scheduler.has(cardId) && scheduler.buryCard(cardId, time),
  moveCard: (scheduler, { cardId, deckId }, time) =>
    scheduler.has(cardId) && scheduler.moveCard(cardId, deckId ?? null, time),
  rescheduleCards: (scheduler, _, time) => scheduler.rescheduleCards(time),
  spreadBacklog: (scheduler, { time }) =>
    scheduler.spreadBacklog(time + 40 * DAY, { reviewsPerDay: 1 }),
  undoCard: (scheduler, { cardId }) => scheduler.undoCard(cardId),
  undo: (scheduler) => scheduler.undo(),
};

/** Commands in real-time order. Times tie often, and a device's clock can be days behind or years ahead. */
function createArbitraryCommands(
  actionNames,
  skews = [0, 0, 0, 0, 0, 0, -3 * DAY, 2 * DAY, 900 * DAY],
) {
  const command = fc.record({
    action: fc.oneof(
      { arbitrary: fc.constant("review"), weight: 3 },
      { arbitrary: fc.constantFrom(...actionNames), weight: 2 },
    ),
    device: fc.nat(DEVICE_COUNT - 1),
    otherDevice: fc.nat(DEVICE_COUNT - 1),
    cardId: fc.constantFrom(...CARD_IDS),
    delay: fc.constantFrom(0, 0, 0.25, MINUTE, 5 * HOUR, DAY, 6 * DAY),
    skew: fc.constantFrom(...skews),
    lateness: fc.constantFrom(0, 0, 0, DAY, 30 * DAY),
    isTimed: fc.boolean(),
    rating: fc.integer({ min: 1, max: 4 }),
    duration: fc.option(fc.nat(30_000), { nil: undefined }),
    deckId: fc.constantFrom(undefined, "kanji", 7),
    noteId: fc.constantFrom(undefined, undefined, "né"),
    retention: fc.constantFrom(undefined, undefined, 0.8, 0.87654),
  });
  return fc.array(command, { minLength: 200, maxLength: 260, size: "max" }).map((commands) => {
    let realTime = T0;
    return commands.map(
      ({ action, device, otherDevice, delay, skew, lateness, isTimed, ...fields }) => {
        realTime += delay;
        const review = { ...fields, time: realTime + skew - lateness };
        return {
          action,
          device,
          otherDevice,
          clock: realTime + skew,
          review,
          time: isTimed ? review.time : undefined,
        };
      },
    );
  });
}

/** Runs `commands`. `reopen` replaces a device before each of its commands. */
function runCommands(commands, settings, { reopen = (scheduler) => scheduler, onReview } = {}) {
  let clock = T0;
  const options = { ...settings, now: () => clock };
  const devices = Array.from({ length: DEVICE_COUNT }, () => new Scheduler(options));
  for (const command of commands) {
    const { action, device, otherDevice, review, time } = command;
    clock = command.clock;
    devices[device] = reopen(devices[device], options);
    if (action === "merge")
      devices[device].mergeCards(
        copyJson(devices[otherDevice].exportCards(time ? [review.cardId] : undefined)),
      );
    else if (action === "review" && onReview) onReview(devices[device], review);
    else ACTIONS[action](devices[device], review, time);
  }
  return devices;
}

const allCommands = createArbitraryCommands([...Object.keys(ACTIONS), "merge", "merge", "merge"]);
const assertProperty = (...args) =>
  fc.assert(fc.property(...args), { numRuns: Number(process.env.RUNS ?? 8), endOnFailure: true });

test("devices that have merged the same rows have the same cards, in any order of merging", () => {
  const orders = fc.array(fc.shuffledSubarray([0, 1, 2, 0, 1], { minLength: 5 }), {
    minLength: 4,
    maxLength: 4,
  });
  return assertProperty(
    allCommands,
    arbitrarySettings,
    orders,
    (commands, settings, mergeOrders) => {
      const devices = runCommands(commands, settings);
      const exports = devices.map((scheduler) => copyJson(scheduler.exportCards()));
      const results = [...devices, new Scheduler(settings)].map((scheduler, i) => {
        const rows = new Map(scheduler.exportCards().map((row) => [row.cardId, row]));
        for (const source of mergeOrders[i])
          for (const row of scheduler.mergeCards(exports[source])) rows.set(row.cardId, row);
        // The returned rows are all that has to be stored.
        expect(new Scheduler({ cards: rows.values() }).exportCards()).toEqual(
          scheduler.exportCards(),
        );
        return scheduler;
      });
      for (const scheduler of results) {
        const state = scheduler.toJSON();
        expect(scheduler.exportCards()).toEqual(results[0].exportCards());
        expect([
          scheduler.mergeCards(results[0].exportCards()),
          scheduler.mergeCards(exports.flat()),
        ]).toEqual([[], []]);
        expect(scheduler.toJSON()).toEqual(state);
      }
    },
  );
});

test("every review is counted once, through review, replay or mergeCards, however late", () => {
  const commands = createArbitraryCommands(["replay", "merge", "merge", "suspend", "setDue"]);
  return assertProperty(commands, arbitrarySettings, (allCommands, settings) => {
    const reviews = allCommands.flatMap(({ action, review }) => {
      if (action === "replay") return [review, { ...review, time: review.time - HOUR }];
      return action === "review" ? [review] : [];
    });
    const [merged, ...others] = runCommands(allCommands, settings);
    for (const other of others) merged.mergeCards(other.exportCards());
    const state = merged.toJSON();
    for (const cardId of CARD_IDS) {
      const identities = new Set(
        reviews
          .filter((review) => review.cardId === cardId)
          .map(({ time, rating }) => `${time} ${rating}`),
      );
      expect(merged.card(cardId).reviews).toBe(identities.size);
    }
    const reviewCount = state.cards.reduce((sum, card) => sum + card.reviews, 0);
    expect([reviewCount >= 100, state.learner.belief.reviewCount]).toEqual([true, reviewCount]);
    for (const review of reviews) merged.review(review);
    expect(merged.replay(reviews).toJSON()).toEqual(state);
  });
});

test("the order of arrival changes no count, phase or deck", () => {
  const commands = createArbitraryCommands(["review"], [0]);
  return assertProperty(commands, arbitrarySettings, (allCommands, settings) => {
    const reviews = [
      ...new Map(
        allCommands.map(({ review }) => [
          JSON.stringify([review.cardId, review.time, review.rating]),
          review,
        ]),
      ).values(),
    ];
    const scheduler = new Scheduler(settings);
    for (const review of reviews.toReversed()) scheduler.review(review);
    const describeCards = (source) =>
      source.exportCards().map((card) => ({ ...getDocumentedFields(card), due: undefined }));
    expect(describeCards(scheduler)).toEqual(
      describeCards(new Scheduler(settings).replay(reviews)),
    );
  });
});

test("preview gives the due time that review does, and changes nothing", () => {
  return assertProperty(allCommands, arbitrarySettings, (commands, settings) => {
    const onReview = (scheduler, review) => {
      const { cardId, time, rating, deckId, noteId, retention } = review;
      const before = [scheduler.exportCards(), scheduler.learner];
      const previewed = scheduler.preview(cardId, time, { deckId, noteId, retention })[rating];
      expect(JSON.stringify([scheduler.exportCards(), scheduler.learner])).toBe(
        JSON.stringify(before),
      );
      expect(getDocumentedFields(scheduler.review(review))).toEqual(getDocumentedFields(previewed));
    };
    runCommands(commands, settings, { onReview });
  });
});

test.each([
  ["as bytes", (scheduler, { now }) => Scheduler.fromBytes(scheduler.toBytes(), { now })],
  ["whole", (scheduler, { now }) => Scheduler.fromJSON(copyJson(scheduler), { now })],
  [
    "row by row",
    (scheduler, options) =>
      new Scheduler({
        ...options,
        ...copyJson({ learner: scheduler.learner, cards: scheduler.exportCards() }),
      }),
  ],
])("saving and reopening %s before every command changes nothing", (_, reopen) => {
  // `undo` is left out, since its history is not saved.
  const commands = createArbitraryCommands([
    ...Object.keys(ACTIONS).filter((name) => name !== "undo"),
    "merge",
    "merge",
  ]);
  return assertProperty(commands, arbitrarySettings, (allCommands, settings) => {
    const getStates = (devices) =>
      devices.map((scheduler) => [scheduler.learner, scheduler.exportCards()]);
    expect(getStates(runCommands(allCommands, settings, { reopen }))).toEqual(
      getStates(runCommands(allCommands, settings)),
    );
  });
});

test("undo restores the documented fields and the learner, also on a device that merges it", () => {
  const commands = createArbitraryCommands(
    Object.keys(ACTIONS).filter((name) => name !== "undo" && name !== "replay"),
  );
  return assertProperty(commands, arbitrarySettings, (allCommands, settings) => {
    let clock = T0;
    const scheduler = new Scheduler({ ...settings, now: () => clock });
    const describeState = (source) => source.toJSON().cards.map(getDocumentedFields);
    const snapshots = [];
    for (const command of allCommands) {
      clock = command.clock;
      const snapshot = [describeState(scheduler), scheduler.learner];
      const rows = JSON.stringify(scheduler.exportCards());
      ACTIONS[command.action](scheduler, command.review, command.time);
      if (JSON.stringify(scheduler.exportCards()) !== rows) snapshots.push(snapshot);
    }
    const replica = new Scheduler(settings);
    replica.mergeCards(scheduler.exportCards());
    for (const [i, snapshot] of snapshots.toReversed().entries()) {
      expect([scheduler.undo(), describeState(scheduler), scheduler.learner]).toEqual([
        true,
        ...snapshot,
      ]);
      if (i % 40 > 0) continue;
      replica.mergeCards(scheduler.exportCards());
      expect(describeState(replica)).toEqual(snapshot[0]);
    }
    expect([scheduler.undo(), scheduler.size]).toEqual([false, 0]);
  });
});
