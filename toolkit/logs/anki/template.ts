// Anki's template language: {{Field}}, {{filter:Field}}, {{#Field}}…{{/Field}} and {{^Field}}…{{/Field}}.

import type { CardSide } from "./cloze";
import { resolveFilters } from "./filters";

const TOKEN = /<!--.*?(?:-->|$)|\{\{([^{}]*)\}\}/gs;
const DELIMITER_DIRECTIVE = "{{=<% %>=}}";

/**
 * Caps the total input of all filters at this multiple of the template and field lengths, so
 * rendering takes linear time.
 */
const MAX_EXPANSION = 32;

export interface RenderedTemplate {
  html: string;
  /** `html` with only the references to `constants` substituted. */
  staticHtml: string;
  /** The HTML substituted for the first reference to each field. */
  substitutions: Map<string, string>;
  /** The expected input of each `type:` reference, as HTML by field name. */
  typedAnswers: Map<string, string>;
}

function normalizeDelimiters(template: string): string {
  if (!template.trimStart().startsWith(DELIMITER_DIRECTIVE)) return template;
  return template.replace(DELIMITER_DIRECTIVE, "").replaceAll("<%", "{{").replaceAll("%>", "}}");
}

/** As in Anki, a field is empty if it has only ASCII whitespace and `br` and `div` tags. */
function isNonEmpty(value: string): boolean {
  return /[^ \t-\r]/.test(value.replace(/<\/?(br|div) ?\/?>/gi, ""));
}

/**
 * Renders `template` with the note's `fields` and with `constants`, the special fields such as
 * Deck.
 */
export function renderTemplate(
  template: string,
  fields: ReadonlyMap<string, string>,
  constants: ReadonlyMap<string, string>,
  side: CardSide,
): RenderedTemplate {
  const values = new Map([...constants, ...fields]);
  const nonEmptyFields = new Set(
    [...values.keys()].filter((name) => isNonEmpty(values.get(name) ?? "")),
  );
  const source = normalizeDelimiters(template);
  let remainingLength = MAX_EXPANSION * [source, ...values.values()].join().length;
  const rendered: RenderedTemplate = {
    html: "",
    staticHtml: "",
    substitutions: new Map(),
    typedAnswers: new Map(),
  };

  const addText = (text: string): void => {
    rendered.html += text;
    rendered.staticHtml += text;
  };
  const addReference = (reference: string): void => {
    const filterNames = reference.split(":");
    const name = (filterNames.pop() as string).trim();
    let html = values.get(name) ?? "";
    const { filters, isTypedAnswer } = resolveFilters(filterNames);
    const filterSide = isTypedAnswer ? { ...side, isQuestion: false } : side;
    for (const filter of filters) {
      remainingLength -= html.length;
      if (remainingLength < 0) return;
      html = filter(html, filterSide);
    }
    if (isTypedAnswer) {
      rendered.typedAnswers.getOrInsert(name, html);
      if (side.isQuestion) return;
    }
    if (!rendered.substitutions.has(name)) rendered.substitutions.set(name, html);
    if (fields.has(name)) rendered.html += html;
    else addText(html);
  };

  /** The nesting depth within the outermost skipped section, or 0 outside one. */
  let skipDepth = 0;
  let offset = 0;
  for (const { 0: token, 1: content, index } of source.matchAll(TOKEN)) {
    if (skipDepth === 0) addText(source.slice(offset, index));
    offset = index + token.length;
    if (content === undefined) continue;
    const tag = content.trim();
    if (tag[0] === "/") skipDepth = Math.max(skipDepth - 1, 0);
    else if (tag[0] === "#" || tag[0] === "^") {
      if (skipDepth > 0 || nonEmptyFields.has(tag.slice(1).trim()) !== (tag[0] === "#"))
        skipDepth++;
    } else if (skipDepth === 0) addReference(tag);
  }
  if (skipDepth === 0) addText(source.slice(offset));
  return rendered;
}
