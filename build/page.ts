// Page synchronization shared by the tests, the benchmark and the screenshot script.

import type { Page } from "playwright-core";

/** Waits until the page has no progress bar, no busy element and no empty visible chart. */
export async function waitUntilIdle(page: Page): Promise<void> {
  await page.waitForFunction(
    () =>
      document.querySelector("progress, [aria-busy=true], :not([hidden] *).chart:empty") === null,
    undefined,
    // Polling on each animation frame forces rendering, which uses most of a core without a GPU.
    { polling: 100 },
  );
}
