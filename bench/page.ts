// Times the built page in Chromium. Usage: npm run bench:page [-- LOG] [--baseline SITE_DIRECTORY]

import { parseArgs } from "node:util";
import type { Page } from "playwright-core";
import { launchChromium, serveDirectory } from "../build/browser";
import { waitUntilIdle } from "../build/page";
import { computeMedian, printHeader, printRow } from "./harness";

const RUN_COUNT = 5;
const { values, positionals } = parseArgs({
  options: { baseline: { type: "string" } },
  allowPositionals: true,
});
const path = positionals[0] ?? "samples/learner.csv";

/** A milestone is reached when the panels with these titles are not busy. Every build has them. */
const MILESTONES = {
  "First ranking": ["Your cards today"],
  Forecasts: ["Cards you know, over time", "What each retention costs", "Plan for an exam"],
};

interface Probe {
  fileSelectedAt: number;
  /** For each panel title, the time of the first frame in which the panel was not busy. */
  readyAt: Record<string, number>;
  /** The longest interval between two ticks of a 4 ms timer. */
  maxStallMs: number;
}

declare const probe: Probe;

/** Runs in the page. */
function startProbe(): void {
  const probe: Probe = { fileSelectedAt: 0, readyAt: {}, maxStallMs: 0 };
  Object.assign(globalThis, { probe });
  addEventListener("change", () => (probe.fileSelectedAt ||= performance.now()), true);
  new MutationObserver(() => {
    for (const { textContent: title } of document.querySelectorAll("[aria-busy=false] > h2")) {
      if (probe.readyAt[title] === undefined)
        requestAnimationFrame(() => setTimeout(() => (probe.readyAt[title] ??= performance.now())));
    }
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ["aria-busy"] });
  let lastTickAt = performance.now();
  setInterval(() => {
    probe.maxStallMs = Math.max(probe.maxStallMs, performance.now() - lastTickAt);
    lastTickAt = performance.now();
  }, 4);
}

/** Uses CSS selectors, since a query by ARIA role would itself block the main thread. */
async function runInteractions(page: Page): Promise<void> {
  const steps = [
    () => page.click(".card-list .row"),
    () => page.selectOption(".filters .field:last-child select", { label: "500" }),
    () => page.press("[type=range]", "PageDown"),
    () => page.press("[type=range]", "End"),
    () => page.fill("[type=search]", "1"),
    () => page.press("[type=range]", "Home"),
  ];
  for (const step of steps) {
    await step();
    await waitUntilIdle(page);
  }
}

/** Returns the time to each milestone and to the idle page, and then the longest stall. */
async function measureOpening(page: Page, url: string): Promise<number[]> {
  page.setDefaultTimeout(600_000);
  await page.goto(url);
  // Wait out the browser's start-up load, which ends before a user could select a file.
  await page.waitForTimeout(2000);
  await page.evaluate(startProbe);
  await page.setInputFiles("[type=file]", path);
  await waitUntilIdle(page);
  const idleAt = await page.evaluate(() => performance.now());
  const errors = await page.locator("[role=alert]").allTextContents();
  if (errors.length > 0) throw new Error(errors.join("\n"));
  const titles = Object.values(MILESTONES);
  await page.waitForFunction(
    (names) => names.every((name) => name in probe.readyAt),
    titles.flat(),
  );
  const { fileSelectedAt, readyAt, maxStallMs } = await page.evaluate(() => probe);
  const milestoneTimes = titles.map((names) => Math.max(...names.map((name) => readyAt[name])));
  return [...[...milestoneTimes, idleAt].map((time) => time - fileSelectedAt), maxStallMs];
}

async function measureBrowsing(page: Page): Promise<number> {
  await page.evaluate(() => Object.assign(probe, { maxStallMs: 0 }));
  await runInteractions(page);
  return page.evaluate(() => probe.maxStallMs);
}

const directories = ["site", ...(values.baseline ? [values.baseline] : [])];
const [browser, ...servers] = await Promise.all([
  launchChromium(),
  ...directories.map(serveDirectory),
]);
try {
  console.log(`Chromium ${browser.version()}, ${path}, in ms\n`);
  printHeader(
    "Build",
    ...Object.keys(MILESTONES),
    "Every panel",
    "Longest stall, opening",
    "Longest stall, browsing",
  );
  const results = directories.map((): number[][] => []);
  // The builds alternate, so that a change in system load affects both.
  for (let run = 0; run < RUN_COUNT; run++) {
    for (const [i, { url }] of servers.entries()) {
      const page = await browser.newPage();
      const times = await measureOpening(page, url);
      // The interactions depend on this build's selectors.
      if (i === 0) times.push(await measureBrowsing(page));
      await page.close();
      results[i].push(times);
      printRow(directories[i], ...times.map(Math.round));
    }
  }
  results.forEach((runs, i) => {
    const medians = runs[0].map((_, column) => computeMedian(runs.map((times) => times[column])));
    printRow(`${directories[i]}, median`, ...medians.map(Math.round));
  });
} finally {
  await browser.close();
  for (const server of servers) server.close();
}
