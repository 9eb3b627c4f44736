// The settings that applied to a review, packed as a string. The defaults of format 3 are "".

import type { CardId } from "../../../bindings/checks/ids";
import {
  checkSettings,
  isInDeck,
  MAX_STEP_COUNT,
  type ReviewSettings,
  type Settings,
} from "../settings";
import { PackReader, PackWriter } from "./packing";

const FIXED_POLICY = 1;
const HARD_FAILS = 2;
const HAS_FUZZ_SEED = 4;
/** Retention 0.9, the adaptive policy, 36,500 days, no learning steps and a relearning step of 5 minutes. */
const PACKED_DEFAULTS = "AkcwyuEABU";
const MAX_CACHE_SIZE = 1000;

function packSettings(settings: ReviewSettings): string {
  const { retentionPolicy, hardFails, fuzzSeed } = settings;
  const writer = new PackWriter();
  writer.writeUnsigned(
    (retentionPolicy === "fixed" ? FIXED_POLICY : 0) |
      (hardFails ? HARD_FAILS : 0) |
      (fuzzSeed === undefined ? 0 : HAS_FUZZ_SEED),
  );
  writer.writeRetention(settings.retention);
  writer.writeExact(settings.maximumInterval);
  for (const steps of [settings.learningSteps, settings.relearningSteps]) {
    writer.writeUnsigned(steps.length);
    for (const minutes of steps) writer.writeExact(minutes);
  }
  if (fuzzSeed !== undefined) writer.writeUnsigned(fuzzSeed);
  const text = writer.toString();
  return text === PACKED_DEFAULTS ? "" : text;
}

const cache = /* @__PURE__ */ new Map<string, ReviewSettings>();

export function unpackSettings(text: string): ReviewSettings {
  const cached = cache.get(text);
  if (cached !== undefined) return cached;
  const reader = new PackReader("contexts", text || PACKED_DEFAULTS);
  const readSteps = (): number[] =>
    Array.from({ length: reader.readUnsigned(MAX_STEP_COUNT) }, () => reader.readExact());
  const flags = reader.readUnsigned();
  const settings = checkSettings({
    retentionPolicy: flags & FIXED_POLICY ? "fixed" : "adaptive",
    hardFails: (flags & HARD_FAILS) !== 0,
    retention: reader.readRetention(),
    maximumInterval: reader.readExact(),
    learningSteps: readSteps(),
    relearningSteps: readSteps(),
    fuzzSeed: flags & HAS_FUZZ_SEED ? reader.readUnsigned() : undefined,
  });
  if (cache.size === MAX_CACHE_SIZE) cache.clear();
  cache.set(text, settings);
  return settings;
}

/** The settings that apply to each deck. */
export class DeckSettingsTable {
  private readonly packedDefaults: string;
  private readonly packedByDeck = new Map<CardId, string>();

  constructor(private readonly settings: Settings) {
    this.packedDefaults = packSettings(settings);
  }

  getPacked(deckId: CardId | undefined): string {
    if (deckId === undefined) return this.packedDefaults;
    let packed = this.packedByDeck.get(deckId);
    if (packed === undefined) {
      // The innermost deck that defines a setting decides it.
      const overrides = Object.entries(this.settings.decks)
        .filter(([parentId]) => isInDeck(deckId, parentId))
        .sort(([a], [b]) => a.length - b.length);
      packed = packSettings(
        Object.assign({ ...this.settings }, ...overrides.map(([, deck]) => deck)),
      );
      this.packedByDeck.set(deckId, packed);
    }
    return packed;
  }

  get(deckId: CardId | undefined): ReviewSettings {
    return unpackSettings(this.getPacked(deckId));
  }
}
