// Converts the TeX of a card to MathML.

import temml from "temml";
import scriptFont from "temml/dist/Temml.woff2" with { type: "bytes" };
import temmlStyle from "temml/dist/Temml-Local.css" with { type: "text" };

/** The frame can load no file, so the font is inlined. */
export const FORMULA_STYLESHEET = temmlStyle.replace(
  "url('Temml.woff2')",
  `url(data:font/woff2;base64,${scriptFont.toBase64()})`,
);

/** The formulas within a LaTeX text: display in groups 1 to 3, and inline in groups 4 and 5. */
const LATEX_MATH_PATTERN =
  /\$\$(.+?)\$\$|\\\[(.+?)\\\]|(\\begin\{(?:align|gather|equation|multline|displaymath|eqnarray)\*?\}.+?\\end\{(?:align|gather|equation|multline|displaymath|eqnarray)\*?\})|(?<!\\)\$(.+?)(?<!\\)\$|\\\((.+?)\\\)/gs;

/** Environments that Temml lacks, and their nearest equivalents. */
const ENVIRONMENT_ALIASES: Record<string, string> = { displaymath: "equation", eqnarray: "align" };

function escapeHtml(text: string): string {
  return Object.assign(document.createElement("span"), { textContent: text }).innerHTML;
}

/** Anki's editor stores a formula's line breaks as tags, and its operators as entities. */
function extractTex(html: string): string {
  const template = document.createElement("template");
  template.innerHTML = html
    .replace(/<(br|div|p)\b[^<>]*>/gi, "\n")
    .replace(/<\/?[a-z][^<>]*>/gi, "")
    .replaceAll("<", "&lt;");
  return template.content.textContent.replaceAll("\u00a0", " ");
}

function renderMath(tex: string, displayMode: boolean): string {
  // Anki shows no equation numbers, so every environment becomes its starred form.
  const unnumberedTex = tex.replace(
    /\\(begin|end)\{(align|gather|equation|multline|displaymath|eqnarray)\*?\}/g,
    (_, command, name) => `\\${command}{${ENVIRONMENT_ALIASES[name] ?? name}*}`,
  );
  return temml.renderToString(unnumberedTex, {
    // MathJax accepts these environments inline too.
    displayMode: displayMode || /\\begin\{\w+\*\}/.test(unnumberedTex),
    throwOnError: true,
  });
}

function renderLatexText(text: string): string {
  return /[\\{}]/.test(text) ? renderMath(`\\text{${text}}`, false) : escapeHtml(text);
}

function renderLatex(source: string): string {
  const matches = [...source.matchAll(LATEX_MATH_PATTERN)];
  if (matches.length === 0 && /[\\^_]/.test(source)) return renderMath(source, false);
  let html = "";
  let offset = 0;
  for (const match of matches) {
    const group = match.findLastIndex((text) => text !== undefined);
    html +=
      renderLatexText(source.slice(offset, match.index)) + renderMath(match[group], group <= 3);
    offset = match.index + match[0].length;
  }
  return html + renderLatexText(source.slice(offset));
}

export type FormulaKind = "inline" | "display" | "latex";

/** Returns MathML, or undefined if `html` is not plain mathematics. */
export function renderFormula(html: string, kind: FormulaKind): string | undefined {
  const tex = extractTex(html);
  try {
    return kind === "latex" ? renderLatex(tex) : renderMath(tex, kind === "display");
  } catch {
    return undefined;
  }
}
