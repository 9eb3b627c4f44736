import { BLOCK_BITS, LAST_REVIEW, RESULT } from "../../assembly/runtime/layout";
import { type CardId, checkId } from "../checks/ids";
import { isFloat32Array, type RecallArray, resolveOutputArray } from "../checks/lists";
import { checkInstant } from "../checks/models";
import {
  checkBetween,
  checkFraction,
  checkInteger,
  describeValue,
  throwTypeError,
} from "../checks/values";
import type { Codec } from "../families/codec";
import { ensembleCodec } from "../families/ensemble";
import type { Given, Storable } from "../families/family";
import { powerLawCodec } from "../families/power-law";
import { writeQuiz } from "../families/quizzes";
import { split3Codec } from "../families/split3";
import { v2Codec } from "../families/v2";
import { argsort } from "../math/argsort";
import { getNumerics } from "../runtime/backend";
import { mapBlocks } from "../runtime/blocks";
import type { ColumnStore, StoreProvider } from "../store/column-store";
import { IdIndex } from "../store/id-index";
import { estimateRecalls, predictRecalls, type RecallKernel } from "../store/search";
import { selectBelow, selectWeakest } from "../store/top-k";
import { type DeckColumns, loadCards } from "./bulk-input";
import type { RankedCard } from "./ranking";
import { ColumnScanner } from "./scan";
import { decodeDeck, encodeDeck } from "./serialization";
import { AtomStore } from "./store";
import { applyIndexedQuizzes, applyQuizList, type IndexedQuizzes, type Quiz } from "./updates";

/** An Ebisu family, the "ebisu-wasm/v2" module, or a family from "ebisu-wasm/fsrs". */
export type DeckFamily<Model> = Storable<Model> | StoreProvider<Model>;

export interface DeckCard<Model> {
  model: Model;
  lastReview: number;
}

export type { IndexedQuizzes, Quiz };

/**
 * Many cards of one family, predicted and ranked together. Times are in the models' unit, from a
 * fixed origin. An invalid argument throws a RangeError or TypeError, and changes nothing.
 * @example new Deck(split3).set("hola", split3.initModel({ halflife: 24 }), 0).weakest(12, 1);
 */
export class Deck<Model> {
  private readonly cards: ColumnStore<Model>;
  private idIndex = new IdIndex();
  private idSnapshot: readonly CardId[] | undefined;

  /** Throws a TypeError unless `family` is a model family or the "ebisu-wasm/v2" module. */
  constructor(family: DeckFamily<Model>) {
    const { codec, createStore } = (family ?? {}) as Storable<Model> & StoreProvider<Model>;
    if (typeof (createStore ?? codec?.write) !== "function")
      throwTypeError("family", family, "split3, ensemble, powerLaw, v2 or an FSRS family");
    this.cards = createStore?.() ?? new AtomStore(codec);
  }

  /**
   * Builds a deck from parallel lists, much faster than `set` for each card. Throws for an invalid
   * card, a duplicate id, or lists of different lengths.
   * @example Deck.from(v2, { ids: ["a", "b"], models: Float64Array.of(4, 4, 24, 3, 3, 6), lastReviews: 0 });
   */
  static from<Model>(family: DeckFamily<Model>, cards: DeckColumns<NoInfer<Model>>): Deck<Model> {
    const deck = new Deck(family);
    deck.idIndex = loadCards(deck.cards, cards);
    return deck;
  }

  /**
   * Deserializes the output of `toBytes`. An FSRS deck requires `family`. Throws a RangeError if
   * `bytes` is corrupt, has a newer version, or does not match `family`.
   */
  static fromBytes<Model = unknown>(bytes: Uint8Array, family?: DeckFamily<Model>): Deck<Model> {
    let deck = family === undefined || family === null ? undefined : new Deck(family);
    const [name, load] = decodeDeck(bytes, deck?.cards);
    const codecs = [split3Codec, ensembleCodec, powerLawCodec, v2Codec] as Codec<Model>[];
    const codec = codecs.find((candidate) => candidate.name === name);
    deck ??= codec && new Deck({ codec });
    if (deck === undefined || deck.cards.name !== name)
      throw new RangeError(`bytes contain a ${name} deck, but family is ${deck?.cards.name}`);
    deck.idIndex = load(deck.cards);
    return deck;
  }

  /** The store of an Ebisu family. Throws for a family that has no quiz updates. */
  private get store(): AtomStore<Model> {
    if (this.cards instanceof AtomStore) return this.cards;
    throw new TypeError(
      `${this.cards.name} decks do not support quiz updates: call set with the new model`,
    );
  }

  /** The number of cards. */
  get size(): number {
    return this.cards.size;
  }

  /**
   * The ids in `predictRecall` order: insertion order, except that `delete` moves the last card to
   * the freed index.
   */
  get ids(): readonly CardId[] {
    this.idSnapshot ??= Object.freeze(this.idIndex.ids.slice());
    return this.idSnapshot;
  }

  /** Whether the card is in the deck. 1 and "1" are different cards. */
  has(id: CardId): boolean {
    return this.idIndex.get(id) !== undefined;
  }

  /** A copy of the card, or undefined. */
  get(id: CardId): DeckCard<Model> | undefined {
    const index = this.idIndex.get(id);
    if (index === undefined) return undefined;
    const { cards } = this;
    cards.loadRow(index);
    return { model: cards.readModel(0), lastReview: cards.lastReviews.get(index) };
  }

