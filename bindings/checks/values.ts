export function describeValue(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Date) return `a Date (${value.getTime()})`;
  return Symbol.iterator in value && "length" in value
    ? `an array of length ${value.length}`
    : "an object";
}

export function throwTypeError(name: string, value: unknown, expected: string): never {
  throw new TypeError(`${name} must be ${expected}, but is ${describeValue(value)}`);
}

export function throwNumberError(name: string, value: unknown, expected: string): never {
  if (typeof value !== "number") throwTypeError(name, value, expected);
  throw new RangeError(`${name} must be ${expected}, but is ${value}`);
}

export function isBetween(value: unknown, min: number, max: number): value is number {
  return typeof value === "number" && value >= min && value <= max;
}

export function checkBetween(name: string, value: unknown, min: number, max: number): number {
  if (isBetween(value, min, max)) return value;
  return throwNumberError(name, value, `a number from ${min} to ${max}`);
}

export function checkInteger(name: string, value: unknown, min: number, max: number): number {
  if (isBetween(value, min, max) && Math.floor(value) === value) return value;
  const range = max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`;
  return throwNumberError(name, value, `an integer ${range}`);
}

export function checkPositive(name: string, value: unknown): number {
  if (isBetween(value, Number.MIN_VALUE, Number.MAX_VALUE)) return value;
  return throwNumberError(name, value, "a positive, finite number");
}

export function checkFraction(name: string, value: unknown): number {
  if (typeof value === "number" && value > 0 && value < 1) return value;
  return throwNumberError(name, value, "a number above 0 and below 1");
}

export function checkObject(name: string, value: unknown): void {
  if (typeof value !== "object" || value === null) throwTypeError(name, value, "an object");
}

/**
 * Throws a TypeError for a key of `options` that is not in `validNames`, so that a typo is not
 * silently ignored.
 */
export function checkOptionNames(options: object, validNames: readonly string[]): void {
  checkObject("options", options);
  const unknownName = Object.keys(options).find((key) => !validNames.includes(key));
  if (unknownName === undefined) return;
  throw new TypeError(
    `${describeValue(unknownName)} is not an option; valid options: ${validNames.join(", ")}`,
  );
}
