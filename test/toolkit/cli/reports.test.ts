import { mkdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { compareModels } from "ebisu-wasm/fit";
import { parseHTML } from "linkedom";
import { afterAll, describe, expect, test } from "vitest";
import { launchChromium } from "../../../build/browser";
import { formatFixed } from "../../../toolkit/data/table";
import { formatInterval } from "../../../toolkit/evaluation/comparison/format";
import { simulateLog, toCsv } from "../../../toolkit/reviews/simulated-log";
import { createCollection } from "../../support/anki";
import { createTempDirectory, runCli, runCliJson } from "../../support/run";

const getTempPath = createTempDirectory();
const MARKUP = "<img src=x onerror=alert(1)>";
const MODEL_ARGS = ["--models", "leitner,fsrs7,average"];
const TIME_ARGS = [
  "--method",
  "const,log_duration,fsrs_one_minus_r_s_reps_d_linear_by_grade",
  "--cache",
  getTempPath("cache"),
];
const createLog = (seed) => simulateLog({ cards: 80, days: 60, seed });

/** Of every three cards, one is deleted and one suspended. */
function toAnkiCollection(log) {
  const seenIds = new Set();
  const revlog = log.map(({ cardId, time, rating, duration }, i) => {
    const type = Number(seenIds.has(cardId));
    seenIds.add(cardId);
    return [time + i, cardId, rating, type, 2500, duration];
  });
  const cards = [...seenIds]
    .filter((id) => id % 3 > 0)
    .map((id) => ({
      id,
      front: `card ${id} ${"wording ".repeat(id % 20)}`.trim(),
      deck: 2,
      queue: id % 3 === 1 ? 2 : -1,
    }));
  return createCollection({ revlog, cards });
}

for (const [i, name] of ["Ana", "Bo"].entries()) {
  mkdirSync(getTempPath(`set/${name}`), { recursive: true });
  getTempPath(`set/${name}/collection.anki2`, toAnkiCollection(createLog(i + 1)));
}
for (const seed of [3, 4, 5, 6]) getTempPath(`set/log${seed}.csv`, toCsv(createLog(seed)));
getTempPath("set/tiny.csv", toCsv(simulateLog({ cards: 4, days: 60 })));
getTempPath(`set/${MARKUP}.csv`, "card_id\n1");
const ANA_PATH = getTempPath("set/Ana/collection.anki2");

function generateReport(name, ...args) {
  const { stdout, stderr } = runCli(
    ...args,
    "--workers",
    "1",
    "--report",
    getTempPath(`${name}.html`),
  );
  const { document } = parseHTML(readFileSync(getTempPath(`${name}.html`), "utf8"));
  const getTexts = (parent, selector) =>
    Array.from(parent.querySelectorAll(selector), (element) => element.textContent);
  const findSection = (heading) =>
    [...document.querySelectorAll("section")].find((element) =>
      heading.test(element.firstChild.textContent),
    );
  return {
    stdout,
    stderr,
    document,
    findSection,
    comparisonText: getTexts(document, ".verdict p").join("\n"),
    getRows: (heading) =>
      Array.from(findSection(heading).querySelectorAll("tbody tr"), (row) => getTexts(row, "td")),
  };
}

const reports = {
  "evaluate-one": generateReport("evaluate-one", "evaluate", ANA_PATH, ...MODEL_ARGS),
  "evaluate-many": generateReport(
    "evaluate-many",
    "evaluate",
    getTempPath("set"),
    ...MODEL_ARGS,
    "--day-start",
    "4.5",
  ),
  "time-one": generateReport("time-one", "time", ANA_PATH, ...TIME_ARGS),
  "time-many": generateReport(
    "time-many",
    "time",
    getTempPath("set"),
    ...TIME_ARGS,
    "--day-start",
    "4.5",
  ),
};

test.each(Object.keys(reports))(
  "%s starts with the comparison printed to stdout, and describes each section",
  (name) => {
    const { stdout, comparisonText, document } = reports[name];
    expect(comparisonText).toMatch(/best.*chance.*\n.*% lower .*95% interval/);
    expect(stdout.slice(0, comparisonText.length)).toBe(comparisonText);
    expect(document.querySelectorAll("h2 + p")).toHaveLength(
      document.querySelectorAll("section").length,
    );
    for (const heading of document.querySelectorAll("h2"))
      expect(heading.nextSibling.className === "answer").toBe(heading.textContent.endsWith("?"));
    expect(document.querySelector("main").textContent).not.toMatch(/NaN|undefined|-0\.0+\b(?!\d)/);
    expect(document.querySelectorAll("img, script, link, [src], [href]")).toHaveLength(0);
  },
);

test("the comparison matches compareModels, and markup in a name is escaped", async () => {
  const log = createLog(3).map((review) => ({ ...review, cardId: `${MARKUP}${review.cardId}` }));
  const { comparisonText, getRows, document } = generateReport(
    "marked",
    "evaluate",
    getTempPath(`${MARKUP}.csv`, toCsv(log)),
    ...MODEL_ARGS,
  );
  const { headline, explanation } = (await compareModels(log, { models: MODEL_ARGS[1].split(",") }))
    .verdict;
  expect(comparisonText).toBe(`${headline}\n${explanation}`);
  expect(getRows(/forgotten/)[0][0]).toContain(MARKUP);
  expect(document.querySelector(".subject").textContent).toContain(MARKUP);
  expect(document.querySelectorAll("img")).toHaveLength(0);
});

test("the listed cards match rank, and none is deleted or suspended", () => {
  const { getRows, document } = reports["evaluate-one"];
  const rankedFronts = runCliJson("rank", ANA_PATH, "--top", "10").map(({ front }) => front);
  expect(getRows(/forgotten/).map(([front]) => front)).toEqual(rankedFronts);
  expect(document.querySelector(".subject").textContent).toBe("One learner: Ana/collection.anki2.");
  expect(getRows(/forgotten/).map(([, , id]) => Number(id))).toEqual(
    runCliJson("rank", ANA_PATH, "--top", "10").map(({ id }) => id),
  );
  const listedNames = [
    ...rankedFronts,
    ...runCliJson("hlr", ANA_PATH).items.map(({ item }) => item),
  ];
  expect(listedNames.map((name) => /\d+/.exec(name)[0] % 3)).toEqual(Array(30).fill(1));
});

test.each(["evaluate-many", "time-many"])(
  "%s has each learner, the failures and the options",
  (name) => {
    const { getRows, findSection, stderr, comparisonText } = reports[name];
    const learners = getRows(/each learner/);
    expect(learners.map(([learner]) => learner)).toEqual([
      "Ana/collection.anki2",
      "Bo/collection.anki2",
      "log3.csv",
      "log4.csv",
      "log5.csv",
      "log6.csv",
      "tiny.csv",
    ]);
    expect([learners[0][4], learners[6][4]]).toEqual([
      expect.stringMatching(/^(clear|close)/),
      "too little to judge",
    ]);
    expect([comparisonText, stderr]).toEqual([
      expect.stringMatching(/6 learners/),
      expect.stringMatching(/leave out 1 log/),
    ]);
    expect(
      new Set(reports[name].document.querySelector("main").textContent.match(/\d+ learners/g)),
    ).toEqual(new Set(["6 learners"]));
    expect(findSection(/failed/).querySelector("dl").textContent).toMatch(
      `${MARKUP}.csvline 1: missing column`,
    );
    expect(findSection(/was run/).textContent).toMatch(/(leitner|const), .*04:30 UTC/);
  },
);

test("a tiny log is not ranked, and does not affect the means", () => {
  const tinyLogPath = getTempPath("set/tiny.csv");
  const { comparisonText, getRows } = generateReport(
    "tiny",
    "evaluate",
    tinyLogPath,
    ...MODEL_ARGS,
  );
  expect(comparisonText).toMatch(/^There is too little to judge/);
  expect(
    getRows(/scores/)
      .map(([model]) => model)
      .join(),
  ).toBe(MODEL_ARGS[1]);
  expect(runCliJson("evaluate", ANA_PATH, tinyLogPath, ...MODEL_ARGS)).toEqual(
    runCliJson("evaluate", ANA_PATH, ...MODEL_ARGS),
  );
});

test("the table of a few learners has a rival that is no variant of the best model", () => {
  const { findSection } = generateReport(
    "few",
    "evaluate",
    ...[3, 4].map((seed) => getTempPath(`set/log${seed}.csv`)),
    "--models",
    "scheduler,scheduler:default,leitner",
  );
  const headings = Array.from(
    findSection(/each learner/).querySelectorAll("th"),
    (th) => th.textContent,
  );
  expect(headings.slice(-2)).toEqual([expect.stringMatching(/^scheduler/), "leitner"]);
});

test("a bound near 0 keeps a significant digit, and no figure is a negative zero", () => {
  expect(formatInterval({ low: -0.0003, high: 0.031 })).toBe("-0.03% to 3.1%");
  expect(formatInterval({ low: -0, high: 0.0004 })).toBe("0% to 0.04%");
  expect([formatFixed(-0.001, 2), formatFixed(-0.01, 2)]).toEqual(["0.00", "-0.01"]);
});

const browser = await launchChromium();
afterAll(() => browser.close());

describe.each(Object.keys(reports))("%s in a browser", (name) => {
  // 703 pixels are an A4 page within its margins.
  test.each([
    [320, "screen", "light", "rgb(255, 255, 255)"],
    [390, "screen", "dark", "rgb(20, 24, 31)"],
    [1280, "screen", "light", "rgb(255, 255, 255)"],
    [703, "print", "dark", "rgb(255, 255, 255)"],
  ])(
    "at %d pixels, on %s and %s, has no horizontal overflow or broken word, and legible chart text",
    async (width, media, colorScheme, backgroundColor) => {
      const page = await browser.newPage({ viewport: { width, height: 800 } });
      await page.emulateMedia({ media, colorScheme });
      await page.goto(pathToFileURL(getTempPath(`${name}.html`)).href);
      const rendering = await page.evaluate(() => {
        const textElements = [...document.querySelectorAll("svg text")].filter(
          (text) => text.getBoundingClientRect().width > 0,
        );
        const sizes = textElements.map(
          (text) => Number.parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a,
        );
        const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
        const brokenWords = [];
        while (walker.nextNode()) {
          const node = walker.currentNode;
          if (!node.parentElement.matches("td, th")) continue;
          for (const { 0: word, index } of node.data.matchAll(/\p{L}+/gu)) {
            const range = new Range();
            range.setStart(node, index);
            range.setEnd(node, index + word.length);
            if (range.getClientRects().length > 1) brokenWords.push(word);
          }
        }
        return {
          brokenWords,
          width: document.documentElement.scrollWidth,
          backgroundColor: getComputedStyle(document.body).backgroundColor,
          isLegible: sizes.length > 0 && sizes.every((size) => size > 10.5),
        };
      });
      await page.close();
      expect(rendering).toEqual({ brokenWords: [], width, backgroundColor, isLegible: true });
    },
  );
});
