import { readFileSync } from "node:fs";
import axe from "axe-core";
import { Deck, Scheduler } from "ebisu-wasm";
import { compareModels, fit } from "ebisu-wasm/fit";
import { createFsrs7, fitFsrs } from "ebisu-wasm/fsrs";
import { readReviews } from "ebisu-wasm/logs";
import { fitReviewTime } from "ebisu-wasm/review-time";
import { describe, expect, test } from "vitest";
import { waitUntilIdle } from "../../build/page";
import { simulateLog, toCsv } from "../../toolkit/reviews/simulated-log";
import { createCollection, createContainers, DAY, T0 } from "../support/anki";
import {
  clickButton,
  delayChunk,
  getCardFrames,
  getFronts,
  getHeadline,
  getPanel,
  getRecalls,
  NOW,
  openFile,
  openPage,
  openSample,
  readClipboard,
  selectFile,
  setField,
  writeTempFile,
} from "../support/page";

/** A log that ends on 28 August 2025, ten months before NOW. */
const OLD_LOG = readFileSync("samples/simulated.csv");
const log = await readReviews(OLD_LOG);
const parameters = await fit(log);
const replayUntil = (time) =>
  new Scheduler({ parameters }).replay([...log].filter((review) => review.time <= time));
const sumRecall = (time) =>
  Math.round(
    replayUntil(time)
      .predictRecall(time)
      .reduce((a, b) => a + b),
  );
const formatPercent = (fraction) => `${Math.round(100 * fraction)}%`;
const MOBILE_OPTIONS = { viewport: { width: 390, height: 700 }, hasTouch: true };

/** Adds an offset to each id, since an Anki id is an epoch time in milliseconds. */
const withAnkiIds = (reviews) =>
  Array.from(reviews, (review) => ({ ...review, cardId: T0 + review.cardId }));

const LONG_FRONT = `<b>x</b> ${"long ".repeat(80)}end`;
/** Cards in ascending order of recall. The last is suspended. */
const ANKI = {
  cards: [
    {
      id: 11,
      deck: 2,
      front: LONG_FRONT.replaceAll("<", "&lt;"),
      back: "&lt;img src=x onerror=alert(1)&gt;",
    },
    { id: 12, deck: 1, front: "<img src=heart.png>", back: "Café" },
    { id: 13, deck: 3, front: "[sound:hola.mp3]", back: "hello" },
    { id: 14, deck: 3, front: "asleep", queue: -1 },
  ],
  revlog: [
    ...[11, 12, 13, 14].map((id) => [T0 + 60_000 * id, id, 3, 0]),
    [T0 + 3 * DAY, 11, 1, 1],
    [T0 + 9 * DAY, 12, 3, 1],
    [T0 + 90 * DAY, 13, 4, 1],
  ],
};
const ANKI_FRONTS = [LONG_FRONT, "[heart.png]", "[hola.mp3]"];

