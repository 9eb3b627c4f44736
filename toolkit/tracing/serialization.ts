// Serializes a tracer to JSON, and validates and deserializes it.

import { type CardId, checkId } from "../../bindings/checks/ids";
import { checkList } from "../../bindings/checks/lists";
import {
  checkBetween,
  checkInteger,
  checkObject,
  describeValue,
  throwTypeError,
} from "../../bindings/checks/values";
import { MAX_DEPTH } from "../../bindings/trees/limits";
import { IdInterner } from "../data/id-interner";
import { checkNumbers, checkVersion } from "../data/stored";
import { ABILITY_COUNTERS_LENGTH, AbilityCounters, COUNTERS_LENGTH, Counters } from "./counters";
import { FEATURE_COUNT } from "./features";
import type { Forest } from "./forest";
import { History, type Observation } from "./history";
import { EMBEDDING_SIZE, type ItemStatistics, PAIR_WINDOW } from "./item-statistics";
import { type Architecture, checkArchitecture, getWeightShapes } from "./sequence/architecture";
import { loadJax, SequenceModel } from "./sequence/model";
import { EMBEDDING_WIDTHS, getCategoryCounts, INPUT_COUNT, TOKEN_LENGTH } from "./sequence/tokens";
import type { LearnerState, TracerState } from "./state";

const FORMAT_VERSION = 2;

export interface SavedLearner {
  id: CardId;
  overall: number[];
  taste: number[];
  latest: number[];
  lastSkill: number;
  /** Each row is a skill or item index, followed by its counters. */
  skills: number[][];
  items: number[][];
  /**
   * The current bundle's observations, not yet applied to the counters: [item, skill, outcome,
   * time?].
   */
  waiting: number[][];
  bundle?: string | number;
  tokens: number[][];
  firstPosition: number;
}

export interface SavedTracer {
  version: number;
  items: CardId[];
  skills: CardId[];
  statistics: { base: number; pairs: number[][] } & Record<
    Exclude<keyof ItemStatistics, "base" | "pairs">,
    number[]
  >;
  forest?: Forest;
  sequence?: Architecture & { tables: number[][]; matrices: number[][] };
  sequenceShare: number;
  hasExactTimes: boolean;
  learners: SavedLearner[];
}

const toArray = (values: ArrayLike<number>): number[] => Array.from(values);
const serializeCounters = (countersByKey: Map<number, Counters>): number[][] =>
  Array.from(countersByKey, ([key, counters]) => [key, ...counters.toArray()]);
const serializeObservation = ({ item, skill, correct, time }: Observation): number[] =>
  Number.isNaN(time) ? [item, skill, correct] : [item, skill, correct, time];

export function serializeTracer({
  items,
  skills,
  statistics,
  forest,
  sequence,
  sequenceShare,
  hasExactTimes,
  learners,
}: TracerState): SavedTracer {
  const { base, pairs, ...columns } = statistics;
  const columnEntries = Object.entries(columns).map(([name, column]) => [name, toArray(column)]);
  const weights = sequence?.weights;
  return {
    version: FORMAT_VERSION,
    items: [...items.ids],
    skills: [...skills.ids],
    statistics: { base, pairs: [...pairs], ...Object.fromEntries(columnEntries) },
    forest: structuredClone(forest),
    sequence: weights && {
      ...weights,
      tables: weights.tables.map(toArray),
      matrices: weights.matrices.map(toArray),
    },
    sequenceShare,
    hasExactTimes,
    learners: Array.from(learners, ([id, { history, tokens, firstPosition }]) => ({
      id,
      overall: history.overall.toArray(),
      taste: toArray(history.embeddingSum),
      latest: toArray(history.recentKeys),
      lastSkill: history.lastSkill,
      skills: serializeCounters(history.skills),
      items: serializeCounters(history.items),
      waiting: history.pendingObservations.map(serializeObservation),
      bundle: history.bundle,
      tokens: tokens.map(toArray),
      firstPosition,
    })),
  };
}

function loadRows(name: string, rows: number[][], width: number): number[][] {
  checkList(name, rows);
  return Array.from(rows, (row) => checkNumbers(name, row, width, 1e16));
}

function loadIds(name: string, ids: CardId[]): IdInterner {
  checkList(name, ids);
  const checkedIds = Array.from(ids, (id) => checkId(name, id));
  const interner = new IdInterner(checkedIds);
  const duplicateId = checkedIds.find((id, index) => id !== interner.ids[index]);
  if (duplicateId !== undefined)
    throw new RangeError(`duplicate id ${describeValue(duplicateId)} in ${name}`);
  return interner;
}

function loadStatistics(saved: SavedTracer["statistics"]): ItemStatistics {
  checkObject("statistics", saved);
  const itemCount = checkList("statistics.itemEase", saved.itemEase);
  const loadColumn = (
    name: Exclude<keyof ItemStatistics, "base" | "pairs">,
    length: number,
  ): Float64Array =>
    Float64Array.from(checkNumbers(`statistics.${name}`, saved[name], length, 1e9));
  return {
    base: checkBetween("statistics.base", saved.base, -100, 100),
    skillEase: loadColumn("skillEase", checkList("statistics.skillEase", saved.skillEase)),
    itemEase: loadColumn("itemEase", itemCount),
    itemAnswers: loadColumn("itemAnswers", itemCount),
    itemLag: loadColumn("itemLag", itemCount),
    embeddings: loadColumn("embeddings", EMBEDDING_SIZE * itemCount),
    pairs: new Map(loadRows("statistics.pairs", saved.pairs, 2) as [number, number][]),
  };
}

