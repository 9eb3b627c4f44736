// Batch updates of a deck: validation of every quiz, then blocks in which no card appears twice.

import { BLOCK_SIZE } from "../../assembly/runtime/layout";
import type { CardId } from "../checks/ids";
import {
  appendIndexToError,
  checkList,
  checkPerItem,
  getItem,
  type PerItem,
} from "../checks/lists";
import { checkInstant, checkQuiz, DEFAULT_Q0, MAX_INSTANT } from "../checks/models";
import { checkInteger, checkOptionNames, isBetween, throwTypeError } from "../checks/values";
import { QUIZ_COLUMNS } from "../families/quizzes";
import { getNumerics } from "../runtime/backend";
import { sortByRound } from "./rounds";
import type { AtomStore } from "./store";

/** The arguments of `Deck.update`, as one record. */
export interface Quiz {
  id: CardId;
  successes: number;
  total: number;
  now: number;
  q0?: number;
}

/** Quizzes as parallel lists. Each field but `indices` is one number, or one for each quiz. */
export interface IndexedQuizzes {
  /** Positions in `Deck.ids`, which may repeat. */
  indices: ArrayLike<number>;
  successes: PerItem;
  total: PerItem;
  now: PerItem;
  q0?: PerItem;
}

const LIST_NAMES = ["successes", "total", "now", "q0"] as const;

/** The values of QUIZ_COLUMNS. No list has getters, so they stay as they were validated. */
type QuizLists = [successes: PerItem, total: PerItem, now: PerItem, q0?: PerItem];

/** Returns `sortedValues`, filled with each of `values` at its position. */
function permuteValues<Values extends Float64Array | Int32Array>(
  values: ArrayLike<number>,
  positions: Int32Array,
  sortedValues: Values,
): Values {
  // Only q0 can be missing.
  for (let i = 0; i < positions.length; i++) sortedValues[positions[i]] = values[i] ?? DEFAULT_Q0;
  return sortedValues;
}

/** Applies the quizzes from `start` of `lists` to the distinct cards at `cardIndices`. */
function updateBlock(
  store: AtomStore,
  lists: (number | Float64Array)[],
  start: number,
  cardIndices: Int32Array,
): void {
  const core = getNumerics();
  const { scratchBuffer } = core;
  const rowCount = cardIndices.length;
  QUIZ_COLUMNS.forEach((offset, field) => {
    const values = lists[field];
    if (typeof values === "number") scratchBuffer.fill(values, offset, offset + rowCount);
    else scratchBuffer.set(values.subarray(start, start + rowCount), offset);
  });
  for (const column of store.sourceColumns) column.gather(scratchBuffer, cardIndices, rowCount);
  core.applyQuizzes(store.kind, rowCount, false);
  store.prepareRows(rowCount);
  for (const column of store.columns) column.scatter(core, cardIndices, rowCount, store.size);
}

/** Applies validated quizzes. */
function applyInRounds(store: AtomStore, indices: Int32Array, lists: QuizLists): void {
  const quizCount = indices.length;
  if (quizCount === 0) return;
  const [positions, roundEnds] = sortByRound(indices, store.size);
  const sortedIndices = permuteValues(indices, positions, new Int32Array(quizCount));
  const sortedLists = lists.map((values = DEFAULT_Q0) =>
    typeof values === "number"
      ? values
      : permuteValues(values, positions, new Float64Array(quizCount)),
  );
  let start = 0;
  for (const roundEnd of roundEnds) {
    while (start < roundEnd) {
      const end = Math.min(start + BLOCK_SIZE, roundEnd);
      updateBlock(store, sortedLists, start, sortedIndices.subarray(start, end));
      start = end;
    }
  }
}

function areBetween(values: PerItem, min: number, max: number): boolean {
  if (typeof values === "number") return isBetween(values, min, max);
  for (let i = 0; i < values.length; i++) if (!isBetween(values[i], min, max)) return false;
  return true;
}

function areIndices(values: ArrayLike<number>, cardCount: number): boolean {
  for (let i = 0; i < values.length; i++)
    if (!(Number.isInteger(values[i]) && isBetween(values[i], 0, cardCount - 1))) return false;
  return true;
}

