// Mutates valid inputs at random, and reports every outcome that is neither a valid result nor a
// validation error. fuzz.test.ts runs this in a process with memory and time limits.

import { readFileSync } from "node:fs";
import { Deck, ensemble, Scheduler } from "ebisu-wasm";
import { fit, readTraces } from "ebisu-wasm/fit";
import { readReviews } from "ebisu-wasm/logs";
import { fitTracer, loadTracer, readInteractions } from "ebisu-wasm/tracing";
import { parquetWriteBuffer } from "hyparquet-writer";
import { createRandom } from "../../toolkit/data/random";
import { renderBack, renderFront } from "../../toolkit/logs/anki/card-text";
import { simulateLog, toCsv } from "../../toolkit/reviews/simulated-log";
import { createContainers, DAY, T0 } from "./anki";

const random = createRandom(Number(process.env.SEED ?? 1));
const runCount = Number(process.env.RUNS ?? 300);
const pickRandom = (list) => list[Math.floor(list.length * random())];

const BYTE_TOKENS = [
  '"',
  ",",
  ";",
  "\n",
  "\r",
  "-",
  ".",
  "e9",
  "{",
  "]",
  "null",
  "\0",
  "9".repeat(30),
  "\xff\xff\xff\xff",
];
const JSON_VALUES = [
  null,
  undefined,
  -1,
  0,
  0.5,
  4,
  14,
  -14,
  1e6,
  1e9,
  9e12,
  -9e12,
  1e300,
  -1e300,
  "x",
  "",
  true,
  [],
  {},
  [null],
];

function mutateBytes(originalBytes) {
  let bytes = Buffer.from(originalBytes);
  for (let editCount = 1 + Math.floor(3 * random() ** 2); editCount > 0; editCount--) {
    // Bias offsets towards both ends, where file headers and archive directories are.
    const offset = Math.floor(
      bytes.length * pickRandom([random(), random() ** 4, 1 - random() ** 4]),
    );
    const token = Buffer.from(pickRandom(BYTE_TOKENS), "latin1");
    const deleteCount = pickRandom([
      0,
      1,
      token.length,
      token.length,
      Math.floor(bytes.length * random()),
    ]);
    if (random() < 0.4) bytes[offset] ^= 1 << Math.floor(8 * random());
    else
      bytes = Buffer.concat([
        bytes.subarray(0, offset),
        token,
        bytes.subarray(offset + deleteCount),
      ]);
  }
  return bytes;
}

function mutateJson(value) {
  const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
  if (keys.length === 0 || random() < 0.1) return pickRandom(JSON_VALUES);
  const key = pickRandom(keys);
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
    [key]: mutateJson(value[key]),
  });
}

/** Rewrites the deck checksum, so that a mutation reaches the validation that follows it. */
function recomputeChecksum(bytes) {
  const alignedBytes = Buffer.concat([bytes], Math.max(bytes.length - (bytes.length % 8), 16));
  let state = alignedBytes.length;
  for (let offset = 12; offset < alignedBytes.length; offset += 4) {
    state = Math.imul(state ^ alignedBytes.readInt32LE(offset), 0x9e3779b1);
    state ^= state >>> 15;
  }
  alignedBytes.writeInt32LE(state, 8);
  return alignedBytes;
}

const isProbability = (p) => p >= 0 && p <= 1;
const reviews = simulateLog({ cards: 6, days: 20 });
const endTime = reviews.at(-1).time + 9e7;

async function isLogValid(bytes, options) {
  const log = await readReviews(bytes, options);
  for (const id of log.cardIds) log.details?.(id).front;
  return [...log].every(
    ({ time, rating, duration = 0 }, i, parsedReviews) =>
      time >= (parsedReviews[i - 1]?.time ?? -1e13) &&
      [1, 2, 3, 4].includes(rating) &&
      duration >= 0,
  );
}

