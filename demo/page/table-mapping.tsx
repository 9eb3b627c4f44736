import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { SelectField } from "../components/fields";
import type { TableOptions } from "../worker/load-collection";
import type { ColumnPreview } from "../worker/table-preview";

const COLUMN_LABELS = {
  cardId: "Card",
  time: "Date or time",
  rating: "Grade",
  durationSeconds: "Seconds taken",
  duration: "Milliseconds taken",
} as const;
const REQUIRED_FIELDS = ["cardId", "time", "rating"] as const;

const RATING_OPTIONS = [
  [undefined, "Choose…"],
  [1, "Again (forgot)"],
  [2, "Hard"],
  [3, "Good"],
  [4, "Easy"],
  [0, "Not an answer"],
] as const;

interface Props {
  columns: ColumnPreview[];
  initialOptions: TableOptions | undefined;
  onSubmit(options: TableOptions): void;
}

/** A form for the `columns` and `ratings` options of `readReviews`. */
export function TableMapping({ columns, initialOptions, onSubmit }: Props): VNode {
  const [headings, setHeadings] = useState(initialOptions?.columns ?? {});
  const [ratings, setRatings] = useState<ReadonlyMap<string, number | undefined>>(
    new Map(Object.entries(initialOptions?.ratings ?? {})),
  );
  const grades = columns.find(({ heading }) => heading === headings.rating)?.values ?? [];
  const isComplete =
    REQUIRED_FIELDS.every((field) => headings[field] !== undefined) &&
    grades.every((grade) => ratings.get(grade) !== undefined);
  const submitOptions = (): void =>
    onSubmit({
      columns: headings,
      ratings: Object.fromEntries(grades.map((grade) => [grade, ratings.get(grade) as number])),
    });
  return (
    <>
      <p>Which column holds what? The time taken is optional.</p>
      <div class="controls">
        {(Object.keys(COLUMN_LABELS) as (keyof typeof COLUMN_LABELS)[]).map((field) => {
          const isDuration = field.startsWith("duration");
          // The two duration fields exclude each other.
          const clearedFields = isDuration && { duration: undefined, durationSeconds: undefined };
          return (
            <SelectField
              key={field}
              label={COLUMN_LABELS[field]}
              value={headings[field]}
              options={[
                [undefined, isDuration ? "None" : "Choose…"],
                ...columns.map(({ heading }) => [heading, heading] as const),
              ]}
              onChange={(heading) =>
                setHeadings({ ...headings, ...clearedFields, [field]: heading })
              }
            />
          );
        })}
      </div>
      {grades.length > 0 && <p>What does each grade mean?</p>}
      <div class="controls">
        {grades.map((grade) => (
          <SelectField<number | undefined>
            key={grade}
            label={`Grade ${grade}`}
            value={ratings.get(grade)}
            options={RATING_OPTIONS}
            onChange={(rating) => setRatings(new Map(ratings).set(grade, rating))}
          />
        ))}
      </div>
      <div class="controls">
        <button type="button" class="primary" disabled={!isComplete} onClick={submitOptions}>
          Open the table
        </button>
      </div>
    </>
  );
}
