import { gzipSync } from "node:zlib";
import { readReviews } from "ebisu-wasm/logs";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { createPermutation, createRandom } from "../../../toolkit/data/random";
import { simulateLog, toCsv } from "../../../toolkit/reviews/simulated-log";

// Times are unique integer seconds, so that every format can represent the same log.
const seenTimes = new Set();
const reviews = simulateLog({ cards: 400, days: 60 })
  .map((review) => ({ ...review, time: 1000 * Math.floor(review.time / 1000) }))
  .filter(({ time }) => !seenTimes.has(time) && seenTimes.add(time));
const canonicalCsv = toCsv(reviews);
const [header, ...lines] = canonicalCsv.trim().split("\n");
const readContent = async (content) => [...(await readReviews(Buffer.from(content)))];
const mapCsvColumn = (key, transform) =>
  toCsv(reviews.map((review) => ({ ...review, [key]: transform(review[key]) })));
const toIsoString = (time) => new Date(time).toISOString();
const dropDurations = (csv) => csv.replace(/,[^,\n]*$/gm, "");
const invertByte = (bytes, offset) => bytes.with(offset, ~bytes.at(offset));
const readLines = (...rows) => readReviews(Buffer.from(rows.join("\n")));
const TIME_LAST_HEADER = "card_id,review_rating,review_time";

test.each(
  Object.entries({
    "plain CSV": canonicalCsv,
    gzip: gzipSync(canonicalCsv),
    "BOM and CRLF": `\ufeff${canonicalCsv.replaceAll("\n", "\r\n")}`,
    semicolons: canonicalCsv.replaceAll(",", ";"),
    tabs: canonicalCsv.replaceAll(",", "\t"),
    "quotes and CRLF": canonicalCsv.replace(/[^,\n]+/g, '"$&"').replaceAll("\n", "\r\n"),
    "a title and blank rows": `My reviews, 2025\n\n${canonicalCsv.replaceAll("3\n", "3\n,,,\n\n")}`,
    headings: ["Card ID, Review Time, Rating, Duration (ms)", ...lines].join("\n"),
    "trailing commas": [header, ...lines.map((line) => `${line},`)].join("\n"),
    "units in words": [
      "card,Review Time (s),rating,Review Duration (milliseconds)",
      ...mapCsvColumn("time", (time) => time / 1000)
        .split("\n")
        .slice(1),
    ].join("\n"),
    "an empty second duration": [
      `${header},Duration (sec)`,
      ...lines.map((line) => `${line},`),
    ].join("\n"),
    "columns reversed": canonicalCsv.replace(/.+/g, (line) => line.split(",").reverse().join()),
    "rows by card": [header, ...lines.toSorted()].join("\n"),
    "newest first": [header, ...lines.toReversed()].join("\n"),
    "two files joined": [header, ...lines.toSpliced(9, 0, header)].join("\n"),
    "two files with dated titles joined": [
      "Export of 2024-01-05",
      header,
      ...lines.toSpliced(9, 0, "Export of 2024-02-11", header),
    ].join("\n"),
    "notes over lines": [`${header},note`, ...lines.map((line) => `${line},"a,\n""b"""`)].join(
      "\n",
    ),
    seconds: mapCsvColumn("time", (time) => time / 1000),
    "ISO 8601": mapCsvColumn("time", toIsoString),
    "an offset": mapCsvColumn("time", (time) =>
      toIsoString(time + 19_800_000).replace("Z", "+05:30"),
    ),
    "no zone": mapCsvColumn("time", (time) => toIsoString(time).slice(0, 19).replace("T", " ")),
    "month names": mapCsvColumn("time", (time) => `"${new Date(time).toUTCString()}"`),
    "full exponents": mapCsvColumn("time", (time) => time.toExponential(12)),
    words: mapCsvColumn("rating", (rating) => ["Again", "hard", "GOOD", "Easy"][rating - 1]),
    "two overlapping exports": [
      header,
      ...lines.slice(0, 900),
      `\ufeff${header}`,
      ...lines.slice(500),
    ].join("\n"),
    "an overlap with no header": [header, ...lines.slice(500), ...lines.slice(0, 900)].join("\n"),
    "a second export with other columns": `${toCsv(reviews.slice(0, 900))}${toCsv(reviews.slice(500)).replace(/.+/g, (line) => line.split(",").reverse().join())}`,
    "gzip of several members": Buffer.concat(
      [canonicalCsv.slice(0, 999), canonicalCsv.slice(999), ""].map((part) => gzipSync(part)),
    ),
    "many blank rows above the header": `${",,,\n".repeat(50_000)}${canonicalCsv}`,
    "float ids": mapCsvColumn("cardId", (id) => `${id}.0`),
    "durations in seconds": mapCsvColumn("duration", (ms) => ms / 1000).replace(
      "review_duration",
      "Duration (s)",
    ),
    "a title with quotes": `["My log" export\n${canonicalCsv}`,
    "Date.toString": mapCsvColumn("time", (time) => `"${new Date(time)}"`),
    JSON: JSON.stringify(reviews, null, 1),
    "wrapped JSON": JSON.stringify({ cards: [{ id: 1 }], reviews }),
    "JSON Lines": reviews
      .map((review) => JSON.stringify({ ...review, time: toIsoString(review.time) }))
      .join("\r\n"),
  }),
)("%s parses to the canonical log", async (_, content) => {
  expect(await readContent(content)).toEqual(reviews);
});

