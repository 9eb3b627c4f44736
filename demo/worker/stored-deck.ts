// Opens the bytes of `Deck.toBytes`, with timed loading, ranking and prediction.

import { Deck, type RankedCard } from "ebisu-wasm";
import { createFsrs6, createFsrs7 } from "ebisu-wasm/fsrs";

/** The first ranking of a stored deck, in a worker that has run none of the library's code. */
export interface WholeJob {
  cardCount: number;
  byteCount: number;
  readingMilliseconds: number;
  loadingMilliseconds: number;
  rankingMilliseconds: number;
}

export interface Ranking {
  weakest: RankedCard[];
  rankingMilliseconds: number;
  /** Counts of cards, in equal bins of recall. */
  histogram: number[];
  predictingMilliseconds: number;
}

export interface StoredDeck {
  getWholeJob(): WholeJob;
  rankCards(now: number): Ranking;
}

const WEAKEST_COUNT = 20;
const BIN_COUNT = 40;

function measureCall<Value>(task: () => Value): [value: Value, milliseconds: number] {
  const start = performance.now();
  return [task(), performance.now() - start];
}

/** The bytes identify an Ebisu family, but an FSRS family must be passed. It gets the published weights. */
function loadDeck(bytes: Uint8Array): Pick<Deck<unknown>, "size" | "weakest" | "predictRecall"> {
  const errors: unknown[] = [];
  for (const createFamily of [undefined, createFsrs6, createFsrs7]) {
    try {
      return createFamily ? Deck.fromBytes(bytes, createFamily()) : Deck.fromBytes(bytes);
    } catch (error) {
      errors.push(error);
    }
  }
  throw errors[0];
}

/** `now` is in the deck's own time unit. */
export async function openDeck(file: Blob, now: number): Promise<StoredDeck> {
  const start = performance.now();
  const bytes = new Uint8Array(await file.arrayBuffer());
  const readingMilliseconds = performance.now() - start;
  const [deck, loadingMilliseconds] = measureCall(() => loadDeck(bytes));
  const wholeJob = {
    cardCount: deck.size,
    byteCount: file.size,
    readingMilliseconds,
    loadingMilliseconds,
    rankingMilliseconds: measureCall(() => deck.weakest(now, WEAKEST_COUNT))[1],
  };
  const recalls = new Float32Array(deck.size);
  return {
    getWholeJob: () => wholeJob,
    rankCards(time) {
      const [weakest, rankingMilliseconds] = measureCall(() => deck.weakest(time, WEAKEST_COUNT));
      const [, predictingMilliseconds] = measureCall(() => deck.predictRecall(time, recalls));
      const histogram = Array(BIN_COUNT).fill(0);
      for (let i = 0; i < recalls.length; i++)
        histogram[Math.min(Math.floor(recalls[i] * BIN_COUNT), BIN_COUNT - 1)]++;
      return { weakest, rankingMilliseconds, histogram, predictingMilliseconds };
    },
  };
}