describe("opening a file", () => {
  test("a dropped file shows progress and is ranked at the current time", async () => {
    const page = await openPage();
    const { requested, release } = await delayChunk(page, "anki");
    const session = await page.context().newCDPSession(page);
    const files = [writeTempFile("<i>deck.apkg", createContainers(ANKI)["latest package"])];
    const dispatchDragEvent = (type) =>
      session.send("Input.dispatchDragEvent", {
        type,
        x: 300,
        y: 300,
        data: { items: [], files, dragOperationsMask: 1 },
      });
    for (const pressKey of ["dragEnter", "dragOver"]) await dispatchDragEvent(pressKey);
    await page.getByText("Drop the file to open it").waitFor();
    await dispatchDragEvent("drop");
    await requested;
    await page.getByRole("progressbar", { name: "Reading the file…" }).waitFor();
    release();
    await waitUntilIdle(page);
    expect(await getFronts(page)).toEqual(ANKI_FRONTS);
    expect(await page.textContent(".file-bar")).toMatch(
      /^<i>deck.apkg 7 reviews, from 1 Jan 2024 to 31 Mar 2024/,
    );
    expect(await page.locator(".card-list small").allTextContents()).toEqual([
      "Verbs",
      "Words · Back: Café",
      "Maths · Back: hello",
    ]);
    expect(await page.textContent(".notes")).toContain("Cards left out: 1 suspended.");
    expect(await page.locator(".drop-overlay").count()).toBe(0);
  });

  test("an invalid file keeps the open collection, and says what to export", async () => {
    const page = await openFile(await openPage(), "old.csv", OLD_LOG);
    await setField(page, "Date", "2025-03-01");
    const [headline, fronts] = [await getHeadline(page), await getFronts(page)];
    const invalidFiles = [
      [
        "bad.csv",
        "card_id,review_time\n1,2",
        /bad.csv. It is not an Anki export.*missing column: review_rating/,
      ],
      ["photo.png", Uint8Array.of(137, 80, 0, 0), /It is not an Anki export/],
      ["notes.txt", "#separator:tab\na\tb\tc\n", /no record of your answers/],
      ["shared.apkg", createContainers({})["latest package"], /no record of your answers/],
      ["cut.apkg", createContainers(ANKI)["first package"].subarray(0, 99), /It is damaged/],
      ["gone.anki2", createCollection({ revlog: ANKI.revlog }), /still in use: 4 deleted/],
      [
        "ahead.csv",
        toCsv([{ cardId: 1, time: NOW + DAY, rating: 3 }]),
        /16 June 2026, is later than this device's current time/,
      ],
      ["alone.anki2-wal", "x", /one collection with its -wal file/],
    ];
    for (const [name, content, expectedMessage] of invalidFiles) {
      await openFile(page, name, content);
      const message = await getPanel(page, "Rejected file").textContent();
      expect(message).toMatch(expectedMessage);
      expect(message).toContain("Anki Collection Package");
      expect([await getHeadline(page), await getFronts(page)]).toEqual([headline, fronts]);
    }
    await openFile(page, "again.csv", OLD_LOG);
    expect([await page.getByRole("alert").count(), (await getFronts(page)).length]).toEqual([
      0, 10,
    ]);
  });

  test("a table with unknown columns and grades opens once they are assigned", async () => {
    const table = "word;when;score\nhola;2026-01-05;0\nhola;2026-01-06;5\nadiós;2026-01-06;5\n";
    const page = await openFile(await openPage(), "app.csv", table);
    expect(await page.getByRole("button", { name: "Open the table" }).isDisabled()).toBe(true);
    const assignments = {
      Card: "when",
      "Date or time": "word",
      Grade: "score",
      "Grade 0": "Again (forgot)",
      "Grade 5": "Good",
    };
    for (const [label, value] of Object.entries(assignments)) await setField(page, label, value);
    await clickButton(page, "Open the table");
    expect(await getPanel(page, "Rejected file").innerText()).toMatch(/line 2.*hola/);
    await setField(page, "Card", "word");
    await setField(page, "Date or time", "when");
    await clickButton(page, "Open the table");
    await clickButton(page, /^Card hola/);
    expect(await page.locator(".review-list b").allTextContents()).toEqual(["Good", "Again"]);
  });

  test("the export instructions remain reachable after the sample is opened", async () => {
    const page = await openSample();
    await page.getByText("Getting the file from Anki").click();
    expect(await page.getByText("Anki Collection Package").isVisible()).toBe(true);
  });

  test("today advances at midnight, and the controls keep their values", async () => {
    const page = await openFile(await openPage(), "old.csv", OLD_LOG);
    await setField(page, "Search", "12");
    await setField(page, "Exam date", "2026-06-16");
    await page.clock.setFixedTime(Date.UTC(2026, 5, 16, 0, 1));
    await page.getByText("16 June 2026 · today").waitFor();
    await waitUntilIdle(page);
    expect(await page.getByLabel("Search").inputValue()).toBe("12");
    expect(await getPanel(page, "exam").textContent()).toContain("on 17 June 2026");
    expect(await getPanel(page, "retention").textContent()).toContain("On 14 September 2026");
  });

  test("loading a file resets the date, deck and search", async () => {
    const page = await openSample();
    await setField(page, "Date", "2026-12-01");
    await setField(page, "Deck", "Chemistry");
    await setField(page, "Search", "symbol");
    await openFile(page, "mine.anki2", createCollection(ANKI));
    expect(await page.getByLabel("Date", { exact: true }).inputValue()).toBe("2026-06-15");
    expect(await page.getByRole("slider").getAttribute("aria-valuetext")).toBe("15 June 2026");
    expect(await getFronts(page)).toEqual(ANKI_FRONTS);
  });

  test("a second load terminates the pending load's worker", async () => {
    const page = await openPage();
    const { requested, release } = await delayChunk(page, "anki");
    const workerStarted = page.waitForEvent("worker");
    await selectFile(page, "slow.anki2", createCollection(ANKI));
    const [slowWorker] = await Promise.all([workerStarted, requested]);
    const workerClosed = new Promise((resolve) => slowWorker.once("close", resolve));
    await openFile(page, "quick.csv", OLD_LOG);
    release();
    await workerClosed;
    expect(await getHeadline(page)).toMatch(/of your 300 cards/);
  });

  test("uses the Anki file's day boundary", async () => {
    const revlog = simulateLog({ cards: 40, days: 60 }).map(({ time, cardId, rating }) => [
      time,
      cardId,
      rating,
      0,
    ]);
    const cards = Array.from({ length: 40 }, (_, i) => ({ id: i + 1, front: String(i + 1) }));
    const page = await openPage();
    const displayedRecalls = [];
    for (const localOffset of [-330, 0]) {
      const bytes = createCollection({
        revlog,
        cards,
        conf: { schedVer: 2, rollover: 0, localOffset },
      });
      const ankiLog = await readReviews(bytes);
      const weakest = new Scheduler({ parameters: await fit(ankiLog) })
        .replay(ankiLog)
        .weakest(NOW, 10);
      await openFile(page, `offset${localOffset}.anki2`, bytes);
      displayedRecalls.push(await getRecalls(page));
      expect(displayedRecalls.at(-1)).toEqual(weakest.map(({ recall }) => formatPercent(recall)));
    }
    expect(displayedRecalls[0]).not.toEqual(displayedRecalls[1]);
  });

  test("renders a log of one review with no duration and a non-Anki id", async () => {
    const page = await openFile(
      await openPage(),
      "one.csv",
      toCsv([{ cardId: "a or b", time: NOW - 1000, rating: 3 }]),
    );
    await clickButton(page, /Card a or b/);
    const text = await page.locator("main").innerText();
    expect(text).toMatch(/1 of your 1 card\..*does not say how long.*too little to judge/s);
    expect(text).not.toMatch(/NaN|undefined|Infinity|cards? for Anki|did not work/);
    expect(await page.innerHTML("main")).not.toContain("NaN");
  });
});