test("JSON ids keep their type and value", async () => {
  const ids = ["1", 1, "1.0", " a", "1e+5"];
  const log = await readContent(JSON.stringify(ids.map((cardId) => ({ ...reviews[0], cardId }))));
  expect(log.map(({ cardId }) => cardId)).toEqual(ids);
});

test("a Blob is read too", async () => {
  expect([...(await readReviews(new Blob([canonicalCsv])))]).toEqual(reviews);
});

test("manual entries are counted, and ids that differ in leading zeros remain distinct", async () => {
  const rows = [
    "7,1700000000,0,",
    "7,1700000001,3,",
    "007,1700000002,3,",
    "12345678901234567890,1700000003,3,",
  ];
  const log = await readReviews(Buffer.from([header, ...rows].join("\n")));
  expect([log.leftOut.manual, log.cardIds]).toEqual([1, [7, "007", "12345678901234567890"]]);
});

test.each([
  ["", /empty/],
  [header, /no reviews/],
  ["\x00\x01\x02", /unrecognized format/],
  ["card_id,review_time\n1,2", /line 1: missing column: review_rating/],
  [`${header},review_rating\n`, /two columns are named review_rating/],
  [`${header}\n1,1700000000,5,1`, /line 2: review_rating "5"/],
  [`${header}\n"a\nb",1700000000,3,1\n1,03/04/2025,3,1`, /line 4: .*ambiguous/],
  [`${header}\n1,1.71E+12,3,1`, /line 2: .*rounded/],
  [`${header}\n1.71E+12,1700000000,3,1`, /line 2: card_id.*rounded/],
  [`${header}\n1,2025-02-30,3,1`, /line 2: review_time/],
  [`${header}\n1,1700000000,3,1,2,1700000001`, /line 2: 6 fields/],
  [`${header}\n"1,1700000000,3,1\n2,1700000001,3,1`, /line 2: a quoted field/],
  [`${canonicalCsv}9,17377`, new RegExp(`line ${reviews.length + 2}: review_time`)],
  [JSON.stringify(reviews).slice(0, 999), /JSON is truncated/],
  ['{"cardId":1,"time":1700000000,"rating":3}\n{"cardId":1}', /line 2: missing column/],
  [gzipSync(canonicalCsv).subarray(0, -4), /gzip data is truncated/],
  [Buffer.from(canonicalCsv, "utf16le"), /UTF-8/],
  [`${header}\n1,1700000000,3,6.195`, /line 2: review_duration.*ambiguous/],
  [`${header}\n1,202501241938,3,1`, /line 2: review_time/],
  [`${header}\n1,2025-01-24T24:59,3,1`, /line 2: review_time/],
  [`${TIME_LAST_HEADER}\n1,3,1712800000000\n1,3,171290000`, /line 3: review_time.*is truncated/],
  [
    `${TIME_LAST_HEADER}\n1,3,2025-01-21\n1,3,2025-01-22\n1,3,2025-01-2`,
    /line 4: the file is truncated/,
  ],
  [mapCsvColumn("rating", (rating) => rating - 1), /from 0 to 3.*have a duration/],
  [mapCsvColumn("rating", (rating) => Number(rating > 1)), /from 0 to 1/],
  [
    dropDurations(mapCsvColumn("rating", (rating) => Number(rating > 1))),
    /from 0 to 1.*no rating is above 1/,
  ],
  [
    dropDurations(mapCsvColumn("rating", (rating) => rating - 1)),
    /from 0 to 3.*followed within minutes/,
  ],
  [
    mapCsvColumn("duration", (ms) => Math.round(ms / 1000)),
    /review_duration seems to be in seconds/,
  ],
  [JSON.stringify([{ ...reviews[0], duration: 6.2 }]), /review_duration seems to be in seconds/],
  [canonicalCsv.replace("review_duration", "duration_seconds"), /seems to be in milliseconds/],
  [`${header}\n1234,1700000000,3,900\n1.234,1700000900,3,900`, /"1.234" is ambiguous/],
  [
    Buffer.concat([invertByte(gzipSync(canonicalCsv), -6), gzipSync(canonicalCsv)]),
    /gzip data is truncated or corrupt/,
  ],
  [
    Buffer.concat([gzipSync(canonicalCsv), gzipSync(canonicalCsv).subarray(0, 5)]),
    /truncated or corrupt/,
  ],
  [`${header}\n1,1700000000,3`, /line 2: the file is truncated/],
])("invalid file %# is rejected", (content, message) =>
  expect(readContent(content)).rejects.toThrow(message),
);

