// Renders a card's front and back as HTML, and as plain text that identifies the card.

import type { CardId } from "../../../bindings/checks/ids";
import { toSingleLine } from "../../data/text";
import { extractAnswerHtml } from "./answer";
import { type CardSide, hasOcclusion, renderClozes } from "./cloze";
import { extractVisibleText } from "./html";
import type { NoteType } from "./note-types";
import { type RenderedTemplate, renderTemplate } from "./template";

export interface Card {
  id: CardId;
  deck: string;
  /** The 0-based index of the card within its note. */
  ordinal: number;
  noteType: NoteType | undefined;
  /** The note's field values, as HTML. */
  fieldValues: readonly string[];
  tags: readonly string[];
  /** The number of the card's flag, or 0 for none. */
  flag: number;
}

/**
 * Fallback for a note with no template: the first field is the question, and the others are the
 * answer.
 */
function renderFields({ fieldValues }: Card, side: CardSide): RenderedTemplate {
  const hasClozes = renderClozes(fieldValues[0], side).activeClozes.length > 0;
  const visibleFields = side.isQuestion
    ? fieldValues.slice(0, 1)
    : fieldValues.slice(hasClozes ? 0 : 1);
  return {
    html: renderClozes(visibleFields.join("<br>"), side).html,
    staticHtml: "",
    substitutions: new Map(),
    typedAnswers: new Map(),
  };
}

/** With `isRevealed`, the question is rendered with its hints and clozes shown. */
function renderSide(card: Card, isQuestion: boolean, isRevealed = false): RenderedTemplate {
  const { id, deck, ordinal, noteType, fieldValues, tags, flag } = card;
  const side = { clozeNumber: ordinal + 1, isQuestion: isQuestion && !isRevealed };
  // Every card of a cloze note shares the first template.
  const template = noteType?.templates.get(ordinal) ?? noteType?.templates.get(0);
  if (!noteType || !template) return renderFields(card, side);
  const fields = new Map(
    [...noteType.fieldNames].map(([fieldOrdinal, name]) => [name, fieldValues[fieldOrdinal] ?? ""]),
  );
  const constants = new Map([
    ["Tags", tags.join(" ")],
    ["Type", noteType.name],
    ["Deck", deck],
    ["Subdeck", deck.split("::").at(-1) as string],
    ["Card", template.name],
    ["CardFlag", `flag${flag}`],
    ["CardID", String(id)],
    [`c${side.clozeNumber}`, "1"],
  ]);
  return renderTemplate(isQuestion ? template.question : template.answer, fields, constants, side);
}

type SideHtml = Pick<RenderedTemplate, "html" | "staticHtml">;

/**
 * An audio file name may reveal the answer, so it is included only if `html` adds no other text to
 * `staticHtml`.
 */
function extractSideText({ html, staticHtml }: SideHtml, fallbackHtml = ""): string {
  let text = "";
  for (const includesAudio of [false, true]) {
    text = extractVisibleText(html, includesAudio);
    if (text !== extractVisibleText(staticHtml, includesAudio)) return text;
  }
  if (fallbackHtml === "") return text;
  return toSingleLine(`${text} ${extractSideText({ html: fallbackHtml, staticHtml: "" })}`);
}

/**
 * Handles an answer template that has FrontSide and no field after the separator. The answer is
 * then before the separator, or in a hint of the question. Returns undefined if it is in neither.
 */
function findFallbackAnswer(card: Card, answer: RenderedTemplate): SideHtml | undefined {
  if (answer.html !== answer.staticHtml) return answer;
  const { substitutions } = renderSide(card, true);
  const html = [...renderSide(card, true, true).substitutions]
    .filter(([name, revealedHtml]) => revealedHtml !== substitutions.get(name))
    .map(([, revealedHtml]) => `<div>${revealedHtml}</div>`)
    .join("");
  if (html === "") return undefined;
  const staticHtml = extractAnswerHtml(answer.staticHtml);
  return { html: html + staticHtml, staticHtml };
}

/**
 * Renders the answer side without the repeated question. Anki reveals a typed answer wherever its
 * input box is repeated, so one in the omitted part is prepended, unless the rest shows its field.
 */
function renderAnswer(card: Card): SideHtml {
  const answer = renderSide(card, false);
  const html = extractAnswerHtml(answer.html);
  const typedAnswers = new Map([
    ...(answer.substitutions.has("FrontSide") ? renderSide(card, true).typedAnswers : []),
    ...answer.typedAnswers,
  ]);
  const text = typedAnswers.size > 0 ? extractVisibleText(html, false) : "";
  const omittedAnswers = [...typedAnswers]
    .filter(
      ([name, typedHtml]) =>
        !answer.substitutions.has(name) || !text.includes(extractVisibleText(typedHtml, false)),
    )
    .map(([, typedHtml]) => `<div>${typedHtml}</div>`);
  const side = {
    html: omittedAnswers.join("") + html,
    staticHtml: extractAnswerHtml(answer.staticHtml),
  };
  if (side.html !== side.staticHtml || !answer.substitutions.has("FrontSide")) return side;
  return findFallbackAnswer(card, answer) ?? side;
}

export function renderFront(card: Card): string {
  const question = renderSide(card, true);
  // The cards of an image occlusion note differ only in their mask number.
  if (card.fieldValues.some(hasOcclusion)) {
    return toSingleLine(`${extractSideText(question)} [mask ${card.ordinal + 1}]`);
  }
  // A template may pass its fields to a script and render none: fall back to the first field.
  const firstFieldName = card.noteType?.fieldNames.get(0) ?? "";
  return extractSideText(question, question.substitutions.get(firstFieldName));
}

export function renderBack(card: Card): string {
  return extractSideText(renderAnswer(card));
}

export function renderFrontHtml(card: Card): string {
  return renderSide(card, true).html;
}

export function renderBackHtml(card: Card): string {
  return renderAnswer(card).html;
}
