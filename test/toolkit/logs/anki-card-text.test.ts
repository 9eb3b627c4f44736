import { readReviews } from "ebisu-wasm/logs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createCollection, T0 } from "../../support/anki";

async function readCardDetails(template, card, isModernSchema = false) {
  const templates = [[template, ""].flat().slice(0, 2)];
  const revlog = [[T0, 1, 3, 0]];
  const bytes = createCollection({
    templates,
    isModernSchema,
    revlog,
    cards: [{ id: 1, ...card }],
  });
  return (await readReviews(bytes)).details(1);
}

const CLOZE = "{{cloze:Front}}";
const NESTED = "{{c1::a {{c2::b::small}} c}} d";
const READING = "日本[にほん]の 本[ほん]";
const OCCLUSION = `<div style="display: none">{{cloze:Front}}</div><div id=err></div>{{Back}}
  <script>try { setup(); } catch (e) { show(\`<br>\${e}\`); }</script>`;
const MASKS = [1, 2].map((n) => `{{c${n}::image-occlusion:rect:left=.${n}:top=.2}}`).join("<br>");

describe.each([false, true])("with note types in tables: %s", (isModernSchema) => {
  test.each([
    ["[...] d", CLOZE, { front: NESTED }],
    ["a [small] c d", CLOZE, { front: NESTED, ord: 1 }],
    ["[...] b", CLOZE, { front: "{{c1,2::a}} {{c3::b}}", ord: 1 }],
    ["a [...]", CLOZE, { front: "{{c1,2::a}} {{c12::b}}", ord: 11 }],
    ["x}} [...]", CLOZE, { front: "x}} {{c1::never closed" }],
    ["[...]", `${CLOZE}{{cloze:Back}}`, { front: "{{c1::a}}", back: "{{c2::b}} a" }],
    ["q", `{{Back}}{{type:cloze:Front}}{{hint:Front}}`, { front: "{{c1::a}}", back: "q" }],
    ["h, ...", "{{cloze-only:Front}}", { front: "{{c1::a::h}} b {{c1::c}}" }],
    ["one [...]", `{{#c1}}one{{/c1}}{{#c2}}two{{/c2}} ${CLOZE}`, { front: "{{c1::a}}" }],
    ["q", "{{Front}}{{^Front}}{{Back}}{{/Front}}", { front: "q", back: "a" }],
    ["a", "{{#Front}}x{{#Back}}y{{/Back}}z{{/Front}}{{Back}}", { front: "<br> ", back: "a" }],
    ["q", "<!-- {{Back}} {{#Nope}} -->{{Front}}", { front: "q", back: "a" }],
    [
      "q",
      "{{Front}}<script>a = '{{Back}}' < 2</script><style>p{}</style>",
      { front: "q", back: "a" },
    ],
    [
      "q !",
      '{{Front}}<div style="display:none"><div></div><b>{{Back}}</div> !',
      { front: "q", back: "a" },
    ],
    [
      "q Hint",
      "{{Front}}<details><summary>Hint</summary>{{Back}}</details>",
      { front: "q", back: "a" },
    ],
    [
      "q",
      '<span title="1 > {{Back}}">{{Front}}</span><p hidden>{{Back}}',
      { front: "q", back: "a" },
    ],
    ["q b", "{{Front}}<p hidden>{{Back}}<p>b", { front: "q", back: "a" }],
    ["q", "{{Front}}<iframe><p>{{Back}}</p></iframe>", { front: "q", back: "a" }],
    ["<b> q", "{{text:Front}}", { front: "&lt;b&gt; <script>a</script><style>b</style>q" }],
    ["1 < 2", "{{Front}}", { front: "1 < 2" }],
    ["日本の本", "{{kanji:Front}}", { front: READING }],
    ["にほんのほん", "{{kana:Front}}", { front: READING }],
    ["日本(にほん)の本(ほん)", "{{furigana:Front}}", { front: READING }],
    ["ほんを[...]", "{{kana:cloze:Front}}", { front: "本[ほん]を{{c1::読[よ]む}}" }],
    ["Capital of Peru?", "Capital of {{ edit:Front }}?", { front: "<i>Peru</i>" }],
    ["é".repeat(200), `${"é".repeat(199)}{{Front}}`, { front: "é" }],
    ["q", "{{text:Front}}", { front: "q<img src=a.png>" }],
    ["q", "{{=<% %>=}}<%Front%>", { front: "q" }],
    [
      "Verbs Basic Card 1 t q",
      "{{Subdeck}} {{Type}} {{Card}} {{Tags}} {{Front}}",
      { front: "q", deck: 2, tags: " t " },
    ],
    ["[a.png]", "{{Front}}", { front: "<img src=a.png alt=answer>" }],
    ["Listen: [a.mp3]", "Listen: {{Front}}", { front: "[sound:a.mp3]" }],
    ["[a.ogg]", "{{Front}}", { front: '<audio src="a.ogg"></audio>' }],
    ["[hola]", "{{tts es_ES voices=A:Front}}", { front: "hola" }],
    ["q", "{{Front}} {{tts es_ES:Back}}", { front: "q[sound:answer.mp3]", back: "a" }],
    ["q", "<script>draw('{{Back}}', '{{Front}}')</script>", { front: "q", back: "a" }],
    ["", "<script>draw('{{Back}}')</script>", { front: "a", back: "q" }],
    ["[heart.png] [mask 2]", OCCLUSION, { front: MASKS, back: '<img src="heart.png">', ord: 1 }],
    ["[mask 1]", CLOZE, { front: MASKS }],
  ])("the front is %j under %j", async (front, template, card) => {
    expect((await readCardDetails(template, card, isModernSchema)).front).toBe(front);
  });

  test.each([
    ["a", "{{FrontSide}}<hr id=answer>{{Back}}", { front: "q", back: "a" }],
    ["a", '{{Front}}<hr id="answer">{{type:Back}}', { front: "q", back: "a" }],
    ["a b", "<div>{{Front}}<hr id=answer>{{Back}}</div>b", { front: "q", back: "a" }],
    ["a", "<div hidden>{{Front}}<hr id=answer>{{Back}}</div>", { front: "q", back: "a" }],
    ["a b c d more", `${CLOZE}<br>{{Back}}`, { front: NESTED, back: "more", ord: 1 }],
    ["[a.mp3]", "{{Front}}<hr id=answer>{{Back}}", { front: "q", back: "[sound:a.mp3]" }],
  ])("the back is %j under %j", async (back, answer, card) => {
    expect((await readCardDetails(["{{Front}}", answer], card, isModernSchema)).back).toBe(back);
  });

  test("a card in a filtered deck has its noteId and its original deck", async () => {
    const details = await readCardDetails(
      "",
      { note: 77, deck: 3, originalDeck: 2 },
      isModernSchema,
    );
    expect(details).toMatchObject({ noteId: 77, deckId: 2, deck: "Words::Verbs" });
  });
});

