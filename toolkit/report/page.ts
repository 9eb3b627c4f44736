// Builds the HTML of every report.

import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom/worker";
import type { Table } from "../data/table";
import type { Summary } from "../evaluation/comparison/result";
import { appendBreakableText, appendElement } from "./elements";
import { NARROW_PLOT_WIDTH, PANEL_LAYOUT, STYLESHEET, WIDE_PLOT_WIDTH } from "./style";
import { appendTable } from "./table";
import { REPORT_TITLE } from "./title";

export type Terms = [term: string, meaning: string][];

/** A heading that is a question requires an answer in words. */
type Title =
  | { question: string; answer: string; heading?: never }
  | { heading: string; question?: never; answer?: never };

/** A report section. Its fields are rendered in declaration order. */
export type Section = Title & {
  /** The description of the content and how to interpret it. */
  text: string;
  /** Rendered twice, for wide and narrow viewports, so that its text is never scaled down. */
  plot?(isNarrow: boolean): Plot.PlotOptions;
  /** Small plots, laid out in a responsive grid. */
  panels?: { title: string; plot: Plot.PlotOptions }[];
  table?: Table;
  terms?: Terms;
};

const HTML_TEMPLATE = `<!doctype html><html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
${REPORT_TITLE}<style>${STYLESHEET}</style></head><body></body></html>`;

function appendPlot(parent: Element, label: string, options: Plot.PlotOptions): void {
  const document = parent.ownerDocument;
  parent.appendChild(Plot.plot({ document, className: "plot", ariaLabel: label, ...options }));
}

function appendSection(parent: Element, content: Section): void {
  const { answer, text, plot, panels, table, terms } = content;
  const heading = content.question ?? content.heading;
  const section = appendElement(parent, "section");
  appendBreakableText(section, "h2", heading);
  if (answer) appendBreakableText(section, "p", answer, "answer");
  appendBreakableText(section, "p", text);
  if (plot) {
    appendPlot(appendElement(section, "figure", "", "wide"), heading, {
      width: WIDE_PLOT_WIDTH,
      ...plot(false),
    });
    appendPlot(appendElement(section, "figure", "", "narrow"), heading, {
      width: NARROW_PLOT_WIDTH,
      ...plot(true),
    });
  }
  if (panels) {
    const grid = appendElement(section, "div", "", "panels");
    for (const { title, plot } of panels) {
      const figure = appendElement(grid, "figure");
      appendBreakableText(figure, "figcaption", title);
      appendPlot(figure, `${heading}: ${title}`, { ...PANEL_LAYOUT, ...plot });
    }
  }
  if (table) appendTable(section, table);
  if (terms) {
    const list = appendElement(section, "dl");
    for (const [term, definition] of terms) {
      const entry = appendElement(list, "div");
      appendBreakableText(entry, "dt", term);
      appendBreakableText(entry, "dd", definition);
    }
  }
}

export function buildPage(
  title: string,
  subtitle: string,
  { headline, explanation }: Summary,
  sections: readonly (Section | undefined)[],
): string {
  const { document } = parseHTML(HTML_TEMPLATE);
  const main = appendElement(document.body, "main");
  appendElement(main, "h1", title);
  const summaryElement = appendElement(main, "div", "", "verdict");
  appendBreakableText(summaryElement, "p", headline, "headline");
  for (const line of explanation.split("\n")) appendBreakableText(summaryElement, "p", line);
  appendBreakableText(main, "p", subtitle, "subject");
  for (const section of sections) if (section) appendSection(main, section);
  return document.toString();
}
