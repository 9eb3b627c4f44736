// Packs the fields of a card's state that are not documented fields of its row.

import { LATENT_BOUND, MemoryState } from "../../../bindings/scheduler/memory-state";
import { DAY, type Rating } from "../../reviews/review";
import { CardAggregate } from "../events/aggregate";
import { MAX_STEP_COUNT } from "../settings";
import type { PackReader, PackWriter } from "./packing";

/** The fields of the state that a row stores as JSON. */
export interface DocumentedFields {
  due: number;
  lastReview: number;
  lastRating: Rating;
  reviews: number;
  lapses: number;
  suspended: boolean;
  retention: number | undefined;
  buriedUntil: number | undefined;
}

const MAX_DAYS = 1e7;
/** The maximum magnitude of each stored number. */
const LIMITS = /* @__PURE__ */ Float64Array.of(
  MAX_DAYS,
  MAX_DAYS,
  MAX_DAYS,
  1e9,
  LATENT_BOUND,
  LATENT_BOUND,
  LATENT_BOUND,
  LATENT_BOUND,
  MAX_DAYS,
  MAX_DAYS,
  MAX_DAYS,
  1,
  1,
  60,
  60,
  60,
  200,
);
/** The inverse of each one's precision. The model rounds its own numbers to 1e-4, so nothing is lost. */
const SCALES = /* @__PURE__ */ LIMITS.map((_, i) => [1, 100, 100, 1][i] ?? 1e4);
const values = /* @__PURE__ */ LIMITS.slice();

export function writeAggregate(writer: PackWriter, card: CardAggregate): void {
  const { memory } = card;
  writer.writeUnsigned(
    Number(card.exists) |
      (Number(card.isRemoved) << 1) |
      (Number(card.isEstimate) << 2) |
      (Number(card.isDueManual) << 3) |
      (Number(card.isLearning) << 4),
  );
  writer.writeRounded(card.step, 1);
  writer.writeUnsigned(memory.firstRating + 5 * (memory.dayRating + 5 * memory.lastRating));
  writer.writeUnsigned(card.digest);
  if (memory.isNew) return;
  values[0] = card.lastDay - Math.floor(memory.lastReview / DAY);
  values[1] = card.longestPassDays;
  values[2] = card.confirmedDays;
  values[3] = memory.passCount;
  values[4] = memory.logFast;
  values[5] = memory.logMiddle;
  values[6] = memory.logSlow;
  values[7] = memory.ease;
  values[8] = memory.maxPassedDays;
  values[9] = memory.lastElapsedDays;
  values[10] = memory.ageDays;
  values[11] = memory.hardFraction;
  values[12] = memory.easyFraction;
  values[13] = memory.meanDurationResidual;
  values[14] = memory.passDurationResidual;
  values[15] = memory.laterDurationResidual;
  values[16] = memory.meanExcessFailureRate;
  writer.writeRoundedList(values, SCALES);
}

/** The inverse of `writeAggregate`. The deck and note are left undefined. */
export function readAggregate(
  reader: PackReader,
  fields: DocumentedFields,
  card = new CardAggregate(),
): CardAggregate {
  const memory = new MemoryState();
  card.memory = memory;
  card.due = fields.due;
  card.lastRating = fields.lastRating;
  card.suspended = fields.suspended;
  card.retention = fields.retention;
  card.buriedUntil = fields.buriedUntil;
  memory.lastReview = fields.lastReview;
  memory.reviewCount = fields.reviews;
  memory.lapseCount = fields.lapses;
  const flags = reader.readUnsigned(31);
  card.exists = (flags & 1) !== 0;
  card.isRemoved = (flags & 2) !== 0;
  card.isEstimate = (flags & 4) !== 0;
  card.isDueManual = (flags & 8) !== 0;
  card.isLearning = (flags & 16) !== 0;
  card.step = reader.readRounded(1, -MAX_STEP_COUNT, MAX_STEP_COUNT) | 0;
  const ratings = reader.readUnsigned(124) | 0;
  memory.firstRating = ratings % 5;
  memory.dayRating = ((ratings / 5) | 0) % 5;
  memory.lastRating = (ratings / 25) | 0;
  card.digest = reader.readUnsigned(0x7fff) | 0;
  if (memory.isNew) return card;
  reader.readRoundedList(values, SCALES, LIMITS);
  card.lastDay = (values[0] + Math.floor(memory.lastReview / DAY)) | 0;
  card.longestPassDays = values[1];
  card.confirmedDays = values[2];
  memory.passCount = Math.abs(values[3]) | 0;
  memory.logFast = values[4];
  memory.logMiddle = values[5];
  memory.logSlow = values[6];
  memory.ease = values[7];
  memory.maxPassedDays = Math.abs(values[8]);
  memory.lastElapsedDays = Math.abs(values[9]);
  memory.ageDays = Math.abs(values[10]);
  memory.hardFraction = values[11];
  memory.easyFraction = values[12];
  memory.meanDurationResidual = values[13];
  memory.passDurationResidual = values[14];
  memory.laterDurationResidual = values[15];
  memory.meanExcessFailureRate = values[16];
  return card;
}