test("a log with no Easy counts rating 0 as manual, and warns only where they could be failures", async () => {
  const manualRows = reviews
    .slice(0, 50)
    .map(({ cardId, time }) => `${cardId},${time + 5 * 3_600_000},0,0`);
  const csv = mapCsvColumn("rating", (rating) => Math.min(rating, 3)) + manualRows.join("\n");
  const expected = { length: reviews.length, leftOut: { manual: 50 } };
  expect(await readLines(csv)).toMatchObject({ ...expected, warnings: [] });
  expect(await readLines(dropDurations(csv))).toMatchObject({
    ...expected,
    warnings: [expect.stringMatching(/50 rows rated 0/)],
  });
  const namedRatingLog = await readLines(
    header,
    "1,1700000000,Manual,900",
    "1,1700000009,Again,900",
  );
  expect(namedRatingLog.leftOut.manual).toBe(1);
});

test("duplicate rows are counted, in both layouts", async () => {
  expect((await readLines(canonicalCsv, canonicalCsv)).leftOut).toMatchObject({
    repeated: reviews.length,
  });
  const revlog = [
    "id,cid,ease,type,factor,time",
    "1700000000000,1,3,0,0,900",
    "1700000900000,1,0,4,2500,0",
  ];
  expect(await readLines(...revlog, ...revlog)).toMatchObject({
    length: 1,
    leftOut: { manual: 1, repeated: 2 },
  });
});

describe("a table of dates", () => {
  const reviewsWithRepeatedFailures = reviews.flatMap((review) =>
    review.rating === 1 ? [review, review] : [review],
  );
  const getDay = ({ time }) => toIsoString(time).slice(0, 10);
  const toRows = (reviewList, timeSuffix = "") =>
    reviewList.map((review) => `${review.cardId},${review.rating},${getDay(review)}${timeSuffix}`);
  const sortByCard = (reviewList) => reviewList.toSorted((a, b) => a.cardId - b.cardId);
  const days = [...new Set(reviewsWithRepeatedFailures.map(getDay))];
  const earlyReviews = reviewsWithRepeatedFailures.filter((review) => getDay(review) <= days[30]);
  const selectFromDay = (day) =>
    reviewsWithRepeatedFailures.filter((review) => getDay(review) >= days[day]);

  test("offsets a card's reviews on one day by 1 ms each", async () => {
    const log = await readLines(
      TIME_LAST_HEADER,
      ...["1,1", "1,1", "2,3", "1,3"].map((row) => `${row},2025-01-24`),
    );
    const actualReviews = [...log].map(({ cardId, time, rating }) => [
      cardId,
      time - Date.UTC(2025, 0, 24),
      rating,
    ]);
    expect(actualReviews).toEqual([
      [1, 0, 1],
      [2, 0, 3],
      [1, 1, 1],
      [1, 2, 3],
    ]);
  });

  test.each(
    Object.entries({
      alone: toRows(reviewsWithRepeatedFailures),
      "joined to itself": [
        ...toRows(reviewsWithRepeatedFailures),
        TIME_LAST_HEADER,
        ...toRows(reviewsWithRepeatedFailures),
      ],
      "overlapping by one day": [
        ...toRows(earlyReviews),
        TIME_LAST_HEADER,
        ...toRows(selectFromDay(30)),
      ],
      "overlapping with no header": toRows([...earlyReviews, ...selectFromDay(20)]),
      "overlapping, by card": toRows([
        ...sortByCard(earlyReviews),
        ...sortByCard(selectFromDay(20)),
      ]),
      "overlapping, newest first": toRows([
        ...earlyReviews.toReversed(),
        ...selectFromDay(20).toReversed(),
      ]),
    }),
  )("%s keeps each review exactly once", async (_, rows) => {
    expect(new Set(toRows(reviewsWithRepeatedFailures)).size).toBeLessThan(
      reviewsWithRepeatedFailures.length,
    );
    const log = [...(await readLines(TIME_LAST_HEADER, ...rows))];
    expect(toRows(sortByCard(log))).toEqual(toRows(sortByCard(reviewsWithRepeatedFailures)));
    expect(new Set(log.map(({ cardId, time }) => `${cardId} ${time}`)).size).toBe(log.length);
  });

  test("retains every review if rows are shuffled or times are at local midnight", async () => {
    const shuffledReviews = Array.from(
      createPermutation(reviewsWithRepeatedFailures.length, createRandom(1)),
      (row) => reviewsWithRepeatedFailures[row],
    );
    for (const rows of [
      toRows(shuffledReviews),
      toRows(reviewsWithRepeatedFailures, "T00:00+05:30"),
    ]) {
      expect((await readLines(TIME_LAST_HEADER, ...rows)).length).toBe(
        reviewsWithRepeatedFailures.length,
      );
    }
  });
});

