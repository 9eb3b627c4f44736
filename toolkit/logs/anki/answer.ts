// Separates the answer from the repeated question in the HTML of a card's back.

import { Parser } from "htmlparser2";
import { BLOCK_ELEMENT } from "./html";

/** The id of the `<hr>` that separates the repeated question from the answer. */
const ANSWER_SEPARATOR_ID = /^answer\b/i;

/**
 * Returns the part of `html` after the first `<hr id=answer>` element, or all of it if there is
 * none. The separator's block ancestors are reopened without their attributes, since a template may
 * hide them until a script runs.
 */
export function extractAnswerHtml(html: string): string {
  if (!/<hr/i.test(html)) return html;
  const ancestors: string[] = [];
  let answerHtml = html;
  const parser = new Parser({
    onopentag(name, attributes) {
      if (name !== "hr" || !ANSWER_SEPARATOR_ID.test(attributes.id ?? "")) {
        ancestors.push(name);
        return;
      }
      const startTags = ancestors
        .filter((ancestor) => BLOCK_ELEMENT.test(ancestor))
        .map((ancestor) => (ancestor === "details" ? "<details open>" : `<${ancestor}>`));
      answerHtml = startTags.join("") + html.slice(parser.endIndex + 1);
      parser.pause();
    },
    onclosetag: () => ancestors.pop(),
  });
  parser.end(html);
  return answerHtml;
}
