import { type Command, Option } from "commander";
import { formatPercent } from "../../data/text";
import { FAMILIES } from "../../evaluation/families";
import { type RankedLogCard, rankByFamily } from "../../evaluation/rank";
import { ankiSearch } from "../../logs/anki/search";
import {
  addSnapshotOptions,
  createIntegerParser,
  LOG_ARGUMENT_HELP,
  type SnapshotOptions,
} from "../options";
import { printDiagnostic, printJson, printTable } from "../output";
import { buildScheduler, type LogSnapshot, loadSnapshot } from "../snapshot";

interface RankOptions extends SnapshotOptions {
  top: number;
  model: string;
  search?: boolean;
  leeches?: boolean;
  minLapses?: number;
}

type ListedCard = RankedLogCard & { due?: number; lapses?: number };

async function findLeeches(
  snapshot: LogSnapshot,
  { minLapses, top }: RankOptions,
): Promise<ListedCard[]> {
  const scheduler = await buildScheduler(snapshot);
  const ids = scheduler.findLeeches({ minLapses });
  if (ids.length === 0)
    printDiagnostic("No active card is a leech. --min-lapses sets the threshold.");
  return ids.slice(0, top).map((id) => ({
    lastReview: 0,
    ...scheduler.card(id),
    id,
    recall: scheduler.recall(id, snapshot.time),
  }));
}

async function findWeakest(snapshot: LogSnapshot, options: RankOptions): Promise<ListedCard[]> {
  const { log, time, exam, isSelected } = snapshot;
  const { model, top } = options;
  if (model !== "scheduler") return rankByFamily(FAMILIES[model], log, time, top, isSelected);
  const scheduler = await buildScheduler(
    snapshot,
    exam === undefined ? { time, count: top } : undefined,
  );
  const cards =
    exam === undefined
      ? scheduler.weakest(time, top)
      : scheduler
          .queue(time, { exam, limit: top })
          .map((id) => ({ id, recall: scheduler.recall(id, time) }));
  return cards.map((card) => ({ lastReview: 0, ...scheduler.card(card.id), ...card }));
}

async function runRank(file: string, options: RankOptions): Promise<void> {
  const { exam, leeches, model } = options;
  if ((exam !== undefined || leeches) && model !== "scheduler") {
    throw new RangeError(
      `${leeches ? "--leeches" : "--exam"} needs the scheduler, but --model is ${model}`,
    );
  }
  const snapshot = await loadSnapshot(file, options);
  const { details } = snapshot.log;
  const toIsoString = (time?: number): string | undefined =>
    time === undefined ? time : new Date(time).toISOString();
  const listedCards = await (leeches ? findLeeches : findWeakest)(snapshot, options);
  const cards = listedCards.map(({ id, recall, lastReview, due, lapses }) => {
    const { deck, deckId, noteId, front, back } = details?.(id) ?? {};
    return {
      id,
      recall,
      lastReview: toIsoString(lastReview),
      due: toIsoString(due),
      lapses: leeches ? lapses : undefined,
      deck,
      deckId,
      noteId,
      front,
      back,
    };
  });
  if (options.search) {
    const search = ankiSearch(cards.map(({ id }) => id));
    return options.json ? printJson({ search }) : console.log(search);
  }
  if (options.json) return printJson(cards);
  printTable([
    [
      "Recall",
      "Card",
      "Last review",
      ...(leeches ? ["Lapses"] : []),
      ...(details ? ["Deck", "Front"] : []),
    ],
    ...cards.map(({ id, recall, lastReview = "", lapses = 0, deck = "", front = "" }) => [
      formatPercent(recall),
      id,
      lastReview.slice(0, 10),
      ...(leeches ? [lapses] : []),
      ...(details ? [deck, front] : []),
    ]),
  ]);
}

export function addRankCommand(program: Command): Command {
  const models = ["scheduler", ...Object.keys(FAMILIES)];
  return addSnapshotOptions(program.command("rank"))
    .description("list the cards that are most likely forgotten")
    .argument("<file>", LOG_ARGUMENT_HELP)
    .option("--top <count>", "how many cards to list", createIntegerParser(1), 20)
    .option("--search", "print them as a search to paste into Anki")
    .addOption(
      new Option("--leeches", "list the cards that lapse most often instead").conflicts("exam"),
    )
    .addOption(
      new Option("--min-lapses <count>", "the lapses that make a leech (default: 8)")
        .argParser(createIntegerParser(1))
        .implies({ leeches: true })
        .conflicts("exam"),
    )
    .addOption(
      new Option("--model <name>", "the memory model").choices(models).default("scheduler"),
    )
    .action(runRank);
}
