// The cards of a scheduler, each in a row, with the indexes that follow them.

import type { CardId } from "../../../bindings/checks/ids";
import { predictDailyChanges } from "../../../bindings/scheduler/blocks";
import { FeatureColumns } from "../../../bindings/scheduler/columns";
import type { RecallModel } from "../../../bindings/scheduler/model";
import { IdIndex } from "../../../bindings/store/id-index";
import { type DailyLoad, getCountedDue } from "../intervals/load";
import type { PackedCard } from "../storage/card";

/** Decoding one card costs about as much as scanning this many rows of the columns. */
const ROWS_PER_DECODE = 16;

export class CardStore {
  /** The cards that exist. A removal moves the last card into the vacated row. */
  readonly cards: PackedCard[] = [];
  readonly tombstones = new Map<CardId, PackedCard>();
  /** The rows of the cards that are new or suspended. */
  readonly inactiveRows = new Set<number>();

  /** Built at the first look-up by id. */
  private rowIndex: IdIndex | undefined;
  /** Built on first use, and refreshed from `staleRows` on each later one. */
  private columns: FeatureColumns | undefined;
  private readonly staleRows = new Set<number>();
  private decodeCount = 0;

  constructor(
    private readonly model: RecallModel,
    /** Defined if the load is balanced. */
    readonly load: DailyLoad | undefined,
  ) {}

  private get rows(): IdIndex {
    this.rowIndex ??= new IdIndex(this.cards.map(({ id }) => id));
    return this.rowIndex;
  }

  /** Adds `cards`, whose ids must be distinct, to an empty store. */
  fill(cards: readonly PackedCard[]): void {
    this.rowIndex = undefined;
    for (const card of cards) {
      if (card.exists) this.setRow(this.cards.length, card);
      else this.tombstones.set(card.id, card);
      this.load?.move(Number.NaN, getCountedDue(card));
    }
  }

  /** The cards, and then the tombstones. */
  listAll(): PackedCard[] {
    return this.cards.concat([...this.tombstones.values()]);
  }

  /** Returns the card or its tombstone. */
  get(id: CardId): PackedCard | undefined {
    const row = this.rows.get(id);
    return row === undefined ? this.tombstones.get(id) : this.cards[row];
  }

  put(card: PackedCard): void {
    const { id } = card;
    if (!card.exists) {
      this.delete(id);
      this.tombstones.set(id, card);
      return;
    }
    const row = this.rows.get(id) ?? this.rows.add(id);
    const previous: PackedCard | undefined = this.cards[row];
    this.load?.move(previous ? getCountedDue(previous) : Number.NaN, getCountedDue(card));
    if (!previous && this.tombstones.size > 0) this.tombstones.delete(id);
    this.setRow(row, card);
  }

  /** Forgets the card, and leaves no tombstone. */
  delete(id: CardId): void {
    const { cards, rows } = this;
    const row = rows.get(id);
    this.tombstones.delete(id);
    if (row === undefined) return;
    this.load?.move(getCountedDue(cards[row]), Number.NaN);
    const lastCard = cards.pop() as PackedCard;
    rows.remove(row);
    this.inactiveRows.delete(cards.length);
    this.staleRows.delete(cards.length);
    if (row < cards.length) this.setRow(row, lastCard);
  }

  /** Returns the columns, up to date for every row. */
  getColumns(): FeatureColumns {
    const rows =
      this.columns === undefined ? this.cards.keys() : [...this.staleRows].sort((a, b) => a - b);
    this.columns ??= new FeatureColumns(this.model);
    for (const row of rows) this.columns.set(row, this.cards[row].memory);
    this.staleRows.clear();
    return this.columns;
  }

  /**
   * `model.predictDailyChange` for each of `cards`, a subsequence of the rows, within SCORE_ERROR.
   * The columns are built only once decoding has cost as much as building them, so that a single
   * query never pays for every card.
   */
  predictDailyChanges(cards: readonly Pick<PackedCard, "memory">[], time: number): Float32Array {
    const { length } = this.cards;
    const hasColumns = this.columns !== undefined || this.decodeCount >= length;
    if (!hasColumns || cards.length * ROWS_PER_DECODE < length) {
      this.decodeCount += cards.length;
      return predictDailyChanges(this.model, cards, time);
    }
    const changes = this.getColumns().predictDailyChanges(time, length);
    for (let row = 0, i = 0; row < length; row++)
      if (this.cards[row] === cards[i]) changes[i++] = changes[row];
    return changes.subarray(0, cards.length);
  }

  private setRow(row: number, card: PackedCard): void {
    this.cards[row] = card;
    if (card.suspended || card.phase === "new") this.inactiveRows.add(row);
    else if (this.inactiveRows.size > 0) this.inactiveRows.delete(row);
    if (this.columns !== undefined) this.staleRows.add(row);
  }
}
