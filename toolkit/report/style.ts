// The report stylesheet, for wide and narrow viewports, dark mode and print.

export const ACCENT_COLOR = "var(--accent)";
export const REFERENCE_COLOR = "var(--reference)";
export const MUTED_COLOR = "var(--muted)";

// Sizes in pixels. The wide plot fits a printed page, and two panels fit a phone viewport.
export const WIDE_PLOT_WIDTH = 700;
export const NARROW_PLOT_WIDTH = 288;
export const PANEL_LAYOUT = {
  width: 170,
  height: 160,
  marginLeft: 44,
  marginRight: 14,
  marginTop: 22,
  marginBottom: 36,
};

const BODY_PADDING = 16;

/** Content widths. A table has one block per row below the first of these that it fits. */
export const TABLE_BREAKPOINTS = [288, 358, 480, WIDE_PLOT_WIDTH];

const createStackedTableRules = (width: number): string => `
@media screen and (width < ${width + 2 * BODY_PADDING}px) {
  table.stacked-below-${width} {
    font-size: 13px;
    &, tbody, tr { display: block }
    thead, td:empty { display: none }
    tr { padding: .4rem 0; border-bottom: 1px solid var(--border) }
    td { display: inline-block; max-width: 100%; box-sizing: border-box; white-space: normal; border: 0; padding: .1rem .8rem .1rem 0 }
    td:first-child { display: block; font-weight: 600 }
    td + td::before { content: attr(data-label) ": "; color: var(--muted) }
  }
}`;

export const STYLESHEET = `
:root { color-scheme: light; --background: #fff; --text: #1c2330; --muted: #566072; --reference: #b9c2d0; --border: #e2e6ec; --accent: #2457c5; --accent-background: #eef3fd }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --background: #14181f; --text: #e6eaf0; --muted: #a6b0c0; --reference: #566072; --border: #2c3340; --accent: #7aa7ff; --accent-background: #1c2638 }
}
body { font: 16px/1.5 system-ui, sans-serif; color: var(--text); background: var(--background); max-width: 880px; margin: 2rem auto; padding: 0 ${BODY_PADDING}px; overflow-wrap: break-word }
h1 { font-size: 1.6rem; line-height: 1.2 }
h2 { font-size: 1.25rem; line-height: 1.3; margin: 2.5rem 0 0 }
p { margin: .25rem 0 1rem }
section > p, .subject, dd { color: var(--muted) }
section > .answer { color: inherit; margin-bottom: .4rem }
h2, section > p { break-after: avoid }
figure, table, tr, dl div, p, .verdict { break-inside: avoid }
.verdict { background: var(--accent-background); border-left: 4px solid var(--accent); padding: .75rem 1rem .1rem; margin-bottom: 1rem }
.verdict p { margin-bottom: .6rem }
.headline { font-size: 1.25rem; line-height: 1.3; font-weight: 600 }
figure { margin: 0 0 1rem }
.narrow svg { width: 100%; max-width: 400px; height: auto }
svg.plot { font-size: 12px; overflow: visible }
.narrow { display: none }
.panels { display: grid; grid-template-columns: repeat(auto-fill, ${PANEL_LAYOUT.width}px); justify-content: space-between; align-items: end }
figcaption { font-size: 13px; line-height: 1.2; font-weight: 600; padding-right: .5rem }
table { border-collapse: collapse; font-size: 14px; line-height: 1.3; font-variant-numeric: tabular-nums; margin-bottom: 1rem }
th, td { padding: .3rem .6rem; border-bottom: 1px solid var(--border); text-align: left; vertical-align: top }
th { vertical-align: bottom }
.long-word { display: inline-block; min-width: 10em; overflow-wrap: anywhere }
.number { text-align: right }
td.number { white-space: nowrap }
dl { font-size: 14px; margin: 0 } dl div { margin: .3rem 0 }
dt, dd { display: inline; margin: 0 } dt { font-weight: 600 } dt::after { content: ": " }
@media screen and (width < ${WIDE_PLOT_WIDTH + 2 * BODY_PADDING}px) {
  .wide { display: none }
  .narrow { display: block }
  table { font-size: 12px; width: 100% }
  th, td { padding: .3rem .15rem }
}${TABLE_BREAKPOINTS.map(createStackedTableRules).join("")}
@media screen and (width < ${2 * (PANEL_LAYOUT.width + BODY_PADDING)}px) {
  .panels { grid-template-columns: 50% 50% }
  .panels svg.plot { font-size: 13px }
}
@page { margin: 12mm }
@media print {
  body { print-color-adjust: exact; font-size: 14px; max-width: none; margin: 0; padding: 0 }
  table, dl { font-size: 11px }
  th, td { padding: .2rem .4rem }
}`;
