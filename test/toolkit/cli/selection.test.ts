import { expect, test } from "vitest";
import { createCollection } from "../../support/anki";
import { createTempDirectory, runCli, runCliJson } from "../../support/run";

const DAY = 86_400_000;
const cards = [
  { id: 1, tags: " Verbs easy " },
  { id: 2, tags: " verbs::irregular " },
  { id: 3, tags: " verbs2 adverbs ", deck: 2 },
  { id: 4, tags: " verbs paused ", queue: -1 },
  { id: 5 },
];
// Cards 2, 3 and 4 lapse on every second review.
const revlog = cards.flatMap(({ id }) =>
  Array.from({ length: 20 }, (_, i) => {
    const rating = id >= 2 && id <= 4 && i % 2 === 1 ? 1 : 3;
    return [1.7e12 + 3 * i * DAY + id, id, rating, Number(i > 0)];
  }),
);
const PATH = createTempDirectory()("collection.anki2", createCollection({ cards, revlog }));
const listIds = (...args) =>
  runCliJson("rank", PATH, ...args)
    .map(({ id }) => id)
    .sort();

test.each([
  [
    ["--tag", "VERBS"],
    [1, 2],
  ],
  [["--tag", "verbs::irregular"], [2]],
  [
    ["--tag", "verbs", "--model", "v2"],
    [1, 2],
  ],
  [["--leeches"], [2, 3]],
  [["--tag", "verbs", "--leeches"], [2]],
])("rank %j lists the active cards %j", (args, expectedIds) => {
  expect(listIds(...args)).toEqual(expectedIds);
});

test("forecast --tag counts only the tagged cards", () => {
  expect(runCliJson("forecast", PATH, "--tag", "verbs", "--days", "1")[0].cards).toEqual([2]);
});

test("an empty selection is rejected with its cause", () => {
  const [{ deck }] = runCliJson("rank", PATH, "--tag", "adverbs");
  const getError = (...args) => runCli("rank", ...args).stderr;
  expect(getError(PATH, "--tag", "verb")).toMatch(/no reviewed tag is named "verb".*adverbs/);
  expect(getError(PATH, "--tag", "paused")).toMatch(/of tag "paused" is active: 1 suspended/);
  expect(getError(PATH, "--tag", "easy", "--deck", deck)).toMatch(
    /has both deck .* and tag "easy"/,
  );
  expect(getError("samples/simulated.csv", "--tag", "a")).toMatch(/only an Anki file has tags/);
});
