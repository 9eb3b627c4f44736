/** A header row followed by data rows, for the terminal and for reports. */
export type Table = (string | number)[][];

/** A negative `value` that rounds to 0 has no sign. */
export function formatFixed(value: number | null, digits: number): string {
  return value === null ? "-" : value.toFixed(digits).replace(/^-(?=[0.]+$)/, "");
}
