/**
 * Makes `text` safe for a terminal: collapses whitespace, control and bidirectional override
 * characters to spaces.
 */
export function toSingleLine(text: string): string {
  return text.replace(/[\p{Cc}\s\u202a-\u202e\u2066-\u2069]+/gu, " ").trim();
}

/** Formats `count` and `noun` as "1 card" or "1,200 cards". */
export function formatCount(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatPercent(fraction: number): string {
  return `${(100 * fraction).toFixed(1)}%`;
}
