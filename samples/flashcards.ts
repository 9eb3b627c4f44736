// A terminal flashcard app. Run it with `node samples/flashcards.ts DECK_FILE STATE_FILE [SYNC_URL]`.
// Each line of DECK_FILE is a question, a tab and an answer, as in spanish.tsv. The question is the
// card's id. SYNC_URL is a route of sync-server.ts, such as `http://127.0.0.1:8080/learners/me/sync`.

import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Rating, Scheduler } from "ebisu-wasm";
import { SyncClient } from "./sync-client.ts";

/** Devices that sync need equal settings, so `timeZone` is a constant and not the system's. */
const SETTINGS = { learningSteps: [1, 10], timeZone: "UTC" };
const QUEUE_OPTIONS = { newCardsPerDay: 10 };
const BUTTONS = (["Again", "Hard", "Good", "Easy"] as const).map((label) => ({
  label,
  rating: Rating[label],
}));

/** Replaces each control character and bidirectional override in `text` with U+FFFD. */
function replaceControlCharacters(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

function printLine(text: string): void {
  console.log(replaceControlCharacters(text));
}

function formatInterval(milliseconds: number): string {
  const minutes = Math.max(1, Math.round(milliseconds / 60_000));
  if (minutes < 60) return `${minutes} min`;
  return minutes < 1440 ? `${Math.round(minutes / 60)} h` : `${Math.round(minutes / 1440)} d`;
}

/** Returns the answers by question, in file order. */
function readDeck(file: string): Map<string, string> {
  const answers = new Map<string, string>();
  for (const [index, line] of readFileSync(file, "utf8").split("\n").entries()) {
    if (line.trim() === "") continue;
    const [question, answer, ...extraFields] = line.split("\t").map((field) => field.trim());
    if (!question || !answer || extraFields.length > 0)
      throw new Error(`${file}:${index + 1}: line must be a question, a tab and an answer`);
    if (answers.has(question)) throw new Error(`${file}:${index + 1}: duplicate question`);
    answers.set(question, answer);
  }
  return answers;
}

function loadState(file: string) {
  if (!existsSync(file)) return { scheduler: new Scheduler<string>(SETTINGS) };
  try {
    const { scheduler, sync } = JSON.parse(readFileSync(file, "utf8"));
    return { scheduler: Scheduler.fromJSON<string>(scheduler, SETTINGS), sync };
  } catch (error) {
    throw new Error(`${file}: invalid state: ${(error as Error).message}`);
  }
}

/** The rename is atomic, so a crash leaves `file` with either the old or the new state. */
function writeState(file: string, state: object): void {
  const temporaryFile = `${file}.${process.pid}.tmp`;
  writeFileSync(temporaryFile, JSON.stringify(state), { flush: true });
  renameSync(temporaryFile, file);
}

/** Runs until `q` or the end of stdin, and calls `saveState` after each command. */
async function studyCards(
  scheduler: Scheduler<string>,
  answers: Map<string, string>,
  saveState: () => void,
): Promise<void> {
  using terminal = createInterface({ input: process.stdin });
  const lines = terminal[Symbol.asyncIterator]();

  /** Prompts until the input is one of `commands`, `u` or `q`. */
  async function readCommand(prompt: string, commands: string[]): Promise<string> {
    while (true) {
      printLine(`${prompt} | u undo | q quit`);
      const command = (await lines.next()).value?.trim() ?? "q";
      if ([...commands, "u", "q"].includes(command)) return command;
    }
  }

  async function askCard(cardId: string): Promise<string> {
    printLine(`Q: ${cardId}`);
    const command = await readCommand("Enter show answer | b bury", ["", "b"]);
    if (command !== "") return command;
    printLine(`A: ${answers.get(cardId) ?? "(This card is not in your deck file.)"}`);
    const time = Date.now();
    const previews = scheduler.preview(cardId, time);
    const labels = BUTTONS.map(
      ({ label, rating }) => `${rating} ${label} (${formatInterval(previews[rating].due - time)})`,
    );
    return readCommand(`${labels.join(" | ")} | b bury`, ["1", "2", "3", "4", "b"]);
  }

  // `undo` also reverts `addCard`, so it is limited to the commands of this loop.
  let undoDepth = 0;
  while (true) {
    const startTime = Date.now();
    const counts = scheduler.getQueueCounts(startTime, QUEUE_OPTIONS);
    printLine(`New ${counts.new} | Learning ${counts.learning} | Review ${counts.review}`);
    const [cardId] = scheduler.queue(startTime, QUEUE_OPTIONS);
    const card = cardId === undefined ? undefined : scheduler.card(cardId);
    let command: string;
    if (card === undefined) command = await readCommand("All done for today.", []);
    else if (card.phase.endsWith("learning") && card.due > startTime) {
      const interval = formatInterval(card.due - startTime);
      command = await readCommand(`Next card in ${interval}. Enter check again`, [""]);
    } else command = await askCard(cardId);

    if (command === "q") return;
    if (command === "") continue;
    if (command === "u" && undoDepth === 0) {
      printLine("Nothing to undo.");
      continue;
    }
    const time = Date.now();
    const duration = Math.max(0, time - startTime);
    if (command === "u") scheduler.undo();
    else if (command === "b") scheduler.buryCard(cardId);
    else scheduler.review({ cardId, time, rating: Number(command) as Rating, duration });
    undoDepth += command === "u" ? -1 : 1;
    saveState();
  }
}

async function runApp(deckFile: string, stateFile: string, syncUrl?: string): Promise<void> {
  const answers = readDeck(deckFile);
  const { scheduler, sync } = loadState(stateFile);
  const client = syncUrl ? new SyncClient(scheduler, syncUrl, { state: sync }) : undefined;
  const saveState = () => writeState(stateFile, { scheduler, sync: client ?? sync });

  async function syncAndSave(): Promise<void> {
    await client?.syncCards().then(
      () => printLine("Synced."),
      (error) => printLine(`Could not sync, so working offline (${error.message}).`),
    );
    saveState();
  }

  // New cards are queued by time, so increasing times keep the file's order.
  let time = Date.now() - answers.size;
  for (const cardId of answers.keys()) scheduler.addCard({ cardId, time: time++ });
  await syncAndSave();
  await studyCards(scheduler, answers, saveState);
  await syncAndSave();
}

const [deckFile, stateFile, syncUrl, ...extraArguments] = process.argv.slice(2);
if (stateFile === undefined || extraArguments.length > 0) {
  console.error("Usage: node samples/flashcards.ts DECK_FILE STATE_FILE [SYNC_URL]");
  process.exit(2);
}
await runApp(deckFile, stateFile, syncUrl).catch((error) => {
  console.error(replaceControlCharacters(error.message));
  process.exitCode = 1;
});
