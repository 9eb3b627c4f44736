// Maps a table's grades to ratings.

import { describeValue } from "../../../bindings/checks/values";
import { getCellText, parseNumber, throwCellError } from "./cells";
import type { Cell } from "./layout";
import type { TableOptions } from "./options";

/** Indexed by rating. Words whose rating varies between applications, such as "ok", are omitted. */
const GRADE_WORDS = [
  ["manual"],
  ["again", "forgot", "forgotten", "forget", "fail", "failed", "wrong", "incorrect"],
  ["hard", "difficult"],
  ["good", "remembered", "remember", "recalled", "pass", "passed", "correct", "right"],
  ["easy"],
];

const RATINGS_BY_WORD = new Map<string | number, number>(
  GRADE_WORDS.flatMap((words, rating) => words.map((word) => [word, rating] as const)),
);

/** Returns a number for a numeric grade, so that `5.0` equals `5`, and otherwise lowercase text. */
function normalizeGrade(cell: Cell): string | number {
  const value = parseNumber(cell);
  return Number.isNaN(value) ? getCellText(cell).normalize().toLowerCase() : value;
}

export class RatingParser {
  private readonly customRatings = new Map<string | number, number>();
  /** If `ratings` has a numeric grade, an unlisted number is on that scale too, and is rejected. */
  private readonly hasCustomScale: boolean;

  constructor(ratings: TableOptions["ratings"] = {}) {
    for (const [text, rating] of Object.entries(ratings)) {
      const grade = normalizeGrade(text);
      if ((this.customRatings.get(grade) ?? rating) !== rating)
        throw new RangeError(`ratings has two values for the grade ${describeValue(grade)}`);
      this.customRatings.set(grade, rating);
    }
    this.hasCustomScale = this.customRatings.keys().some((grade) => typeof grade === "number");
  }

  /** Returns 1 to 4, or 0 for a manual entry. */
  parse(name: string, cell: Cell): number {
    const grade = normalizeGrade(cell);
    const rating = this.customRatings.get(grade) ?? this.getDefaultRating(grade);
    if (rating !== undefined) return rating;
    return throwCellError(
      name,
      cell,
      this.customRatings.size > 0
        ? "is not listed in the ratings option (--ratings)"
        : "is not 1 to 4, Again, Hard, Good or Easy: map each grade with the ratings option (--ratings GRADE=1,GRADE=3)",
    );
  }

  /** Returns true for a 0 that `ratings` does not define, which may denote a failure. */
  isAmbiguousZero(cell: Cell): boolean {
    return !this.hasCustomScale && parseNumber(cell) === 0;
  }

  private getDefaultRating(grade: string | number): number | undefined {
    if (typeof grade === "string") return RATINGS_BY_WORD.get(grade);
    const isRating = Number.isInteger(grade) && grade >= 0 && grade <= 4;
    return isRating && !this.hasCustomScale ? grade : undefined;
  }
}
