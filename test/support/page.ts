// Drives the built page in Chromium.

import { execFileSync } from "node:child_process";
import { afterAll, afterEach, expect } from "vitest";
import { launchChromium, serveDirectory } from "../../build/browser";
import { waitUntilIdle } from "../../build/page";
import { openMonitoredPage } from "./browser";
import { createTempDirectory } from "./run";

/** The fixed time of the page's clock. */
export const NOW = Date.UTC(2026, 5, 15, 12);

export const writeTempFile = createTempDirectory();
execFileSync(process.execPath, ["build/run.js", "build/demo.ts", "--out", writeTempFile("site")]);
const [browser, server] = await Promise.all([
  launchChromium(),
  serveDirectory(writeTempFile("site")),
]);
afterAll(() => Promise.all([browser.close(), server.close()]));

const openPages = [];
afterEach(async () => {
  const finishedPages = openPages.splice(0);
  await Promise.all(finishedPages.map(({ page }) => page.context().close()));
  expect(finishedPages.flatMap(({ errors }) => errors)).toEqual([]);
});

export async function openPage(options = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const monitoredPage = await openMonitoredPage(browser, server.url, {
    timezoneId: "UTC",
    permissions,
    ...options,
  });
  openPages.push(monitoredPage);
  await monitoredPage.page.clock.setFixedTime(NOW);
  return monitoredPage.page;
}

export const selectFile = (page, name, content) =>
  page.setInputFiles("[type=file]", writeTempFile(name, content));

export async function openFile(page, name, content) {
  await selectFile(page, name, content);
  await page.getByText(name).first().waitFor();
  await waitUntilIdle(page);
  return page;
}

export async function openSample(options = {}) {
  const page = await openPage(options);
  await page.getByRole("button", { name: "Try a sample" }).click();
  await waitUntilIdle(page);
  return page;
}

/** Blocks the next request for chunk `name` until `release` is called. */
export async function delayChunk(page, name) {
  const [requested, releaseSignal] = [Promise.withResolvers(), Promise.withResolvers()];
  const handleRoute = (route) => {
    requested.resolve();
    return releaseSignal.promise.then(() => route.continue());
  };
  await page.context().route(`**/${name}-*.js`, handleRoute, { times: 1 });
  return { requested: requested.promise, release: releaseSignal.resolve };
}

export const getPanel = (page, name) => page.getByRole("region", { name });
export const getHeadline = (page) => page.getByRole("heading", { level: 1 }).textContent();
export const getFronts = (page) => page.locator(".card-list .row [dir]").allTextContents();
export const getRecalls = (page) => page.locator(".card-list .badge").allTextContents();
export const getCardFrames = (page) =>
  ["Front", "Back"].map((side) => page.getByTitle(`${side} of the card`).contentFrame());
export const readClipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** Sets the field labelled `label` to `value`, and waits until the page is idle. */
export async function setField(page, label, value) {
  const field = page.getByLabel(label, { exact: true });
  const isSelect = await field.evaluate(({ tagName }) => tagName === "SELECT");
  await (isSelect ? field.selectOption({ label: value }) : field.fill(value));
  await waitUntilIdle(page);
}

export async function clickButton(page, name) {
  await page.getByRole("button", { name }).click();
  await waitUntilIdle(page);
}