describe("card list", () => {
  test("defaults to today for an old log, and accepts any date in range", async () => {
    const page = await openFile(await openPage(), "old.csv", OLD_LOG);
    const weakest = replayUntil(NOW).weakest(NOW, 10);
    expect(await getHeadline(page)).toBe(
      `Today you would recall about ${sumRecall(NOW)} of your 300 cards.`,
    );
    expect(await getFronts(page)).toEqual(weakest.map(({ id }) => `Card ${id}`));
    expect(await getRecalls(page)).toEqual(weakest.map(({ recall }) => formatPercent(recall)));
    expect(await getPanel(page, "Summary").textContent()).toMatch(
      /15 June 2026.*10 months ago, on 28 August 2025/,
    );

    await clickButton(page, "See what you knew then");
    expect(await getHeadline(page)).toBe(
      `On 28 August 2025 you would have recalled about ${sumRecall(Date.UTC(2025, 7, 29) - 1)} of your 300 cards.`,
    );
    await setField(page, "Date", "2025-03-01");
    const pastTime = Date.UTC(2025, 2, 2) - 1;
    expect(await getHeadline(page)).toContain(
      `${sumRecall(pastTime)} of your ${replayUntil(pastTime).size} cards`,
    );
    await setField(page, "Date", "2020-01-01");
    expect(await page.textContent(".field-error")).toBe(
      "Enter a date from 1 Jan 2025 to 15 Jun 2027.",
    );
    await clickButton(page, /^Today$/);
    expect(await getHeadline(page)).toMatch(/^Today/);
  });

  test("the list and the curve show equal recall on every date, including the last review's", async () => {
    const page = await openFile(await openPage(), "old.csv", OLD_LOG);
    const { cardId } = [...log].at(-1);
    await setField(page, "Search", String(cardId));
    await clickButton(page, new RegExp(`^Card ${cardId} `));
    for (const date of ["2025-08-28", "2025-08-29", "2025-08-20", "2027-01-01"]) {
      await setField(page, "Date", date);
      const time = Date.parse(date) + DAY - 1;
      const displayedRecalls = await page
        .locator("li:has(.card-history)")
        .locator(".badge, .marker text")
        .allTextContents();
      const recall = replayUntil(time).recall(cardId, time);
      expect(displayedRecalls).toEqual(
        Array(2).fill(recall > 0.995 ? ">99%" : formatPercent(recall)),
      );
    }
  });

  test("an expanded card shows its full front, back and reviews as escaped text", async () => {
    const page = await openFile(
      await openPage(MOBILE_OPTIONS),
      "mine.anki2",
      createCollection(ANKI),
    );
    await clickButton(page, /long long/);
    const [front, back] = getCardFrames(page).map((frame) => frame.locator("html"));
    expect([await front.innerText(), await back.innerText()]).toEqual([
      LONG_FRONT,
      "<img src=x onerror=alert(1)>",
    ]);
    expect(await front.evaluate((dd) => dd.scrollHeight - dd.clientHeight)).toBe(0);
    expect(await page.locator(".review-list li").allTextContents()).toEqual([
      "4 Jan 2024 Again after 3 days",
      "1 Jan 2024 Good first seen",
    ]);
    expect(await page.locator("img, .row [dir] *").count()).toBe(0);
    expect((await front.locator("b").count()) + (await back.locator("img").count())).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });

  test("a tapped card's curve scrolls into a mobile viewport", async () => {
    const page = await openSample(MOBILE_OPTIONS);
    const row = page.locator(".card-list .row").nth(7);
    await row.evaluate((element) => element.scrollIntoView({ block: "end" }));
    await row.tap();
    await waitUntilIdle(page);
    const { y, height } = await page.locator(".card-history svg").boundingBox();
    expect([y >= 0, y + height <= MOBILE_OPTIONS.viewport.height]).toEqual([true, true]);
  });

  test("deck and search filter the list, which is copied as an Anki search", async () => {
    const page = await openFile(await openPage(), "mine.anki2", createCollection(ANKI));
    await setField(page, "Deck", "Words");
    expect(await getHeadline(page)).toMatch(/of your 2 cards in Words\.$/);
    await clickButton(page, "Copy 2 cards for Anki");
    await page.getByText("Copied.").waitFor();
    expect(await readClipboard(page)).toBe("cid:11,12");
    await setField(page, "Search", "CAFE heart");
    expect([await getFronts(page), await page.getByText("Copied.").count()]).toEqual([
      ["[heart.png]"],
      0,
    ]);
    await setField(page, "Search", "hello");
    expect(await getPanel(page, "Your cards").textContent()).toContain("No cards match.");
  });

  test("all matching cards are copied from above the list, with the filtered deck's limit", async () => {
    const reviews = withAnkiIds(simulateLog({ cards: 600, days: 20 }));
    const page = await openFile(await openPage(), "revlog.csv", toCsv(reviews));
    await setField(page, "Cards listed", "500");
    await clickButton(page, "Copy all 600 for Anki");
    await page.getByText("Limit to 600").waitFor();
    expect(new Set((await readClipboard(page)).slice(4).split(",").map(Number))).toEqual(
      new Set(reviews.map(({ cardId }) => cardId)),
    );
    const getTop = async (selector) => (await page.locator(selector).first().boundingBox()).y;
    expect(await getTop(".copy-buttons")).toBeLessThan(await getTop(".card-list"));
  });

  test("a table with other ids offers those ids, and no Anki search", async () => {
    const page = await openFile(await openPage(), "old.csv", OLD_LOG);
    expect(await page.getByRole("button", { name: /for Anki/ }).count()).toBe(0);
    await clickButton(page, "Copy the ids of 10 cards");
    await page.getByText("Copied.").waitFor();
    expect((await readClipboard(page)).split("\n")).toEqual(
      replayUntil(NOW)
        .weakest(NOW, 10)
        .map(({ id }) => String(id)),
    );
  });

  test("leeches are listed and copied", async () => {
    const lapses = Array.from({ length: 9 }, (_, i) => [T0 + (20 + i) * DAY, 12, 1, 1]);
    const collection = createCollection({ ...ANKI, revlog: [...ANKI.revlog, ...lapses] });
    const page = await openFile(await openPage(), "mine.anki2", collection);
    expect(await getPanel(page, "Leeches").textContent()).toMatch(
      /1 leech\..*heart.png.*on 9 days/,
    );
    await clickButton(page, "Copy 1 leech for Anki");
    await page.getByText("Copied.").waitFor();
    expect(await readClipboard(page)).toBe("cid:12");
  });

  test("a parent deck's own row selects its cards without those of its subdecks", async () => {
    const page = await openFile(await openPage(), "mine.anki2", createCollection(ANKI));
    await clickButton(page, /^Words 2 cards/);
    await clickButton(page, /^Words \(without subdecks\) 1 card/);
    expect(await getFronts(page)).toEqual(["[heart.png]"]);
  });

  test("the order by decay omits cards that do not fade", async () => {
    const reviews = [...log].map((review) => ({ ...review, time: review.time - 3650 * DAY }));
    const page = await openFile(await openPage(), "ancient.csv", toCsv(reviews));
    await setField(page, "Order", "Fading fastest");
    expect(await getFronts(page)).toEqual([]);
    expect(await getPanel(page, "Your cards").textContent()).toContain("None of these cards fades");
  });

  test.each([320, 390, 800, 1280])(
    "the slider stays in position on every date, at %d px",
    async (width) => {
      const page = await openFile(
        await openPage({ viewport: { width, height: 800 } }),
        "old.csv",
        OLD_LOG,
      );
      const slider = page.getByRole("slider");
      const offsets = new Set();
      for (const key of ["ArrowRight", "ArrowLeft", "Home", ...Array(10).fill("PageUp")]) {
        await slider.press(key);
        await waitUntilIdle(page);
        offsets.add(
          await slider.evaluate((input) => Math.round(input.getBoundingClientRect().top + scrollY)),
        );
      }
      expect(offsets.size).toBe(1);
    },
  );

  test("shows the search string if the clipboard write fails", async () => {
    const page = await openFile(await openPage(), "mine.anki2", createCollection(ANKI));
    await page.evaluate(() => {
      navigator.clipboard.writeText = () => Promise.reject(new Error("permission denied"));
    });
    await clickButton(page, "Copy 3 cards for Anki");
    expect(await page.getByLabel("Anki search").inputValue()).toBe("cid:11,12,13");
  });

  test("the list can be filtered by recall, and sorted by decay or lapse count", async () => {
    const page = await openFile(await openPage(), "old.csv", OLD_LOG);
    const scheduler = replayUntil(NOW);
    const getTopCardLabel = (getScore) =>
      `Card ${[...scheduler.ids].reduce((a, b) => (getScore(b) > getScore(a) ? b : a))}`;
    await setField(page, "Order", "Fading fastest");
    expect((await getFronts(page))[0]).toBe(
      getTopCardLabel((id) => scheduler.recall(id, NOW) - scheduler.recall(id, NOW + 30 * DAY)),
    );
    await setField(page, "Order", "Most missed");
    const maxLapseCount = Math.max(...Array.from(scheduler.ids, (id) => scheduler.card(id).lapses));
    expect(await page.textContent(".card-list small")).toBe(
      `forgotten again on ${maxLapseCount} days`,
    );
    await setField(page, "Show", "Solid");
    await setField(page, "Cards listed", "500");
    const highRecalls = scheduler.predictRecall(NOW).filter((recall) => recall >= 0.895);
    expect((await getFronts(page)).length).toBe(highRecalls.length);
  });
});