function loadForest(saved: Forest): Forest {
  checkObject("forest", saved);
  const splitCount = (1 << checkInteger("forest.depth", saved.depth, 1, MAX_DEPTH)) - 1;
  const treeCount = Math.ceil(checkList("forest.features", saved.features) / splitCount);
  return {
    base: checkBetween("forest.base", saved.base, -100, 100),
    depth: saved.depth,
    features: checkNumbers("forest.features", saved.features, treeCount * splitCount).map(
      (feature) => checkInteger("forest.features", feature, 0, FEATURE_COUNT - 1),
    ),
    thresholds: checkNumbers("forest.thresholds", saved.thresholds, treeCount * splitCount),
    leaves: checkNumbers("forest.leaves", saved.leaves, treeCount * (splitCount + 1), 1e6),
  };
}

async function loadSequence(
  saved: NonNullable<SavedTracer["sequence"]>,
  { itemEase, skillEase }: ItemStatistics,
): Promise<SequenceModel> {
  const architecture = checkArchitecture(saved);
  const loadArrays = (field: "tables" | "matrices", lengths: number[]): Float32Array[] =>
    lengths.map((length, i) =>
      Float32Array.from(checkNumbers(`sequence.${field}[${i}]`, saved[field]?.[i], length, 100)),
    );
  const tables = loadArrays(
    "tables",
    getCategoryCounts(itemEase.length, skillEase.length).map(
      (count, field) => count * EMBEDDING_WIDTHS[field],
    ),
  );
  const matrices = loadArrays(
    "matrices",
    getWeightShapes(architecture, INPUT_COUNT).map(([rows, columns]) => rows * columns),
  );
  return new SequenceModel(await loadJax(), { ...architecture, tables, matrices });
}

function loadObservation(saved: number[]): Observation {
  const name = "learner.waiting";
  const [item, skill, correct, time = Number.NaN] = checkNumbers(
    name,
    saved,
    saved?.length === 3 ? 3 : 4,
    1e16,
  );
  for (const index of [item, skill]) checkInteger(name, index, 0, 2 ** 24);
  return { item, skill, time, correct: checkInteger(name, correct, 0, 1) };
}

function loadHistory(saved: SavedLearner): History {
  const history = new History();
  history.overall.loadFields(
    checkNumbers("learner.overall", saved.overall, ABILITY_COUNTERS_LENGTH, 1e16),
  );
  for (const [skill, ...values] of loadRows(
    "learner.skills",
    saved.skills,
    1 + ABILITY_COUNTERS_LENGTH,
  ))
    history.skills.set(skill, new AbilityCounters().loadFields(values));
  for (const [item, ...values] of loadRows("learner.items", saved.items, 1 + COUNTERS_LENGTH))
    history.items.set(item, new Counters().loadFields(values));
  history.skillCount = history.skills.size;
  history.itemCount = history.items.size;
  history.embeddingSum = checkNumbers("learner.taste", saved.taste, EMBEDDING_SIZE, 1e6);
  history.recentKeys = checkNumbers("learner.latest", saved.latest, PAIR_WINDOW, 2 ** 26);
  history.lastSkill = checkInteger("learner.lastSkill", saved.lastSkill, 0, 2 ** 24);
  const hasPendingObservations = checkList("learner.waiting", saved.waiting) > 0;
  history.pendingObservations = Array.from(saved.waiting, loadObservation);
  history.bundle = hasPendingObservations
    ? checkId("learner.bundle", saved.bundle as CardId)
    : undefined;
  return history;
}

function loadLearner(saved: SavedLearner, window: number): [CardId, LearnerState] {
  checkObject("learner", saved);
  const history = loadHistory(saved);
  const tokens = loadRows("learner.tokens", saved.tokens, TOKEN_LENGTH);
  const firstPosition = checkInteger(
    "learner.firstPosition",
    saved.firstPosition,
    0,
    tokens.length < window ? 0 : 1e15,
  );
  return [checkId("learner.id", saved.id), { history, tokens, firstPosition }];
}

/** Version 1 has no bundles, and its models were trained without grouping equal times. */
function migrateFromVersion1(saved: SavedTracer): SavedTracer {
  checkList("learners", saved.learners);
  const learners = Array.from(saved.learners, (learner) => ({ ...learner, waiting: [] }));
  return { ...saved, version: 2, hasExactTimes: false, learners };
}

export async function deserializeTracer(serialized: SavedTracer): Promise<TracerState> {
  const saved = serialized?.version === 1 ? migrateFromVersion1(serialized) : serialized;
  checkVersion("tracer", saved, FORMAT_VERSION);
  const { hasExactTimes } = saved;
  if (typeof hasExactTimes !== "boolean")
    throwTypeError("hasExactTimes", hasExactTimes, "a boolean");
  const statistics = loadStatistics(saved.statistics);
  const sequenceShare = checkBetween("sequenceShare", saved.sequenceShare, 0, 1);
  const sequence =
    sequenceShare > 0 ? await loadSequence(saved.sequence as never, statistics) : undefined;
  checkList("learners", saved.learners);
  return {
    items: loadIds("items", saved.items),
    skills: loadIds("skills", saved.skills),
    statistics,
    forest: sequenceShare < 1 ? loadForest(saved.forest as Forest) : undefined,
    sequence,
    sequenceShare,
    hasExactTimes,
    learners: new Map(
      Array.from(saved.learners, (learner) => loadLearner(learner, sequence?.weights.window ?? 0)),
    ),
  };
}