test.each([
  ["2<sup>5</sup> = 32", "2⁵ = 32"],
  ['x<span style="vertical-align:super">2</span> H<b style="vertical-align: sub">2</b>O', "x² H₂O"],
  [
    '<sup style="vertical-align:super">2</sup><img src=a.png style="vertical-align:sub">',
    "² [a.png]",
  ],
  [
    "<math><msup><mi>x</mi><mn>2</mn></msup><mo>+</mo><mfrac><mn>1</mn><mn>2</mn></mfrac></math>",
    "x²+(1)/(2)",
  ],
  ["<math><msqrt><msubsup><mi>a</mi><mi>n</mi><mn>3</mn></msubsup></msqrt></math>", "√(a_(n)³)"],
  ["<math><semantics><mi>x</mi><annotation>x</annotation></semantics></math>", "x"],
  ["<s>teh</s> the <del>a</del>b", "~~teh~~ the ~~a~~b"],
  ["<ol type=a><li>x<li>y</ol><ol type=I start=14><li>z</ol>", "a. x b. y XIV. z"],
  ["<ol type=A start=26><li>x<li>y</ol>", "Z. x 27. y"],
  ["q <dialog>secret</dialog><dialog open>shown</dialog>", "q shown"],
  ["H<sub>2</sub>O, 10<sup><b>-</b>3</sup>", "H₂O, 10⁻³"],
  ["e<sup>x<sup>2</sup>+1</sup>, a<sub>n</sub>", "e^(x²+1), a_(n)"],
  ["a<sup></sup>b<sup> </sup>c<sup hidden>1</sup>", "ab c"],
  ["2<sup>{{c1::5}}</sup>", "2^([...])"],
  ["<ul><li>red fox<li><li>dog</ul>", "• red fox • dog"],
  ["<ol start=3><li>a<ul><li>b</ul><li hidden>x<li><p>c<li value=9>d</ol>", "3. a • b 4. c 9. d"],
  ["<table><tr><th>1 2<th>3\n<tr><td>4<td>5 6</table>end", "1 2 | 3 ⏎ 4 | 5 6 ⏎ end"],
  ["<table><tr><td></td><td>a</td></tr></table>", "a"],
  ["<pre>\nx = 1\n\n<b>y</b> = 2<br>z\n</pre>", "x = 1 ⏎ y = 2 ⏎ z"],
  ["<code><div>a</div><div>b\nc</div></code>", "a ⏎ b c"],
  ['<div style="white-space: pre-wrap">a\nb</div>', "a ⏎ b"],
])("the structure of %j is written as %j", async (front, expected) => {
  expect((await readCardDetails("{{Front}}", { front })).front).toBe(expected);
});

