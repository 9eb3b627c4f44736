import { copyFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { launchChromium, serveDirectory } from "../../build/browser";
import { openMonitoredPage } from "../support/browser";
import { createTempDirectory } from "../support/run";

const writeTempFile = createTempDirectory();
const [browser, server] = await Promise.all([launchChromium(), serveDirectory(writeTempFile())]);
afterAll(() => Promise.all([browser, server].map((resource) => resource.close())));

const openPage = (url) => openMonitoredPage(browser, url);

describe("the script-tag build", () => {
  copyFileSync("dist/ebisu-wasm.min.js", writeTempFile("library.js"));
  const PROBE_EXPRESSION = "[EbisuWasm.backend(), EbisuWasm.v2.predictRecall([2, 2, 1], 2, true)]";
  writeTempFile("use.js", `window.result = ${PROBE_EXPRESSION};`);
  writeTempFile("worker.js", `importScripts("library.js"); postMessage(${PROBE_EXPRESSION});`);

  test.each([
    ["wasm", "script-src 'self' 'wasm-unsafe-eval'"],
    ["pure", "script-src 'self'"],
  ])("uses the %s backend under %s", async (backend, policy) => {
    writeTempFile(
      "index.html",
      `<meta http-equiv="Content-Security-Policy" content="${policy}"><script src="library.js"></script><script src="use.js"></script>`,
    );
    const { page, errors } = await openPage(server.url);
    expect([await page.evaluate(() => window.result), errors]).toEqual([
      [backend, expect.closeTo(0.3, 12)],
      [],
    ]);
  });

  test("runs in a web worker", async () => {
    const { page } = await openPage(server.url);
    const result = await page.evaluate(
      () =>
        new Promise((resolve) =>
          new Worker("worker.js").addEventListener("message", ({ data }) => resolve(data)),
        ),
    );
    expect(result).toEqual(["wasm", expect.closeTo(0.3, 12)]);
  });
});
