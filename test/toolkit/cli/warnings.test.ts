import { expect, test } from "vitest";
import { simulateLog } from "../../../toolkit/reviews/simulated-log";
import { createContainers } from "../../support/anki";
import { createTempDirectory, runCli } from "../../support/run";

const getTempPath = createTempDirectory();
const reviews = simulateLog({ cards: 60, days: 60 });
// The package has no rollover setting, so its day start is assumed.
const packageBytes = createContainers({
  revlog: reviews.map(({ cardId, time, rating }) => [time, cardId, rating, 0]),
})["latest package"];
const paths = ["a.apkg", "b.apkg"].map((name) => getTempPath(name, packageBytes));

test.each([
  ["evaluate", "--models", "average", "--workers", "1"],
  ["evaluate", "--models", "average", "--workers", "2"],
  ["time", "--method", "const", "--workers", "1", "--cache", getTempPath("cache")],
])("%s %s %s %s %s prints each log's warnings, unless the day start is set", (...args) => {
  const { stderr } = runCli(...args, ...paths);
  for (const path of paths) expect(stderr).toContain(`${path}: This package does not record`);
  expect(runCli(...args, ...paths, "--day-start", "5").stderr).not.toContain("does not record");
});
