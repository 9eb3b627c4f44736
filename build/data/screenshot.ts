// Writes docs/demo.png from the built page. Usage: node build/run.js build/data/screenshot.ts

import { launchChromium, serveDirectory } from "../browser";
import { waitUntilIdle } from "../page";

const [server, browser] = await Promise.all([serveDirectory("site"), launchChromium()]);
const page = await browser.newPage({ viewport: { width: 1200, height: 1320 } });
await page.goto(server.url);
await page.getByRole("button", { name: "Try a sample" }).click();
await page.locator(".card-list .row").nth(1).click();
await waitUntilIdle(page);
await page.evaluate(() => scrollTo(0, 0));
await page.screenshot({ path: "docs/demo.png" });
await browser.close();
server.close();
