import type { Histories } from "../../bindings/families/replay";
import type { RowGroups } from "../data/columns";
import type { Columns } from "../reviews/log";
import { HOUR } from "../reviews/review";

export function toHistories({ time, rating }: Columns, { rows, starts }: RowGroups): Histories {
  const histories = {
    starts,
    hours: new Float64Array(rows.length),
    rating: new Uint8Array(rows.length),
  };
  for (let i = 0; i < rows.length; i++) {
    histories.hours[i] = time[rows[i]] / HOUR;
    histories.rating[i] = rating[rows[i]];
  }
  return histories;
}