function isSchedulerValid(scheduler) {
  const ids = scheduler.ids.slice(0, 3);
  // The first review is out of order, so that the card replays its buffered reviews.
  const dueTimes = [endTime - 5 * DAY, endTime, endTime].map(
    (time, i) => scheduler.review({ cardId: ids[i] ?? 0, time, rating: i + 1, duration: 900 }).due,
  );
  const queryTime = endTime + 1e9;
  try {
    // The state that it serializes next must also load.
    const reloadedScheduler = Scheduler.fromJSON(JSON.parse(JSON.stringify(scheduler)));
    const [{ finalRecall }] = reloadedScheduler.forecast({
      from: endTime,
      days: 2,
      reviewsPerDay: 1,
      exam: queryTime,
    });
    const recalls = [
      ...reloadedScheduler.weakest(queryTime, 9).map(({ recall }) => recall),
      ...reloadedScheduler.predictRecall(queryTime),
      finalRecall,
    ];
    return (
      dueTimes.every(Number.isFinite) &&
      recalls.every(isProbability) &&
      reloadedScheduler.queue(queryTime, { limit: 1 }).every((id) => reloadedScheduler.has(id))
    );
  } catch (error) {
    throw new Error(`error after a successful load:\n${error.message}`);
  }
}

const areMutatedRowsValid = (rows, key) =>
  isSchedulerValid(new Scheduler({ ...rows, [key]: mutateJson(rows[key]) }));

const MARKUP_TOKENS =
  `{{ }} {{Front}} {{Back}} {{cloze:Front}} {{furigana:text:Front}} {{type:cloze:Back}} {{#Front}} {{^Back}} {{/Front}} {{c1:: {{c1,2:: ::
::image-occlusion: {{=<% %>=}} <% <!-- --> <script> </script> <style < > <img src=" <br> &amp &#x [sound: [ ] a[b] " \u202e \0 1, x`.split(
    /[ \n]/,
  );

/** One time in ten, repeats a fragment 20,000 times, so that a superlinear parser times out. */
function generateMarkup() {
  const generateFragment = () =>
    Array.from(
      { length: 1 + 4 * random() },
      () => pickRandom(MARKUP_TOKENS) + pickRandom(["", "", " "]),
    ).join("");
  return [
    generateFragment(),
    generateFragment().repeat(random() < 0.1 ? 20_000 : 1),
    generateFragment(),
  ].join("");
}

function isRenderedCardValid() {
  const noteType = {
    name: "Note",
    fieldNames: new Map([
      [0, "Front"],
      [1, "Back"],
    ]),
    templates: new Map([
      [0, { name: "Card", question: generateMarkup(), answer: generateMarkup() }],
    ]),
  };
  const card = {
    id: 1,
    deck: "a::b",
    ordinal: pickRandom([0, 1]),
    noteType,
    fieldValues: [generateMarkup(), generateMarkup()],
    tags: [],
    flag: 0,
  };
  return [renderFront(card), renderBack(card)].every((text) => !/[\p{Cc}\u202e]/u.test(text));
}

const deck = new Deck(ensemble);
for (const id of [1, "two", 3])
  deck.set(id, ensemble.initModel({ firstHalflife: 9, numAtoms: deck.size + 1 }), 0);
const interactions = Array.from({ length: 300 }, (_, i) => ({
  userId: i % 9,
  itemId: i % 7,
  skillId: i % 2,
  time: i,
  correct: i % 3 > 0,
}));
const tracer = (await fitTracer(interactions, { depth: 2, rounds: 3 })).toJSON();
const settings = {
  fuzzSeed: 1,
  learningSteps: [1, 10],
  decks: { a: { retention: 0.8, relearningSteps: [] } },
  balance: true,
  weekdays: [1, 1, 1, 1, 1, 0.5, 0],
  holidays: [{ from: endTime, to: endTime + 9 * DAY }],
};
const entries = [
  ...reviews.map((review) => ({
    ...review,
    deckId: "a",
    noteId: review.cardId >> 1,
    retention: 0.85,
  })),
  { cardId: 2, time: endTime - 2 * DAY, event: "reset" },
  { cardId: 3, time: endTime - 1, event: "setDue", due: endTime + DAY },
];
const state = new Scheduler({ ...settings, parameters: await fit(reviews) })
  .replay(entries)
  .toJSON();