/** Throws for the first invalid quiz, naming its index in `listName`. */
function checkQuizLists(
  listName: string,
  indices: ArrayLike<number>,
  [successes, total, now, q0]: QuizLists,
  cardCount: number,
): void {
  // With one trial in each quiz, the lists are independent, and faster to check one at a time.
  if (
    areIndices(indices, cardCount) &&
    areBetween(total, 1, 1) &&
    areBetween(successes, 0, 1) &&
    areBetween(now, -MAX_INSTANT, MAX_INSTANT) &&
    areBetween(q0 ?? 0, 0, 1)
  )
    return;
  let i = 0;
  try {
    for (; i < indices.length; i++) {
      checkInteger("index", indices[i], 0, cardCount - 1);
      checkQuiz(getItem(successes, i), getItem(total, i), q0 === undefined ? q0 : getItem(q0, i));
      checkInstant("now", getItem(now, i));
    }
  } catch (error) {
    throw appendIndexToError(error, listName, i);
  }
}

/** Copies each quiz during iteration, since an iterator may reuse one object or mutate the deck. */
function copyQuizzes(quizzes: Iterable<Quiz>): [ids: CardId[], lists: QuizLists] {
  const capacity = Array.isArray(quizzes) ? quizzes.length : 0;
  const ids = new Array<CardId>(capacity);
  const successes = new Array<number>(capacity);
  const total = new Array<number>(capacity);
  const now = new Array<number>(capacity);
  let q0: number[] | undefined;
  let i = 0;
  for (const quiz of quizzes) {
    if (typeof quiz !== "object" || quiz === null)
      throwTypeError(`quizzes[${i}]`, quiz, "an object");
    ids[i] = quiz.id;
    successes[i] = quiz.successes;
    total[i] = quiz.total;
    now[i] = quiz.now;
    const quizQ0 = quiz.q0;
    if (quizQ0 !== undefined) {
      q0 ??= new Array<number>(capacity);
      q0[i] = quizQ0;
    }
    i++;
  }
  ids.length = i;
  return [ids, [successes, total, now, q0]];
}

function findIndices(ids: CardId[], getCardIndex: (id: CardId) => number): Int32Array {
  const indices = new Int32Array(ids.length);
  let i = 0;
  try {
    for (; i < ids.length; i++) indices[i] = getCardIndex(ids[i]);
  } catch (error) {
    throw appendIndexToError(error, "quizzes", i);
  }
  return indices;
}

/** Implements `Deck.updateBatch`. `getCardIndex` throws for an id that is not in the deck. */
export function applyQuizList(
  store: AtomStore,
  quizzes: Iterable<Quiz>,
  getCardIndex: (id: CardId) => number,
): void {
  if (typeof quizzes?.[Symbol.iterator] !== "function")
    throwTypeError("quizzes", quizzes, "iterable");
  const [ids, lists] = copyQuizzes(quizzes);
  const indices = findIndices(ids, getCardIndex);
  checkQuizLists("quizzes", indices, lists, store.size);
  applyInRounds(store, indices, lists);
}

/** Copies an array, whose getters could change it or the deck after validation. */
function copyIfArray<Values>(values: Values): Values {
  return Array.isArray(values) ? (Array.from(values) as Values) : values;
}

/** Implements `Deck.updateByIndex`. */
export function applyIndexedQuizzes(store: AtomStore, quizzes: IndexedQuizzes): void {
  checkOptionNames(quizzes, ["indices", ...LIST_NAMES]);
  const indices = copyIfArray(quizzes.indices);
  const lists = LIST_NAMES.map((name) => copyIfArray(quizzes[name])) as QuizLists;
  const quizCount = checkList("indices", indices);
  for (const [field, name] of LIST_NAMES.entries())
    if (name !== "q0" || lists[field] !== undefined)
      checkPerItem(name, lists[field] as PerItem, quizCount);
  checkQuizLists("indices", indices, lists, store.size);
  applyInRounds(store, new Int32Array(indices), lists);
}
