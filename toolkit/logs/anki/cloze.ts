// Cloze deletions: {{c1::answer::hint}}. They nest, and {{c1,2::answer}} belongs to two cards.

export interface CardSide {
  /** The card's cloze number, 1-based. */
  clozeNumber: number;
  isQuestion: boolean;
}

export interface RenderedClozes {
  html: string;
  /**
   * For each cloze that matches `clozeNumber`: its hint on the question side, or else its answer.
   */
  activeClozes: string[];
}

interface OpenCloze {
  /** The index in `fragments` at which the content starts. */
  start: number;
  isMask: boolean;
  /** The end offset of the MathJax expression in which the cloze starts, or 0 outside one. */
  mathEnd: number;
  hint: string;
}

const OCCLUSION_PREFIX = "image-occlusion:";

const TOKEN = /\{\{c([\d,]+)::|\}\}|\\[([]/gi;

/**
 * Returns a function that finds the end offset of the MathJax expression whose `opener` precedes
 * `offset`, or 0 if it is unterminated. Offsets must increase, which makes all calls linear in total.
 */
function createMathEndFinder(field: string): (opener: string, offset: number) => number {
  const unterminatedOpeners = new Set<string>();
  return (opener, offset) => {
    if (unterminatedOpeners.has(opener)) return 0;
    const index = field.indexOf(opener === "\\(" ? "\\)" : "\\]", offset);
    if (index < 0) unterminatedOpeners.add(opener);
    return index < 0 ? 0 : index + 2;
  };
}

export function hasOcclusion(field: string): boolean {
  return field.includes(`::${OCCLUSION_PREFIX}`);
}

export function renderClozes(field: string, { clozeNumber, isQuestion }: CardSide): RenderedClozes {
  const fragments: string[] = [];
  const openClozes: OpenCloze[] = [];
  const activeClozes: string[] = [];
  let outermostActive: OpenCloze | undefined;

  const addText = (text: string): void => {
    const cloze = openClozes.at(-1);
    const hintOffset = cloze ? text.indexOf("::") : -1;
    if (cloze && hintOffset >= 0) cloze.hint = text.slice(hintOffset + 2);
    // The content of an occlusion mask is its coordinates, which are not rendered.
    if (cloze?.isMask) return;
    fragments.push(hintOffset < 0 ? text : text.slice(0, hintOffset));
  };
  const closeCloze = (): void => {
    const cloze = openClozes.pop() as OpenCloze;
    if (cloze !== outermostActive) return;
    outermostActive = undefined;
    const content = fragments.splice(cloze.start).join("");
    activeClozes.push(isQuestion ? cloze.hint : content);
    const html = isQuestion && !cloze.isMask ? `[${cloze.hint}]` : content;
    // The span also prevents a furigana filter from parsing the brackets as a reading. An element
    // would split a MathJax expression.
    fragments.push(cloze.mathEnd > 0 ? html : `<span class=cloze>${html}</span>`);
  };

  const findMathEnd = createMathEndFinder(field);
  let offset = 0;
  let mathEnd = 0;
  for (const { 0: token, 1: clozeNumbers, index } of field.matchAll(TOKEN)) {
    if (index >= mathEnd) mathEnd = 0;
    if (token[0] === "\\") {
      mathEnd ||= findMathEnd(token, index + token.length);
      continue;
    }
    // Within a MathJax expression, `}}` closes only a cloze that starts in the same expression.
    const innermost = openClozes.at(-1);
    const canClose = innermost !== undefined && (mathEnd === 0 || innermost.mathEnd === mathEnd);
    if (clozeNumbers === undefined && !canClose) continue;
    addText(field.slice(offset, index));
    offset = index + token.length;
    if (clozeNumbers === undefined) {
      closeCloze();
      continue;
    }
    const isMask = field.startsWith(OCCLUSION_PREFIX, offset);
    const cloze = { start: fragments.length, hint: "...", isMask, mathEnd };
    if (clozeNumbers.split(",").map(Number).includes(clozeNumber)) outermostActive ??= cloze;
    openClozes.push(cloze);
  }
  addText(field.slice(offset));
  while (openClozes.length > 0) closeCloze();
  return { html: fragments.join(""), activeClozes };
}