const version1State = JSON.parse(readFileSync("test/fixtures/v1/scheduler.json", "utf8"));
version1State.cards.length = 3;
const extractRows = ({ parameters, learner, cards }) => ({
  parameters,
  learner,
  cards: cards.slice(0, 3),
});
const importedCard = {
  cardId: 1,
  lastReview: endTime - 9 * DAY,
  due: endTime,
  stability: 9,
  difficulty: 5,
  ease: 2,
  reviews: 5,
  lapses: 1,
};
const anki = createContainers({ cards: [{ id: 1, front: "<b>a</b>" }], revlog: [[T0, 1, 3, 0]] });
const [database, wal] = ["", "-wal"].map((suffix) =>
  readFileSync(`test/fixtures/open.anki2${suffix}`),
);
const columnData = Object.entries({
  card_id: [1, 1],
  day_offset: [0, 2],
  rating: [3, 1],
  elapsed_seconds: [-1, 172800],
});
const parquet = parquetWriteBuffer({
  columnData: columnData.map(([name, data]) => ({ name, data })),
});
const TRACES =
  "p_recall,delta,history_seen,history_correct,session_seen,session_correct,user_id,lexeme_string\n0.5,900,4,3,2,1,u,x\n";

const targets = {
  deck: () =>
    Deck.fromBytes(recomputeChecksum(mutateBytes(deck.toBytes())))
      .predictRecall(5)
      .every(isProbability),
  scheduler: () =>
    isSchedulerValid(Scheduler.fromJSON(mutateJson(pickRandom([state, version1State])))),
  cards: () => areMutatedRowsValid(extractRows(state), "cards"),
  learner: () => areMutatedRowsValid(extractRows(state), pickRandom(["learner", "parameters"])),
  "cards of version 1": () => areMutatedRowsValid(extractRows(version1State), "cards"),
  "learner of version 1": () =>
    areMutatedRowsValid(extractRows(version1State), pickRandom(["learner", "parameters"])),
  events: () => isSchedulerValid(new Scheduler(settings).replay(mutateJson(entries.slice(-4)))),
  import: () => {
    const scheduler = new Scheduler();
    scheduler.importCard(mutateJson(importedCard));
    return isSchedulerValid(scheduler);
  },
  templates: isRenderedCardValid,
  tracer: async () =>
    (await (await loadTracer(mutateJson(tracer))).replay(interactions.slice(0, 20))).every(
      isProbability,
    ),
  csv: () => isLogValid(mutateBytes(toCsv(reviews))),
  json: () => isLogValid(mutateBytes(JSON.stringify(reviews))),
  "JSON values": () => isLogValid(Buffer.from(JSON.stringify(mutateJson(reviews)) ?? "")),
  "JSON Lines": () =>
    isLogValid(mutateBytes(reviews.map((review) => JSON.stringify(review)).join("\n"))),
  anki: () => isLogValid(mutateBytes(pickRandom(Object.values(anki)))),
  wal: () => isLogValid(database, { wal: mutateBytes(wal) }),
  parquet: () => isLogValid(mutateBytes(parquet)),
  traces: async () => (await readTraces(mutateBytes(TRACES))).recall.every(isProbability),
  interactions: async () =>
    (await readInteractions(mutateBytes("user_id,item_id,timestamp,correct\n1,2,3,1\n")))
      .interactions.length > 0,
};

// JavaScript engine messages, which indicate a missing validation check.
const ENGINE_ERROR_PATTERN =
  /Cannot read|Cannot convert|Cannot destructure|is not a function|not iterable|outside the bounds|out of bounds|Invalid (typed )?array|allocation failed|Maximum call|\n/;

const failures = new Set();
for (const validState of [state, version1State]) {
  if (!isSchedulerValid(Scheduler.fromJSON(validState)))
    failures.add("invalid result for an unmutated state");
}
for (const [name, runTarget] of Object.entries(targets)) {
  if (!name.match(process.env.ONLY ?? "")) continue;
  for (let run = 0; run < runCount; run++) {
    try {
      if (!(await runTarget())) failures.add(`${name}: invalid result`);
    } catch (error) {
      // Ignore a dependency's message, which may follow in parentheses.
      if (
        !(error instanceof Error) ||
        ENGINE_ERROR_PATTERN.test(error.message.replace(/corrupt \(.*/, ""))
      )
        failures.add(`${name}: ${error.message ?? error}`);
    }
  }
}
console.log(JSON.stringify([...failures]));