test.each([
  [1234, ["1,234", "1 234", "1\u202f234", "1'234", "1,234.00", "1.234,00", "1234,0"]],
  [1234567, ["1,234,567", "1.234.567", "12,34,567"]],
  ["12345678901234567890", ["12,345,678,901,234,567,890"]],
])("formatted ids parse to %s", async (id, formattedIds) => {
  const rows = [id, ...formattedIds].map((text, i) => `"${text}",3,${1700000000 + i}`);
  expect((await readLines(TIME_LAST_HEADER, ...rows)).cardIds).toEqual([id]);
});

test("a blank row parses in under 3 times the time of a data row", async () => {
  const measureReadTime = async (row) => {
    const bytes = Buffer.from(canonicalCsv + `${row}\n`.repeat(300_000));
    const start = performance.now();
    await readReviews(bytes);
    return performance.now() - start;
  };
  expect(await measureReadTime(",,,")).toBeLessThan(3 * (await measureReadTime(lines[0])));
});

test("an unknown option is rejected", () =>
  expect(readReviews(Buffer.from(canonicalCsv), { WAL: new Uint8Array(0) })).rejects.toThrow(
    /"WAL" is not an option/,
  ));

test.each(["BROTLI", "LZ4", "LZ4_RAW"])(
  "Parquet in %s is rejected as an unsupported codec",
  (codec) => {
    const columnData = ["card_id", "day_offset", "rating", "elapsed_seconds"].map((name) => ({
      name,
      type: "INT32",
      data: [1],
    }));
    const bytes = parquetWriteBuffer({
      columnData,
      codec,
      compressors: { [codec]: (page) => page },
    });
    return expect(readContent(bytes)).rejects.toThrow(
      `compressed with ${codec}, which is unsupported`,
    );
  },
);

test("inferred Parquet times match the floored elapsed_seconds, and are distinct within a card", async () => {
  // Cards are interleaved, so that the rounding errors make the exact constraints infeasible.
  const random = createRandom(1);
  const lastTimes = new Map();
  const rows = Array.from({ length: 200 }, (_, row) => {
    const [card, time] = [Math.floor(6 * random()), 0.9 * row];
    const seconds = lastTimes.has(card) ? Math.floor(time - lastTimes.get(card)) : -1;
    lastTimes.set(card, time);
    return { card, seconds };
  });
  const columns = {
    card_id: ({ card }) => card,
    day_offset: () => 0,
    rating: () => 3,
    elapsed_seconds: ({ seconds }) => seconds,
  };
  const columnData = Object.entries(columns).map(([name, getValue]) => ({
    name,
    type: "INT32",
    data: rows.map(getValue),
  }));
  const log = await readContent(parquetWriteBuffer({ columnData }));
  const seconds = log.map(({ cardId, time }, row) => {
    const last = log.findLast((other, i) => i < row && other.cardId === cardId);
    expect(last?.time).not.toBe(time);
    return last ? Math.floor((time - last.time) / 1000) : -1;
  });
  expect(seconds).toEqual(rows.map((row) => row.seconds));
});

test("the Parquet layout keeps each review's order, day and elapsed time", async () => {
  const getDay = (time) => Math.floor((time - 4 * 3_600_000) / 86_400_000);
  const describeRows = (log) => {
    const lastTimes = new Map();
    return log.map(({ cardId, time, rating, duration }) => {
      const elapsed_seconds = lastTimes.has(cardId) ? (time - lastTimes.get(cardId)) / 1000 : -1;
      lastTimes.set(cardId, time);
      const day_offset = getDay(time) - getDay(log[0].time);
      return { card_id: cardId, day_offset, rating, duration, elapsed_seconds };
    });
  };
  const rows = describeRows(reviews);
  const columnData = Object.keys(rows[0]).map((name) => ({
    name,
    type: "INT64",
    data: rows.map((row) => BigInt(row[name])),
  }));
  const bytes = parquetWriteBuffer({ columnData, rowGroupSize: 500 });
  expect(describeRows(await readContent(bytes))).toEqual(rows);
  await expect(readContent(bytes.slice(0, 999))).rejects.toThrow(/Parquet file is truncated/);
});