describe("forecasts", () => {
  test("shows each retention's total time, including the backlog, and the cards known", async () => {
    const page = await openFile(await openPage(), "old.csv", OLD_LOG);
    await setField(page, "Look ahead", "30 days");
    await setField(page, "Days to catch up", "1");
    await page.getByRole("radio", { name: "95%" }).check();
    await waitUntilIdle(page);
    const [{ minutes, remembered }] = replayUntil(NOW).forecast({
      clock: await fitReviewTime(log),
      from: NOW,
      days: 30,
      retentions: [0.95],
    });
    const totalMinutes = minutes.reduce((a, b) => a + b);
    const getColumn = async (index) =>
      (await page.locator(`.workload-table td:nth-child(${index})`).allTextContents()).map(
        Number.parseFloat,
      );
    const [totals, dailyMinutes, knownCounts] = await Promise.all([2, 3, 4].map(getColumn));
    expect(await page.textContent(".workload-table thead")).toContain("Minutes in 30 days");
    expect(totals[4]).toBeCloseTo(totalMinutes, 0);
    expect(dailyMinutes[4]).toBeCloseTo(totalMinutes / 30, 0);
    expect(knownCounts[4]).toBe(Math.round(remembered));
    for (const column of [totals, knownCounts])
      expect(column).toEqual(column.toSorted((a, b) => a - b));
    const panel = getPanel(page, "retention");
    expect(await panel.textContent()).toMatch(
      /At 95%: \d+ cards are overdue. Catching up today.*On 15 July 2026.*15 Jun 2026: \d+ minutes.*A fixed 95% for every card, as in Anki, would take/,
    );
    await setField(page, "Days to catch up", "10");
    await setField(page, "New cards a day", "10");
    expect(await panel.textContent()).toMatch(/over 10 days.*of 600 cards, counting 300 new ones/);
  });

  test("the exam's text, forecast and copied cards agree on a day already studied", async () => {
    const todayReviews = log.cardIds
      .slice(0, 60)
      .map((cardId, i) => ({ cardId, time: NOW - 3_600_000 + 9000 * i, rating: 3 }));
    const reviews = withAnkiIds([...log, ...todayReviews]);
    const page = await openFile(await openPage(), "revlog.csv", toCsv(reviews));
    await setField(page, "Exam date", "2026-06-25");
    await setField(page, "Cards a day", "80");
    const scheduler = new Scheduler({ parameters: await fit(reviews) }).replay(reviews);
    const options = { exam: Date.UTC(2026, 5, 25, 4), reviewsPerDay: 80 };
    const [{ remembered }] = scheduler.forecast({ from: NOW, ...options });
    const text = await getPanel(page, "exam").textContent();
    expect(text).toContain(
      `You have already done 60 cards today. Study 20 cards today, then 80 a day for 9 days. You would know about ${Math.round(remembered)} of 300 cards on 25 June 2026.`,
    );
    expect(text).toMatch(/Come back tomorrow.*740 reviews in all/);
    await clickButton(page, "Copy today's 20 cards");
    await page.getByText("Limit to 20").waitFor();
    expect(await readClipboard(page)).toBe(`cid:${scheduler.queue(NOW, options)}`);
    await setField(page, "Cards a day", "50");
    expect(await getPanel(page, "exam").textContent()).toContain(
      "Study no more cards today, then 50 a day",
    );
  });

  test("the exam has its own deck, which follows the page's", async () => {
    const page = await openSample();
    await setField(page, "Exam deck", "Chemistry");
    expect(await getPanel(page, "exam").textContent()).toContain("of 110 cards");
    expect(await getHeadline(page)).toContain("600 cards");
    await setField(page, "Deck", "Capitals");
    expect(await getPanel(page, "exam").textContent()).toContain("of 150 cards");
  });

  test("the copied FSRS-6 parameters are those of fitFsrs", async () => {
    const page = await openFile(await openPage(), "old.csv", OLD_LOG);
    await clickButton(page, "Copy the parameters");
    await page.getByText("Copied.").waitFor();
    expect(await readClipboard(page)).toBe(
      (await fitFsrs(log)).map((weight) => weight.toFixed(4)).join(", "),
    );
  });

  test("the comparison with FSRS loads asynchronously and matches compareModels", async () => {
    const page = await openPage();
    const { requested, release } = await delayChunk(page, "comparison");
    await selectFile(page, "old.csv", OLD_LOG);
    await requested;
    await getPanel(page, "FSRS").getByRole("progressbar").waitFor();
    expect((await getFronts(page)).length).toBe(10);
    release();
    await waitUntilIdle(page);
    const { scores } = await compareModels(log, {
      models: ["scheduler", "fsrs6:fitted", "fsrs7:fitted"],
    });
    expect(await getPanel(page, "FSRS").locator("li b").allTextContents()).toEqual(
      scores.map(({ logLoss }) => logLoss.toFixed(3)),
    );
    for (const [i, baseline] of ["fsrs6:fitted", "fsrs7:fitted"].entries()) {
      const { verdict } = await compareModels(log, { models: ["scheduler", baseline] });
      expect(await getPanel(page, "FSRS").locator("p").nth(i).textContent()).toMatch(
        new RegExp(
          `FSRS-${6 + i}.*${verdict.prediction.isClear ? "more than" : "could be"} chance`,
        ),
      );
    }
  });
});

