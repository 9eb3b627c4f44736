// Converts a card's HTML to plain text.

import { Parser } from "htmlparser2";
import { Separator, TextWriter } from "./text-writer";

export const BLOCK_ELEMENT =
  /^(address|article|aside|blockquote|br|caption|center|d[dlt]|details|div|fig\w+|footer|h[1-6r]|header|li|main|[ou]l|option|p|pre|section|summary|table|t[dhr])$/;
const CODE_ELEMENT = /^(script|style)$/;
const OMITTED_ELEMENT =
  /^(annotation(-xml)?|button|datalist|iframe|mphantom|noembed|noframes|noscript|rp|template|title)$/;
const AUDIO_ELEMENT = /^(anki-tts|audio|source|video)$/;
const HIDDEN_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const SOUND_TAG = /\[sound:([^[\]]*)\]/g;
const TTS_TAG = /\[(\/?)anki:tts[^[\]]*\]/g;
const PREFORMATTED_STYLE = /white-space\s*:\s*(pre|break-spaces)/i;
const SCRIPT_STYLE = /vertical-align\s*:\s*(sup|sub)/i;
/** The prefix and suffix of ruby text, text-to-speech content, struck-out text and a square root. */
const DELIMITERS = new Map([
  ["rt", ["(", ")"]],
  ["anki-tts", [" [", "] "]],
  ["del", ["~~", "~~"]],
  ["s", ["~~", "~~"]],
  ["strike", ["~~", "~~"]],
  ["msqrt", ["√(", ")"]],
  ["numerator", ["(", ")"]],
  ["denominator", ["/(", ")"]],
]);
/** For a MathML element, the notation of each child by index. */
const CHILD_NOTATIONS = new Map([
  ["msup", ["", "sup"]],
  ["msub", ["", "sub"]],
  ["msubsup", ["", "sub", "sup"]],
  ["mfrac", ["numerator", "denominator"]],
]);
const ROMAN_DIGITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
const FILE_NAME_AFFIX_LENGTH = 32;

interface OpenElement {
  isVisible: boolean;
  /** False for a closed `<details>`, in which only the `<summary>` is visible. */
  isContentVisible: boolean;
  /** True within source code or preformatted text, where line breaks are significant. */
  isCode: boolean;
  /** True if a newline character is a line break. */
  isPreformatted: boolean;
  /** The counter of the nearest list, if that is ordered. */
  counter: { value: number; type: string | undefined } | undefined;
  /** The notations of the children that have not started yet. */
  childNotations?: string[] | undefined;
  /** Written before and after the element. */
  separator: number;
  /** The functions that end the element's notations, innermost first. */
  closers?: (() => void)[];
}

const ROOT: OpenElement = {
  isVisible: true,
  isContentVisible: true,
  isCode: false,
  isPreformatted: false,
  counter: undefined,
  separator: Separator.none,
};

/** Elides the middle of a long `fileName`, since names may differ only in a prefix or a suffix. */
function formatFileName(fileName: string): string {
  if (fileName.length <= 2 * FILE_NAME_AFFIX_LENGTH) return ` [${fileName}] `;
  return ` [${fileName.slice(0, FILE_NAME_AFFIX_LENGTH)}…${fileName.slice(-FILE_NAME_AFFIX_LENGTH)}] `;
}

function isHidden(name: string, attributes: Record<string, string>): boolean {
  return (
    CODE_ELEMENT.test(name) ||
    OMITTED_ELEMENT.test(name) ||
    "hidden" in attributes ||
    (name === "dialog" && !("open" in attributes)) ||
    HIDDEN_STYLE.test(attributes.style ?? "")
  );
}

function getSeparator(name: string, isCode: boolean): number {
  if (!BLOCK_ELEMENT.test(name)) return Separator.none;
  if (name === "td" || name === "th") return Separator.cell;
  return isCode || name === "tr" ? Separator.line : Separator.space;
}

function parseCounter(attribute: string | undefined, defaultValue: number): number {
  const value = Number.parseInt(attribute ?? "", 10);
  return Number.isNaN(value) ? defaultValue : value;
}

/** Formats `value` for the `type` attribute of an `<ol>`. Beyond z or xxxix it is decimal. */
function formatCounter(value: number, type = "1"): string {
  let text = String(value);
  if (/^a$/i.test(type) && value >= 1 && value <= 26) text = (value + 9).toString(36);
  if (/^i$/i.test(type) && value >= 1 && value <= 39)
    text = "x".repeat(value / 10) + ROMAN_DIGITS[value % 10];
  return type === type.toUpperCase() ? text.toUpperCase() : text;
}

