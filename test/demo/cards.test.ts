import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, test } from "vitest";
import { createCollection, T0 } from "../support/anki";
import { createPackage, createSvg, FORMATTED_CARDS } from "../support/cards";
import { clickButton, getCardFrames, openFile, openPage } from "../support/page";

async function openCard(name, options = {}) {
  const page = await openFile(await openPage(options), "deck.apkg", createPackage(FORMATTED_CARDS));
  await clickButton(page, name);
  return [page, ...getCardFrames(page)];
}

describe("an opened card", () => {
  test("has its line breaks, lists, tables and styles, in a frame of its own height", async () => {
    const [page, front, back] = await openCard(/^layout/);
    const getStyle = (locator, name) =>
      locator.evaluate((element, property) => getComputedStyle(element)[property], name);
    expect(await front.locator("body").innerText()).toBe("layout\nunderlined\none\ntwo");
    expect(await getStyle(front.locator("u"), "textDecorationLine")).toBe("underline");
    expect(await getStyle(front.locator("ol"), "listStyleType")).toBe("decimal");
    expect(await getStyle(back.getByRole("cell", { name: "b" }), "color")).toBe("rgb(200, 0, 0)");
    expect(await back.locator(".media-placeholder").textContent()).toBe("Sound: hola.mp3");
    expect(
      await front.locator("html").evaluate((html) => html.scrollHeight - html.clientHeight),
    ).toBe(0);
    expect(await page.locator(".card-history .notice").count()).toBe(0);
  });

  test("has MathML for each kind of formula, and the source of one that is not mathematics", async () => {
    const [page, front, back] = await openCard(/^formulas/);
    const listFormulas = (frame) =>
      frame
        .locator("math")
        .evaluateAll((list) =>
          list.map((math) => [math.textContent, math.getAttribute("display")]),
        );
    expect(await listFormulas(front)).toEqual([
      ["x2<y", null],
      ["ab+1", "block"],
      ["2", null],
      ["∑i=1ni", "block"],
    ]);
    expect(await front.locator("code").textContent()).toBe(String.raw`\(kept\)`);
    expect(await listFormulas(back)).toEqual([
      ["a1", null],
      ["b=2c=3", "block"],
      [expect.stringMatching(/^H.*2.*O$/), null],
    ]);
    expect(await back.locator("code").textContent()).toContain("tikzpicture");
    expect(await page.textContent(".card-history .notice")).toContain("more than plain maths");
  });

  test("has the package's pictures, within a narrow viewport, and says how to export a missing one", async () => {
    const [page, front, back] = await openCard(/^pictures/, {
      viewport: { width: 320, height: 700 },
    });
    expect(
      await front
        .locator("img")
        .evaluateAll((images) => images.map((image) => [image.naturalWidth, image.width < 320])),
    ).toEqual([
      [2, true],
      [600, true],
    ]);
    expect(await back.locator("body").innerText()).toBe("Picture: absent.jpg");
    expect(await page.textContent(".card-history .notice")).toContain("Include media");
  });

  test("falls back to its text if only a script would draw it", async () => {
    const collection = createCollection({
      cards: [{ id: 1, front: "question", back: "answer" }],
      revlog: [[T0, 1, 3, 0]],
      templates: [["<script>draw(`{{Front}}`)</script>", "<hr id=answer>{{Back}}"]],
    });
    const page = await openFile(await openPage(), "script.anki2", collection);
    await clickButton(page, /^question/);
    expect(await page.locator(".card-sides dd").first().innerText()).toBe("question");
  });
});

/** HTML that requests `url`, or navigates to it, by each mechanism that a browser has. */
const createActiveHtml = (
  url,
) => `<style>@import "${url}import"; @font-face { font-family: f; src: url(${url}font) }
  p { font-family: f; background: url(${url}sheet); cursor: url(${url}cursor), auto }</style>
  <p style="background-image: image-set('${url}set' 1x); list-style: \\75rl(${url}escaped)">text</p>
  <script>fetch("${url}script"); top.hasRun = true</script><script src="${url}src"></script>
  <img src="${url}img"><img src="/relative" srcset="${url}srcset 1x" onerror="top.hasRun = true">
  <picture><source srcset="${url}source"><img src="active.svg"></picture>
  <link rel="stylesheet" href="${url}link"><link rel="preconnect" href="${url}">
  <link rel="prefetch" href="${url}prefetch"><base href="${url}">
  <meta http-equiv="refresh" content="0; url=${url}refresh">
  <iframe src="${url}frame"></iframe><object data="${url}object"></object><embed src="${url}embed">
  <video autoplay poster="${url}poster" src="${url}video"></video><audio autoplay src="${url}audio"></audio>
  <table background="${url}background"><tr><td>cell</td></tr></table>
  <svg onload="top.hasRun = true" height="30"><image href="${url}image"/><use href="${url}use#a"/>
  <rect width="9" height="9" filter="url(${url}filter#a)"/><a href="${url}svg"><text y="20">target</text></a></svg>
  <form action="${url}form"><input type="image" src="${url}input"><button>target</button></form>
  <a href="${url}anchor" ping="${url}ping">target</a> <a href="javascript:top.hasRun = true">target</a>
  \\(\\href{${url}tex}{x}\\) \\(\\includegraphics{${url}graphics}\\)`;

test("a card runs no script and opens no connection", async ({ onTestFinished }) => {
  let connectionCount = 0;
  const server = createServer((_, response) => response.end());
  server.on("connection", () => connectionCount++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/`;
  const html = createActiveHtml(url);
  const svg = createSvg(`<script>top.hasRun = true</script><image href="${url}nested"/>`);
  const page = await openPage();
  await openFile(
    page,
    "active.apkg",
    createPackage([[`active ${html}`, html]], { "active.svg": svg }),
  );
  await clickButton(page, /^active/);
  for (const frame of getCardFrames(page)) {
    const targets = await frame.getByText("target").all();
    expect(targets.length).toBeGreaterThanOrEqual(3);
    for (const target of targets) await target.click();
    expect(await frame.getByRole("cell").textContent()).toBe("cell");
  }
  expect(await page.locator(".card-frame").first().getAttribute("sandbox")).toBe(
    "allow-same-origin",
  );
  expect(await page.locator(".card-history").textContent()).toContain("fetches nothing");
  expect([connectionCount, await page.evaluate("globalThis.hasRun")]).toEqual([0, undefined]);

  // Control: without the page's protection, the same HTML reaches the server.
  const controlPage = await page.context().browser().newPage();
  await controlPage.goto(url);
  const requested = once(server, "request");
  await controlPage.evaluate(
    (markup) => document.body.insertAdjacentHTML("beforeend", markup),
    html,
  );
  await requested;
  await controlPage.close();
});