test.each([
  ["{{c1::\\(e^{x^{2}} + 42\\)}}", "[...]", "\\(e^{x^{2}} + 42\\)"],
  ["{{c1::\\[a^{b^{c}}\\]::sum}} d", "[sum] d", "\\[a^{b^{c}}\\] d"],
  ["\\(a^{b^{c}} = {{c1::d}}\\)", "\\(a^{b^{c}} = [...]\\)", "\\(a^{b^{c}} = d\\)"],
  ["{{c1::\\({{c2::a}}^{b^{c}}\\)}}", "[...]", "\\(a^{b^{c}}\\)"],
  ["\\({{c1::a\\) \\(b^{c^{d}}\\)}} e", "\\([...] e", "\\(a\\) \\(b^{c^{d}}\\) e"],
  ["{{c1::\\(a}} b\\]", "[...] b\\]", "\\(a b\\]"],
])("the clozes and MathJax in %j are rendered as in Anki", async (field, front, back) => {
  expect(await readCardDetails([CLOZE, CLOZE], { front: field })).toMatchObject({ front, back });
});

describe.each([
  ["type", "secret"],
  ["type:nc", "secret"],
  ["type-nc", "secret"],
  ["type:cloze", "a {{c1::secret}} {{c2::b}}"],
  ["type-cloze", "a {{c1::secret}} {{c2::b}}"],
])("the input of %s: is on the back only", (filter, back) => {
  const reference = `{{${filter}:Back}}`;
  test.each([
    ["{{FrontSide}}<hr id=answer>", "secret"],
    ["{{FrontSide}}<hr id=answer>extra", "secret extra"],
    ["{{FrontSide}}", "secret"],
    [`{{Front}}${reference}<hr id=answer>`, "secret"],
    [`{{FrontSide}}<hr id=answer>${reference}`, "secret"],
    ["{{FrontSide}}<hr id=answer><script>'{{Back}}'</script>", "secret"],
    ["{{Front}}<hr id=answer>extra", "extra"],
  ])("under %j", async (answer, expected) => {
    const details = await readCardDetails([`{{Front}}${reference}`, answer], { front: "q", back });
    expect(details).toMatchObject({ front: "q", frontHtml: "q", back: expected });
  });
});

test.each([
  ["{{Front}}", "{{Back}}<hr id=answer>{{FrontSide}}", "a", "a"],
  ["{{Front}}{{hint:Back}}", "{{FrontSide}}", "a", "a"],
  ["{{Front}}{{hint:Back}}", "{{FrontSide}}<hr id=answer>extra", "a", "a extra"],
  ["{{Front}}{{hint:Back}}", "{{FrontSide}}<hr id=answer>{{Back}}", "a", "a"],
  ["{{Front}}", "{{FrontSide}}<hr id=answer>{{Back}}", "", ""],
  ["{{Front}}", "{{Front}}<hr id=answer>{{Back}}", "", ""],
])("under %j and %j, a Back of %j gives the back %j", async (question, answer, back, expected) => {
  const details = await readCardDetails([question, answer], { front: "q", back });
  expect(details).toMatchObject({ front: "q", back: expected });
});

test("a typed answer is not repeated if the back shows its field", async () => {
  const templates = ["{{Front}}{{type:Back}}", "{{FrontSide}}<hr id=answer>{{Back}}"];
  expect((await readCardDetails(templates, { front: "q", back: "a" })).back).toBe("a");
});

test.each([
  ["{{Front}}<hr class=a id=answer>{{Back}}", "<b>a</b>"],
  ["{{Front}}<HR ID='answer' />{{Back}}<hr id=answer>", "<b>a</b><hr id=answer>"],
  ["<script>x = '<hr id=answer>'; run()</script>{{Front}}<hr id=answer>{{Back}}", "<b>a</b>"],
  ["<i title='<hr id=answer>'>{{Front}}</i><hr id=answer>{{Back}}", "<b>a</b>"],
  [
    "<details hidden>{{Front}}<br><hr id=answer>{{Back}}</details>",
    "<details open><b>a</b></details>",
  ],
])("the back starts after the separator element in %j", async (answer, backHtml) => {
  const details = await readCardDetails(["", answer], { front: "q", back: "<b>a</b>" });
  expect(details).toMatchObject({ back: "a", backHtml });
});

