import type { CardId } from "../checks/ids";

export interface RankedCard<Id extends CardId = CardId> {
  id: Id;
  recall: number;
}
