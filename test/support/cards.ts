// A package whose cards use the markup that the page renders.

import { zipSync } from "fflate";
import { createCollection, DAY, T0 } from "./anki";

/** A PNG of 2 by 1 pixels. */
const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAYAAAD0In+KAAAADklEQVR4nGP4z8DwHwQBEPgD/U6VwW8AAAAASUVORK5CYII=",
  "base64",
);

export const createSvg = (content = "") =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="600" height="120"><rect width="600" height="120" fill="#cde"/>${content}</svg>`;

/** Each card is [front, back], and has been reviewed twice. */
export function createPackage(cards, files = {}) {
  const media = Object.entries({ "café 1.png": PNG, "wide.svg": createSvg(), ...files });
  const collection = createCollection({
    cards: cards.map(([front, back], i) => ({ id: i + 1, front, back })),
    revlog: cards.flatMap((_, i) => [
      [T0 + 60_000 * i, i + 1, 3, 0],
      [T0 + 60_000 * i + DAY, i + 1, 3, 1],
    ]),
  });
  return zipSync({
    "collection.anki2": collection,
    media: Buffer.from(JSON.stringify({ ...media.map(([name]) => name) })),
    ...media.map(([, content]) => Buffer.from(content)),
  });
}

export const FORMATTED_CARDS = [
  [
    "layout<br><u>underlined</u><ol><li>one</li><li>two</li></ol>",
    '<table><tr><td>a</td><td style="color: rgb(200, 0, 0)">b</td></tr></table><ul><li>dot</li></ul>[sound:hola.mp3]',
  ],
  [
    String.raw`formulas \(x^2 &lt; y\) \[\frac{a}{b}<br>+&nbsp;1\] [$]\sqrt{2}[/$] [$$]\sum_{i=1}^n i[/$$] <code>\(kept\)</code>`,
    String.raw`[latex]Let $a_1$ be<div>\begin{align*}b &amp;= 2\\c &amp;= 3\end{align*}</div>[/latex] \(\ce{H2O}\) [latex]\begin{tikzpicture}\draw;\end{tikzpicture}[/latex]`,
  ],
  ['pictures <img src="caf%C3%A9%201.png"> <img src="wide.svg">', '<img src="absent.jpg">'],
];
