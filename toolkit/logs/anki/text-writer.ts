// Writes structured text on one line, with explicit separators and superscript notation.

import { toSingleLine } from "../../data/text";

/** In order of precedence: of adjacent separators, only the last in this list is written. */
const SEPARATORS = ["", " ", " | ", " ⏎ "];
export const Separator = { none: 0, space: 1, cell: 2, line: 3 } as const;

const BASELINE_CHARACTERS = "0123456789+-−=()";
const SCRIPTS = {
  sup: { prefix: "^(", characters: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾" },
  sub: { prefix: "_(", characters: "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎" },
};
/** Bounds the work for each superscript or subscript, so that nesting takes linear time. */
const MAX_CONVERTED_FRAGMENTS = 16;

export class TextWriter {
  private readonly fragments: string[] = [];
  private pendingSeparator: number = Separator.none;
  private pendingMarker = "";
  private hasText = false;

  /** A separator is written only between two texts. */
  addSeparator(separator: number): void {
    this.pendingSeparator = Math.max(this.pendingSeparator, separator);
  }

  /** Sets the list item marker that precedes the next text. */
  setMarker(marker: string): void {
    this.pendingMarker = marker;
  }

  addText(text: string): void {
    if (text.trim() === "") {
      if (text !== "") this.addSeparator(Separator.space);
      return;
    }
    this.flushPending();
    this.fragments.push(text);
    this.hasText = true;
  }

  /**
   * Starts a superscript or subscript, and returns the function that ends it. Digits and signs
   * become their Unicode forms, and other content is enclosed in `^(…)` or `_(…)`.
   */
  startScript(name: keyof typeof SCRIPTS): () => void {
    const { fragments } = this;
    const { prefix, characters } = SCRIPTS[name];
    this.flushPending();
    const start = fragments.push(prefix);
    return () => {
      const isShort = fragments.length - start <= MAX_CONVERTED_FRAGMENTS;
      const content = isShort ? fragments.slice(start).join("") : undefined;
      if (content !== undefined && /^[\d+\-−=() ]*$/.test(content)) {
        const converted = content.replace(
          /\S/g,
          (character) => characters[BASELINE_CHARACTERS.indexOf(character)],
        );
        fragments.length = start - 1;
        if (converted !== "") fragments.push(converted);
      } else fragments.push(")");
    };
  }

  toString(): string {
    return toSingleLine(this.fragments.join("")).toWellFormed();
  }

  private flushPending(): void {
    const prefix = (this.hasText ? SEPARATORS[this.pendingSeparator] : "") + this.pendingMarker;
    if (prefix !== "") this.fragments.push(prefix);
    this.pendingSeparator = Separator.none;
    this.pendingMarker = "";
  }
}