describe("developer view", () => {
  test("re-ranks a generated deck on input, and shows benchmark progress and results", async () => {
    const page = await openPage();
    await page.getByRole("link", { name: "For developers" }).click();
    await setField(page, "Deck size", "1,000 cards");
    await clickButton(page, "Generate");
    const getMinRecall = async () => Number.parseFloat(await page.textContent(".weakest-cards b"));
    const initialRecall = await getMinRecall();
    await page.getByRole("slider").press("End");
    await page.getByText("Days from now: 365").waitFor();
    expect(await getMinRecall()).toBeLessThan(initialRecall);

    const { release } = await delayChunk(page, "benchmark");
    await page.getByRole("button", { name: "Start the race" }).click();
    await getPanel(page, "Race").getByRole("progressbar").waitFor();
    release();
    await waitUntilIdle(page);
    expect(await getPanel(page, "Race").textContent()).toMatch(
      /Predict.*split3 cardsWebAssembly.* ms.*Pure.* ms.*ebisu-js.* msUpdate.*WebAssembly.*Pure.*ebisu-js.* msPredict.*FSRS-6 cardsWebAssembly.* msts-fsrs.* ms$/,
    );
  });

  test("Generate can be retried after a failure", async () => {
    const page = await openPage();
    await page.getByRole("link", { name: "For developers" }).click();
    await setField(page, "Deck size", "1,000 cards");
    await page.context().route("**/generated-deck-*.js", (route) => route.abort(), { times: 1 });
    await clickButton(page, "Generate");
    await page.getByRole("alert").waitFor();
    await clickButton(page, "Generate");
    expect(await getPanel(page, "million").textContent()).toMatch(
      /whole job took .* ms for 1,000 cards/,
    );
  });

  test("opens a saved deck and an FSRS deck, and rejects other bytes", async () => {
    const page = await openPage();
    const openDeck = async (path) => {
      const chooserOpened = page.waitForEvent("filechooser");
      await page.getByRole("button", { name: "Open a stored deck" }).click();
      await (await chooserOpened).setFiles(path);
      await page.getByLabel("Unit of its times").waitFor();
      await waitUntilIdle(page);
    };
    await page.getByRole("link", { name: "For developers" }).click();
    await setField(page, "Deck size", "1,000 cards");
    await clickButton(page, "Generate");
    const weakestText = await page.textContent(".weakest-cards");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      clickButton(page, "Save this deck"),
    ]);
    await openDeck(await download.path());
    expect(await page.textContent(".weakest-cards")).toBe(weakestText);

    const deck = Deck.from(createFsrs7(), {
      ids: ["hola"],
      models: [{ stability: 10, difficulty: 5 }],
      lastReviews: NOW / DAY - 10,
    });
    await openDeck(writeTempFile("fsrs.deck", deck.toBytes()));
    await setField(page, "Unit of its times, from 1970", "Days");
    expect(await page.textContent(".weakest-cards")).toBe(
      `Card hola ${(100 * deck.weakest(NOW / DAY, 1)[0].recall).toFixed(2)}%`,
    );
    await openDeck(writeTempFile("other.deck", "text"));
    expect(await page.getByRole("alert").textContent()).toMatch(/did not work: .*deck/);
  });
});

