import { readReviews } from "ebisu-wasm/logs";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";

const TIME = 1_700_000_000_000;
const DAY = 86_400_000;
const EXPECTED_REVIEWS = [
  { cardId: "hola", time: TIME, rating: 1, duration: 4000 },
  { cardId: "hola", time: TIME + DAY, rating: 3, duration: 2000 },
];
const COLUMNS = { cardId: "word", time: "when", rating: "result", duration: "took" };
const RATINGS = { ok: 3, miss: 1 };
const RECORDS = [
  { word: "hola", when: TIME, result: "miss", took: 4000 },
  { word: "hola", when: TIME + DAY, result: "OK", took: 2000 },
];
const ROWS = RECORDS.map((record) => Object.values(record).join());
const createCsv = (header, rows = ROWS) => [header, ...rows, ""].join("\n");
const CSV = createCsv("word,when,result,took");
const readContent = async (content, options = {}) => [
  ...(await readReviews(Buffer.from(content), options)),
];
const createGradeCsv = (grades) =>
  createCsv(
    "card_id,time,rating",
    grades.map((grade, i) => `1,${TIME + i * DAY},${grade}`),
  );
const readRatings = async (grades, ratings = undefined) =>
  (await readContent(createGradeCsv(grades), { ratings })).map(({ rating }) => rating);

test.each(
  Object.entries({
    CSV,
    "a title and semicolons": `My words\n\n${CSV.replaceAll(",", ";")}`,
    "headings in another case": createCsv("Word, WHEN ,Result,Took"),
    "two files joined": CSV + CSV,
    JSON: JSON.stringify({ history: RECORDS }),
    "JSON Lines": RECORDS.map((record) => JSON.stringify(record)).join("\n"),
    Parquet: parquetWriteBuffer({
      columnData: Object.keys(RECORDS[0]).map((name) => ({
        name,
        data: RECORDS.map((record) => (name === "when" ? new Date(record.when) : record[name])),
      })),
    }),
  }),
)("columns and ratings apply to %s", async (_, content) => {
  expect(await readContent(content, { columns: COLUMNS, ratings: RATINGS })).toEqual(
    EXPECTED_REVIEWS,
  );
});

test.each([
  ["単語,日時,結果,時間", { cardId: "単語", time: "日時", rating: "結果", duration: "時間" }],
  ["#,time,?,time_ms", { cardId: "#", time: "time", rating: "?", duration: "time_ms" }],
  ["card,date,grade,time", { duration: "time" }],
  [
    "rating,card_id,duration,duration_ms",
    { cardId: "rating", time: "card_id", rating: "duration" },
  ],
])("selected headings take precedence over aliases in %s", async (header, columns) => {
  expect(await readContent(createCsv(header), { columns, ratings: RATINGS })).toEqual(
    EXPECTED_REVIEWS,
  );
});

test.each([
  ["took", "durationSeconds"],
  ["Time taken (s)", "duration"],
  ["elapsedSeconds", "duration"],
])("the column %s, selected as %s, is in seconds", async (heading, key) => {
  const rows = [`hola,${TIME},1,4,9`, `hola,${TIME + DAY},3,2.0,9`];
  const csv = createCsv(`card,time,rating,${heading},duration_seconds`, rows);
  expect(await readContent(csv, { columns: { [key]: heading } })).toEqual(EXPECTED_REVIEWS);
});

test("a JSON record may omit the selected duration", async () => {
  const json = JSON.stringify([{ ...RECORDS[0], took: undefined }, RECORDS[1]]);
  const reviews = await readContent(json, { columns: COLUMNS, ratings: RATINGS });
  expect(reviews.map(({ duration }) => duration)).toEqual([undefined, 2000]);
});

test("common grade words need no option", async () => {
  const grades = [
    "Forgot",
    "failed",
    "wrong",
    "difficult",
    "Remembered",
    "pass",
    "correct",
    "easy",
  ];
  expect(await readRatings(grades)).toEqual([1, 1, 1, 2, 3, 3, 3, 4]);
});

test("ratings overrides words and numbers, and 0 excludes a row", async () => {
  expect(await readRatings(["hard", "good", "skip"], { hard: 1, skip: 0 })).toEqual([1, 3]);
  expect(await readRatings([0, 3, "5.0"], { 0: 1, 3: 2, 5: 4 })).toEqual([1, 2, 4]);
  expect(await readRatings([0, 1, 0], { 0: 0, 1: 1 })).toEqual([1]);
  expect(await readRatings([true, false], { true: 3, false: 1 })).toEqual([3, 1]);
});

test.each([
  ["id,word,type,ease,when\n1,hola,verb,3,2025-01-01", '"id", "word", "type", "ease", "when"'],
  ["My words\nWort;Zeit;Note\nhola;2025-01-01;gut", '"Wort", "Zeit", "Note"'],
  ['[{"type":"verb","ease":3}]', '"type", "ease"'],
])(
  "the error for the unknown layout %j lists its headings and the option",
  async (text, headings) => {
    await expect(readContent(text)).rejects.toThrow(
      `missing column: card_id, review_time, review_rating; headings found: ${headings}; select the columns with the columns option (--columns `,
    );
  },
);

test.each([
  [CSV, { columns: COLUMNS }, /line 2: result "miss" .*--ratings/],
  [CSV, { columns: COLUMNS, ratings: { miss: 1 } }, /line 3: result "OK" is not listed/],
  [
    CSV,
    { columns: { ...COLUMNS, duration: "tok" } },
    /missing column: tok; headings found: "word"/,
  ],
  [
    JSON.stringify(RECORDS),
    { columns: { ...COLUMNS, duration: "tok" }, ratings: RATINGS },
    /missing column: tok/,
  ],
  [CSV, { columns: { ...COLUMNS, duration: "When" } }, /"when" is selected for two fields/],
  [createCsv("word,when,result,took,word"), { columns: COLUMNS }, /two columns are named word/],
  [createGradeCsv([0, 1, 2]), { ratings: { 0: 1, 1: 3 } }, /line 4: .*"2" is not listed/],
  [createGradeCsv(["constructor"]), { ratings: RATINGS }, /"constructor" is not listed/],
  [CSV, { columns: { card: "word" } }, /"card" is not a key of columns/],
  [CSV, { columns: { time: 1 } }, /columns.time must be a non-empty string, but is 1/],
  [CSV, { columns: ["word"] }, /columns must be a plain object/],
  [CSV, { columns: { duration: "a", durationSeconds: "b" } }, /both duration and durationSeconds/],
  [CSV, { ratings: { ok: 5 } }, /ratings\["ok"\] must be an integer from 0 to 4, but is 5/],
  [CSV, { ratings: { ok: 3, OK: 2 } }, /two values for the grade "ok"/],
])("invalid input %# is rejected with its cause", async (content, options, message) => {
  await expect(readContent(content, options)).rejects.toThrow(message);
});

test.each([
  ["duration", 4, /took seems to be in seconds/],
  ["duration", 4_000_000, /took seems not to be in milliseconds/],
  ["durationSeconds", 2500, /took seems to be in milliseconds/],
])("columns.%s with values of %d is rejected by its heading", async (key, value, message) => {
  const csv = createCsv("word,when,result,took", [`hola,${TIME},3,${value}`]);
  const columns = { ...COLUMNS, duration: undefined, [key]: "took" };
  await expect(readReviews(new TextEncoder().encode(csv), { columns })).rejects.toThrow(message);
});