/** Returns the names of the notations that enclose an element's content, outermost first. */
function listNotations(name: string, style: string | undefined, parent: OpenElement): string[] {
  const scriptName = name === "img" ? undefined : SCRIPT_STYLE.exec(style ?? "")?.[1].toLowerCase();
  const outerName = parent.childNotations?.shift() ?? scriptName;
  return outerName && outerName !== name ? [outerName, name] : [name];
}

function createElement(
  name: string,
  attributes: Record<string, string>,
  parent: OpenElement,
  includesAudio: boolean,
): OpenElement {
  const isVisible =
    (name === "summary" ? parent.isVisible : parent.isContentVisible) &&
    !isHidden(name, attributes) &&
    (includesAudio || !AUDIO_ELEMENT.test(name));
  const isPreformatted =
    parent.isPreformatted || name === "pre" || PREFORMATTED_STYLE.test(attributes.style ?? "");
  const inheritedCounter = name === "ul" ? undefined : parent.counter;
  return {
    isVisible,
    isContentVisible: isVisible && (name !== "details" || "open" in attributes),
    isCode: parent.isCode || isPreformatted || name === "code",
    isPreformatted,
    counter:
      name === "ol"
        ? { value: parseCounter(attributes.start, 1), type: attributes.type }
        : inheritedCounter,
    childNotations: CHILD_NOTATIONS.get(name)?.slice(),
    separator: getSeparator(name, parent.isCode),
  };
}

/** Writes the notation that starts a visible element, and returns a function that ends it. */
function writeNotation(
  writer: TextWriter,
  name: string,
  attributes: Record<string, string>,
  { counter }: OpenElement,
): () => void {
  if (name === "sup" || name === "sub") return writer.startScript(name);
  if (name === "li") {
    if (counter) counter.value = parseCounter(attributes.value, counter.value);
    writer.setMarker(counter ? `${formatCounter(counter.value++, counter.type)}. ` : "• ");
    return () => writer.setMarker("");
  }
  const fileName = name === "img" || AUDIO_ELEMENT.test(name) ? attributes.src : undefined;
  const [prefix = "", suffix = ""] = DELIMITERS.get(name) ?? [];
  writer.addText(fileName ? formatFileName(fileName) : prefix);
  return () => writer.addText(suffix);
}

/**
 * Returns the visible text of `html` on one line. An image is represented by its file name, and so
 * is a sound if `includesAudio` is true.
 */
export function extractVisibleText(html: string, includesAudio: boolean): string {
  const writer = new TextWriter();
  const openElements: OpenElement[] = [];
  const addSeparator = ({ isVisible, separator }: OpenElement): void =>
    writer.addSeparator(isVisible ? separator : Math.min(separator, Separator.space));
  const parser = new Parser({
    onopentag(name, attributes) {
      const parent = openElements.at(-1) ?? ROOT;
      const element = createElement(name, attributes, parent, includesAudio);
      const notations = listNotations(name, attributes.style, parent);
      openElements.push(element);
      addSeparator(element);
      if (!element.isVisible) return;
      element.closers = notations
        .map((notation) => writeNotation(writer, notation, attributes, element))
        .reverse();
    },
    onclosetag() {
      const element = openElements.pop() ?? ROOT;
      for (const close of element.closers ?? []) close();
      addSeparator(element);
    },
    ontext(text) {
      const { isContentVisible, isPreformatted } = openElements.at(-1) ?? ROOT;
      if (!isContentVisible) return;
      (isPreformatted ? text.split("\n") : [text]).forEach((line, index) => {
        if (index > 0) writer.addSeparator(Separator.line);
        writer.addText(line);
      });
    },
  });
  parser.end(
    html
      .replace(SOUND_TAG, (_, fileName: string) => (includesAudio ? formatFileName(fileName) : " "))
      .replace(TTS_TAG, "<$1anki-tts>"),
  );
  return writer.toString();
}

/** Removes tags, comments, scripts and styles from `html`. Entities are not decoded. */
export function stripTags(html: string): string {
  const fragments: string[] = [];
  let isInCode = false;
  new Parser(
    {
      onopentagname(name) {
        if (CODE_ELEMENT.test(name)) isInCode = true;
      },
      onclosetag(name) {
        if (CODE_ELEMENT.test(name)) isInCode = false;
      },
      ontext(text) {
        if (!isInCode) fragments.push(text);
      },
    },
    { decodeEntities: false },
  ).end(html);
  return fragments.join("");
}
