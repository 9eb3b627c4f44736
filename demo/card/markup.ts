// Expands Anki's own markup in a card's HTML: formulas and sound tags.

import type { FormulaKind } from "./formulas";

/** As in Anki, markup is not recognized within a tag, a comment or these elements. */
const SKIPPED_PATTERN =
  /<!--.*?-->|<(?<tag>script|style|pre|code)\b.*?<\/\k<tag>\s*>|<[a-z][^<>]*>/;

const MARKUP_PATTERNS = [
  /\\\((?<inline>.+?)\\\)|\[\$\](?<inlineLatex>.+?)\[\/\$\]/,
  /\\\[(?<display>.+?)\\\]|\[\$\$\](?<displayLatex>.+?)\[\/\$\$\]/,
  /\[latex\](?<latex>.+?)\[\/latex\]/,
  /\[sound:(?<sound>[^\]<]+)\]|\[anki:tts[^\]]*\](?<speech>.*?)\[\/anki:tts\]/,
];

const TOKEN_PATTERN = new RegExp(
  [SKIPPED_PATTERN, ...MARKUP_PATTERNS].map(({ source }) => source).join("|"),
  "gis",
);

const FORMULA_GROUPS: Record<string, FormulaKind> = {
  inline: "inline",
  inlineLatex: "inline",
  display: "display",
  displayLatex: "display",
  latex: "latex",
};

export interface ExpandedHtml {
  /** Still untrusted. */
  html: string;
  stylesheet: string;
  hasUnsupportedFormula: boolean;
}

/** Loads the formula renderer only if `source` has a formula. */
export async function expandMarkup(source: string): Promise<ExpandedHtml> {
  const result = { html: "", stylesheet: "", hasUnsupportedFormula: false };
  let offset = 0;
  for (const { 0: token, index, groups = {} } of source.matchAll(TOKEN_PATTERN)) {
    let replacement = token;
    const formulaGroup = Object.keys(FORMULA_GROUPS).find((name) => groups[name] !== undefined);
    if (formulaGroup !== undefined) {
      const { renderFormula, FORMULA_STYLESHEET } = await import("./formulas");
      const mathml = renderFormula(groups[formulaGroup], FORMULA_GROUPS[formulaGroup]);
      result.stylesheet = FORMULA_STYLESHEET;
      result.hasUnsupportedFormula ||= mathml === undefined;
      replacement = mathml ?? `<code>${token}</code>`;
    } else if ((groups.sound ?? groups.speech) !== undefined) {
      replacement = `<span class="media-placeholder">Sound: ${groups.sound ?? groups.speech}</span>`;
    }
    result.html += source.slice(offset, index) + replacement;
    offset = index + token.length;
  }
  result.html += source.slice(offset);
  return result;
}
