import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { text } from "node:stream/consumers";
import { Scheduler } from "ebisu-wasm";
import { expect, onTestFinished, test } from "vitest";
import { createSyncServer } from "../../samples/sync-server.js";

const MINUTE = 60_000;
const DAY = 86_400_000;
const START = Date.UTC(2026, 0, 5, 9);
const DECK = "uno\tone\ndos\ttwo\ntres\tthree\n";

function createDevice(deck = DECK) {
  const directory = mkdtempSync(join(tmpdir(), "ebisu-flashcards-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const [deckFile, stateFile] = [join(directory, "deck.tsv"), join(directory, "state.json")];
  writeFileSync(deckFile, deck);

  /** Starts the app with a clock that begins at `time` and advances 1 ms per read. */
  function spawnApp(time = START, url?: string) {
    const clock = `data:text/javascript,let time = ${time}; Date.now = () => time++;`;
    const appArguments = ["samples/flashcards.ts", deckFile, stateFile, ...(url ? [url] : [])];
    const child = spawn(process.execPath, ["--import", clock, ...appArguments]);
    onTestFinished(() => void child.kill());
    return child;
  }

  async function runApp(input: string, time?: number, url?: string) {
    const child = spawnApp(time, url);
    child.stdin.end(input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { stdout, stderr, status, questions: stdout.match(/(?<=^Q: ).*/gm) ?? [] };
  }

  const loadScheduler = () =>
    Scheduler.fromJSON(JSON.parse(readFileSync(stateFile, "utf8")).scheduler);
  return { directory, stateFile, spawnApp, runApp, loadScheduler };
}

async function startServer() {
  const database = new DatabaseSync(":memory:");
  const server = createSyncServer(database, { learningSteps: [1, 10] }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(async () => {
    if (server.listening) await server[Symbol.asyncDispose]();
    database.close();
  });
  const { port } = server.address() as AddressInfo;
  return { server, url: `http://127.0.0.1:${port}/learners/me/sync` };
}

test("introduces 10 new cards a day, in file order, across restarts", async () => {
  const device = createDevice(readFileSync("samples/spanish.tsv", "utf8"));
  const { stdout, questions } = await device.runApp("\n4\n".repeat(2));
  expect(questions).toEqual(["hola", "adiós", "gracias"]);
  expect(stdout).toContain("New 10 | Learning 0 | Review 0");
  expect(stdout).toMatch(/1 Again \(1 min\) \| 2 Hard \(6 min\) \| 3 Good \(10 min\) \| 4 Easy \(/);
  const secondRun = await device.runApp("\n4\n".repeat(8), START + MINUTE);
  expect(secondRun.questions).toHaveLength(8);
  expect(secondRun.stdout).toContain("All done for today.");
  expect((await device.runApp("", START + DAY)).stdout).toContain("New 2 | Learning 0");
});

test("does not ask a learning step before it is due", async () => {
  const device = createDevice("uno\tone\n");
  const { stdout, questions } = await device.runApp("\n3\n\n");
  expect(questions).toEqual(["uno"]);
  expect(stdout).toContain("Next card in 10 min.");
  expect((await device.runApp("", START + 11 * MINUTE)).questions).toEqual(["uno"]);
});

test("undoes reviews and burials, but not the addition of cards", async () => {
  const device = createDevice();
  const { stdout, questions } = await device.runApp("\n9\n4\nb\nu\nu\nu\nb\nq\n");
  expect(questions).toEqual(["uno", "dos", "tres", "dos", "uno", "uno", "dos"]);
  expect(stdout).toContain("Nothing to undo.");
  expect(device.loadScheduler().queue(START + MINUTE)).toEqual(["dos", "tres"]);
  expect((await device.runApp("", START + DAY)).stdout).toContain("New 3");
});

test("saves each review by replacing the state file, so SIGKILL loses nothing", async () => {
  const device = createDevice();
  const child = device.spawnApp();
  let stdout = "";
  child.stdout.on("data", (chunk) => {
    stdout += chunk;
  });
  await expect.poll(() => stdout, { timeout: 10_000 }).toContain("Q: uno");
  const initialInode = statSync(device.stateFile).ino;
  child.stdin.write("\n4\n");
  await expect.poll(() => stdout, { timeout: 10_000 }).toContain("Q: dos");
  child.kill("SIGKILL");
  await once(child, "close");
  expect(device.loadScheduler().card("uno")?.reviews).toBe(1);
  expect(statSync(device.stateFile).ino).not.toBe(initialInode);
  expect(readdirSync(device.directory).toSorted()).toEqual(["deck.tsv", "state.json"]);
});

test("replaces control characters in card text", async () => {
  const { stdout } = await createDevice("a\x1b[2J\rb\tc\x07\x9b\u202ed\r\n").runApp("\n");
  expect(stdout).toContain("Q: a\ufffd[2J\ufffdb\n");
  expect(stdout).toContain("A: c\ufffd\ufffd\ufffdd\n");
});

test.each([
  ["uno\tone\ndos\n", "deck.tsv:2: line must be"],
  ["uno\tone\n\nuno\t1\n", "deck.tsv:3: duplicate question"],
])("rejects the deck %j", async (deck, expectedError) => {
  const { status, stderr } = await createDevice(deck).runApp("");
  expect(status).toBe(1);
  expect(stderr).toContain(expectedError);
});

test("does not overwrite a corrupt state file", async () => {
  const device = createDevice();
  writeFileSync(device.stateFile, "{");
  const { status, stderr } = await device.runApp("");
  expect(status).toBe(1);
  expect(stderr).toContain("state.json: invalid state");
  expect(readFileSync(device.stateFile, "utf8")).toBe("{");
});

test("two devices converge through the sample server, after one was offline", async () => {
  const [{ url }, stoppedServer] = [await startServer(), await startServer()];
  await stoppedServer.server[Symbol.asyncDispose]();
  const [phone, laptop] = [createDevice(), createDevice()];
  await phone.runApp("\n4\n", START, url);
  const offlineRun = await phone.runApp("b\n", START + MINUTE, stoppedServer.url);
  expect(offlineRun).toMatchObject({ status: 0, questions: ["dos", "tres"] });
  expect(offlineRun.stdout).toContain("working offline");
  const laptopRun = await laptop.runApp("\n4\n", START + 2 * MINUTE, url);
  expect(laptopRun.questions).toEqual(["dos", "tres"]);
  await phone.runApp("", START + 3 * MINUTE, url);
  await laptop.runApp("", START + 4 * MINUTE, url);
  const cardIds = ["uno", "dos", "tres"];
  const rows = phone.loadScheduler().exportCards(cardIds);
  expect(rows.map((row) => row.reviews)).toEqual([1, 1, 0]);
  expect(laptop.loadScheduler().exportCards(cardIds)).toEqual(rows);
}, 30_000);
