// The filters of a field reference, as in {{kana:cloze:Text}}.

import { type CardSide, renderClozes } from "./cloze";
import { stripTags } from "./html";

type Filter = (html: string, side: CardSide) => string;

/**
 * A word and an optional reading in brackets. It matches at every offset, so it never backtracks.
 */
const WORD_WITH_READING = / ?([^ >[]*)(?:\[([^[\]\n]+)\])?/g;

function createReadingFilter(formatWord: (word: string, reading: string) => string): Filter {
  return (html) =>
    html
      .replaceAll("&nbsp;", " ")
      .replace(WORD_WITH_READING, (match, word: string, reading?: string) =>
        word && reading && !reading.startsWith("sound:") ? formatWord(word, reading) : match,
      );
}

const extractClozes: Filter = (html, side) => renderClozes(html, side).activeClozes.join(", ");
const hideOnQuestion: Filter = (html, { isQuestion }) => (isQuestion ? "" : html);

const FILTERS = new Map<string, Filter>([
  [
    "cloze",
    (field, side) => {
      const { html, activeClozes } = renderClozes(field, side);
      return activeClozes.length > 0 ? html : "";
    },
  ],
  ["cloze-only", extractClozes],
  ["furigana", createReadingFilter((word, reading) => `<ruby>${word}<rt>${reading}</rt></ruby>`)],
  ["kanji", createReadingFilter((word) => word)],
  ["kana", createReadingFilter((_, reading) => reading)],
  ["text", stripTags],
  ["hint", hideOnQuestion],
  ["tts", (html) => `[anki:tts]${html}[/anki:tts]`],
]);

const hideClozes: Filter = (field, side) => renderClozes(field, side).html;

const TYPE_FILTER_NAMES = ["type", "type-nc", "type-cloze"];

export interface FilterChain {
  /** In application order. */
  filters: Filter[];
  /** True if the learner types the result, which Anki reveals only on the answer side. */
  isTypedAnswer: boolean;
}

/** Resolves the filter `names` of one reference. Unknown filters, from add-ons, are ignored. */
export function resolveFilters(names: readonly string[]): FilterChain {
  // Options follow a space, as in `tts en_US`.
  const filterNames = names.map((name) => name.trim().split(" ", 1)[0]).reverse();
  const isTypedAnswer = filterNames.some((name) => TYPE_FILTER_NAMES.includes(name));
  const filters = filterNames.flatMap((name) =>
    isTypedAnswer && (name === "cloze" || name === "type-cloze")
      ? extractClozes
      : (FILTERS.get(name) ?? []),
  );
  // A template may rely on an add-on or a script to hide clozes, so cloze markup is always
  // rendered.
  return { filters: [...filters, hideClozes], isTypedAnswer };
}