test.each([
  ["\u3000", "set"],
  ["\u00a0", "set"],
  ["\u200b", "set"],
  [" \t\n<div><br /></div>", "empty"],
])("a field of %j is %s", async (back, expected) => {
  const template = "{{#Back}}set{{/Back}}{{^Back}}empty{{/Back}}";
  expect((await readCardDetails(template, { back })).front).toBe(expected);
});

test.each([
  [0, "flag0"],
  [8 + 3, "flag3"],
])("CardFlag for flags %i is %s", async (flags, expected) => {
  expect((await readCardDetails("{{CardFlag}}", { flags })).front).toBe(expected);
});

test("details has the tags and the HTML of both sides", async () => {
  const card = { front: '<img src="a.png">{{c1::b}}', tags: " leech es::verbs " };
  expect(await readCardDetails([CLOZE, CLOZE], card)).toMatchObject({
    frontHtml: '<img src="a.png"><span class=cloze>[...]</span>',
    backHtml: '<img src="a.png"><span class=cloze>b</span>',
    tags: ["leech", "es::verbs"],
  });
  expect((await readCardDetails("", {})).tags).toEqual([]);
  expect(await readCardDetails("", { id: 2 })).toMatchObject({
    deleted: true,
    frontHtml: "",
    backHtml: "",
    tags: [],
  });
});

test("long image names that differ at either end give distinct fronts", async () => {
  const longText = "x".repeat(500);
  const names = [`a${longText}`, `b${longText}`, `${longText}a`, `${longText}b`];
  const cards = names.map((name) => readCardDetails("{{Front}}", { front: `<img src="${name}">` }));
  expect(new Set((await Promise.all(cards)).map(({ front }) => front)).size).toBe(4);
});

test("a note with no template uses its first field as the front and the others as the back", async () => {
  const cards = [{ id: 1, front: "q", back: "a" }];
  const log = await readReviews(
    createCollection({ templates: [], cards, revlog: [[T0, 1, 3, 0]] }),
  );
  expect(log.details(1)).toMatchObject({ front: "q", back: "a" });
});

test("the front never contains the active cloze's answer, for any nesting", async () => {
  const { text } = fc.letrec((tie) => ({
    text: fc
      .array(fc.oneof({ maxDepth: 4 }, fc.constant("w "), tie("cloze")), { maxLength: 3 })
      .map((parts) => parts.join("")),
    cloze: fc
      .tuple(fc.constantFrom("1", "2", "2,1", "11"), tie("text"))
      .map(
        ([numbers, inner]) => `{{c${numbers}::${inner}${/^1$|,/.test(numbers) ? "secret" : ""}}}`,
      ),
  }));
  await fc.assert(
    fc.asyncProperty(text, async (field) => {
      const card = await readCardDetails([CLOZE, CLOZE], { front: `${field}{{c1::secret}}` });
      expect(card.front).toMatch(/^(w |\[\.\.\.\])+$/);
      expect(card.back).toMatch(/^(w |secret)+$/);
    }),
  );
});

// A quadratic algorithm would take minutes on these inputs.
test.each([
  ...["{{", "{{Front}}", "{{kana:cloze:Front}}", "{{#Front}}", "{{c1::", "{{c1::a}}", "{{c1,"],
  ...[
    "a",
    "a[",
    "a[b]",
    " ",
    "[sound:",
    "[anki:tts",
    "<",
    "<a ",
    '<a b="',
    "<b>",
    "</b>",
    "<b></i>",
  ],
  ...["<!--", "<script>", "<hr id=answer ", "&", "furigana:"],
  ...["<sup>", "<sup>1", "<ol><li>", "\\(", "\\(}}\\)", "{{type:Front}}"],
  ...["<svg>", "<table><td>", "<form>", "<template>", "</p>", "<svg><foreignObject>"],
])("%j, repeated in a template and a field, takes linear time", async (fragment) => {
  const longText = fragment.repeat(200_000 / fragment.length);
  const template = `{{furigana:cloze:Front}}{{text:Front}}{{${longText}Front}}${longText}`;
  const card = await readCardDetails([template, template], { front: `{{c1::a}}${longText}` });
  const start = performance.now();
  expect(card.front.length + card.back.length).toBeLessThan(200 * longText.length);
  expect(performance.now() - start).toBeLessThan(5000);
});
