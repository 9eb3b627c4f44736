// All text of a report is inserted through these functions, so markup in a name is escaped.

/** Only a longer word may break between any two characters. */
export const MAX_WORD_LENGTH = 20;

/** Splits `text` after each space and each separator of a path, a deck name or a model name. */
export const splitWords = (text: string): string[] => text.split(/(?<=[\s_/:])(?!:)/);

export function appendElement(parent: Element, tag: string, text = "", className = ""): Element {
  const element = parent.appendChild(parent.ownerDocument.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

/** Appends an element whose `text` wraps between the results of `splitWords`. */
export function appendBreakableText(
  parent: Element,
  tag: string,
  text: string,
  className = "",
): Element {
  const element = appendElement(parent, tag, "", className);
  for (const word of splitWords(text)) {
    if (word.trim().length > MAX_WORD_LENGTH) appendElement(element, "span", word, "long-word");
    else element.append(word);
    if (/[_/:]$/.test(word)) appendElement(element, "wbr");
  }
  return element;
}