  /**
   * Adds a card, or replaces the one with this id. `lastReview` is in the model's unit of time.
   * Throws for an invalid id, model or time, and above 16,000,000 cards.
   */
  set(id: CardId, model: Given<Model>, lastReview: number): this {
    const { cards } = this;
    checkId("id", id);
    cards.writeModel(model);
    cards.getModule().scratchBuffer[LAST_REVIEW] = checkInstant("lastReview", lastReview);
    const index = this.idIndex.get(id) ?? this.idIndex.add(id);
    if (index === this.size) this.idSnapshot = undefined;
    cards.prepareModel();
    cards.storeRow(index);
    return this;
  }

  /** Removes the card `id`. Returns true if it existed. */
  delete(id: CardId): boolean {
    const index = this.idIndex.get(id);
    if (index === undefined) return false;
    this.idIndex.remove(index);
    this.idSnapshot = undefined;
    this.cards.remove(index);
    return true;
  }

  /** Each id with a copy of its card, in the order of `ids`. */
  *[Symbol.iterator](): IterableIterator<[CardId, DeckCard<Model>]> {
    for (const id of this.ids) {
      const card = this.get(id);
      if (card !== undefined) yield [id, card];
    }
  }

  /**
   * Every card's recall probability at `now`, in the order of `ids`. A Float32Array as `out` is
   * filled faster, to within 1e-5. Throws if `out` is too short.
   */
  predictRecall(now: number, out?: Float64Array): Float64Array;
  predictRecall(now: number, out: Float32Array): Float32Array;
  predictRecall(now: number, out?: RecallArray): RecallArray {
    const recalls = resolveOutputArray(out, this.size, true);
    const kernel = this.createKernel(now);
    return isFloat32Array(recalls)
      ? estimateRecalls(kernel, recalls)
      : predictRecalls(kernel, recalls);
  }

  /**
   * The time at which each card's recall falls to `recall`, on the time axis of `lastReview` and in the
   * order of `ids`. Throws unless `recall` is between 0 and 1.
   */
  dueTimes(recall: number, out?: Float64Array): Float64Array {
    checkFraction("recall", recall);
    if (this.cards.computeDueTimes)
      return this.cards.computeDueTimes(recall, resolveOutputArray(out, this.size));
    const core = getNumerics();
    const { scratchBuffer } = core;
    const scanner = new ColumnScanner(
      this.store,
      this.store.columns.filter((column) => !column.isFloat32),
    );
    return mapBlocks(scratchBuffer, resolveOutputArray(out, this.size), (start, rowCount) => {
      scanner.loadBlock(start >> BLOCK_BITS);
      core.computeDecayTimes(this.store.kind, rowCount, recall, true);
      for (let row = 0; row < rowCount; row++)
        scratchBuffer[RESULT + row] += scratchBuffer[LAST_REVIEW + row];
    });
  }

  /**
   * All cards, by ascending recall. Ties keep the order of `ids`. Throws unless `now` is finite.
   */
  rank(now: number): RankedCard[] {
    const { ids } = this.idIndex;
    return selectWeakest(this.createKernel(now), this.size, this.size, (index, recall) => ({
      id: ids[index],
      recall,
    }));
  }

  /** The order of `rank` as indices into `ids`, without allocating an object per card. */
  order(now: number): Int32Array {
    return argsort(this.predictRecall(now));
  }

  /**
   * The first `k` cards of `rank`, without a full sort. Throws unless `k` is a non-negative
   * integer.
   */
  weakest(now: number, k: number): RankedCard[] {
    checkInteger("k", k, 0, Infinity);
    return selectWeakest(this.createKernel(now), this.size, k, (index, recall) =>
      this.createRankedCard(index, recall),
    );
  }

  /** The cards of `rank` whose recall is below `recall`. Throws unless `recall` is from 0 to 1. */
  below(now: number, recall: number): RankedCard[] {
    checkBetween("recall", recall, 0, 1);
    return selectBelow(this.createKernel(now), this.size, recall, (index, cardRecall) =>
      this.createRankedCard(index, cardRecall),
    );
  }

  /**
   * Applies a quiz taken at `now`, or at the card's last review if that is later. Throws for an invalid
   * quiz, or an id that is not in the deck.
   * @example deck.update("hola", 1, 1, 30); // passed 1 of 1, at hour 30
   */
  update(id: CardId, successes: number, total: number, now: number, q0?: number): this {
    const core = getNumerics();
    const index = this.getCardIndex(id);
    writeQuiz(core.scratchBuffer, 0, successes, total, checkInstant("now", now), q0);
    this.store.loadRow(index);
    core.applyQuizzes(this.store.kind, 1, false);
    this.store.prepareRows(1);
    this.store.storeRow(index);
    return this;
  }

  /** Calls `update` for each of `quizzes` in order. If any is invalid, throws and applies none. */
  updateBatch(quizzes: Iterable<Quiz>): this {
    applyQuizList(this.store, quizzes, (id) => this.getCardIndex(id));
    return this;
  }

  /**
   * `updateBatch` for cards given by their indices in `ids`, with no object or id lookup per quiz.
   * @example deck.updateByIndex({ indices: [0, 2], successes: [1, 0], total: 1, now: 30 });
   */
  updateByIndex(quizzes: IndexedQuizzes): this {
    applyIndexedQuizzes(this.store, quizzes);
    return this;
  }

  /** Serializes the deck in a versioned, checksummed format that `Deck.fromBytes` reads. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return encodeDeck(this.cards, this.idIndex);
  }

  private createKernel(now: number): RecallKernel {
    return this.cards.createKernel(checkInstant("now", now));
  }

  private createRankedCard(index: number, recall: number): RankedCard {
    return { id: this.idIndex.getId(index), recall };
  }

  private getCardIndex(id: CardId): number {
    const index = this.idIndex.get(checkId("id", id));
    if (index === undefined) throw new RangeError(`id ${describeValue(id)} is not in the deck`);
    return index;
  }
}
