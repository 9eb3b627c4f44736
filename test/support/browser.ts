/**
 * Opens `url`, and records in `errors` each page error and each request other than for a static
 * file under `url`. A request that the content security or same-origin policy blocks is never sent,
 * so it is omitted.
 */
export async function openMonitoredPage(browser, url, options = {}) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(100_000);
  const errors = [];
  context.on("weberror", (event) => errors.push(event.error().message));
  context.on("request", (request) => {
    const requestUrl = request.url();
    if (request.method() !== "GET" || !requestUrl.startsWith(url) || requestUrl.includes("?"))
      errors.push(requestUrl);
  });
  context.on("requestfailed", (request) => {
    const index = errors.indexOf(request.url());
    if (index >= 0 && ["csp", "origin"].includes(request.failure().errorText))
      errors.splice(index, 1);
  });
  const page = await context.newPage();
  await page.goto(url);
  return { page, errors };
}