test("printed, the bars keep their colour, and each chart stays within its panel", async () => {
  const page = await openSample({ colorScheme: "dark", viewport: { width: 1280, height: 800 } });
  await page.emulateMedia({ media: "print" });
  // A printed page is laid out at its own width, before any resize callback can run.
  const rendering = await page.evaluate(() => {
    document.body.style.width = "400px";
    const fitsPanel = (svg) =>
      svg.lastElementChild.getBoundingClientRect().right <=
      svg.closest(".panel").getBoundingClientRect().right;
    return {
      chartsFit: Array.from(document.querySelectorAll(".chart svg"), fitsPanel),
      colorAdjust: getComputedStyle(document.querySelector(".meter span")).printColorAdjust,
      background: getComputedStyle(document.querySelector(".panel")).backgroundColor,
    };
  });
  expect(rendering).toEqual({
    chartsFit: [true, true],
    colorAdjust: "exact",
    background: "rgb(255, 255, 255)",
  });
});

describe("accessibility", () => {
  test("supports keyboard-only navigation", async () => {
    const page = await openPage();
    const pressKey = async (key) => {
      await page.keyboard.press(key);
      await waitUntilIdle(page);
    };
    const tabToElement = async (target) => {
      for (
        let tabCount = 0;
        !(await target.evaluate((element) => element.matches(":focus-visible")));
        tabCount++
      ) {
        expect(tabCount).toBeLessThan(30);
        await page.keyboard.press("Tab");
      }
    };
    await tabToElement(page.getByRole("button", { name: "Try a sample" }));
    await pressKey("Enter");
    await page.waitForSelector("h1:focus");
    await tabToElement(page.getByRole("slider"));
    await pressKey("ArrowRight");
    await tabToElement(page.getByRole("button", { name: /^Capitals/ }));
    await pressKey("Enter");
    expect(await getHeadline(page)).toMatch(/^On 16 June 2026 .* in Capitals\.$/);
    await tabToElement(page.getByRole("searchbox"));
    await page.keyboard.type("peru");
    await waitUntilIdle(page);
    await tabToElement(page.getByRole("button", { name: /capital of Peru/ }));
    await pressKey("Space");
    expect(await page.textContent(".card-history dl")).toContain("BackLima");
    await tabToElement(page.getByRole("radio", { name: "90%" }));
    await pressKey("ArrowDown");
    expect(await getPanel(page, "retention").textContent()).toContain("At 95%");
    await tabToElement(page.getByRole("button", { name: /^Copy the ids of today's/ }));
    await pressKey("Enter");
    await page.getByText("Copied.").waitFor();
  });

  test.each([
    ["light", 1280],
    ["dark", 1280],
    ["light", 320],
    ["light", 390],
    ["dark", 390],
  ])(
    "axe finds no violation in the %s scheme at %d px, and nothing overflows",
    async (colorScheme, width) => {
      const page = await openPage({ colorScheme, viewport: { width, height: 800 } });
      await page.evaluate(axe.source);
      const assertAccessible = async () => {
        const { violations } = await page.evaluate("axe.run()");
        expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
        const overlappingLabels = await page.evaluate(() =>
          [...document.querySelectorAll(".chart svg")].flatMap((svg) => {
            const labels = [...svg.querySelectorAll("text[y='18']")];
            return labels
              .filter(
                (label, i) =>
                  label.getBoundingClientRect().left < labels[i - 1]?.getBoundingClientRect().right,
              )
              .map((label) => label.textContent);
          }),
        );
        expect(overlappingLabels).toEqual([]);
      };
      await openFile(page, "bad.csv", "nothing");
      await assertAccessible();
      await clickButton(page, "Try a sample");
      await page.locator(".card-list .row").first().click();
      await waitUntilIdle(page);
      await assertAccessible();
      await openFile(page, "mine.anki2", createCollection(ANKI));
      await clickButton(page, /long long/);
      await assertAccessible();
      await page.getByRole("link", { name: "For developers" }).click();
      await setField(page, "Deck size", "1,000 cards");
      await clickButton(page, "Generate");
      await assertAccessible();
    },
  );
});
