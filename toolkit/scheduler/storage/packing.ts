// Variable-length numbers in URL-safe base64. Each character holds five bits and a continuation flag.

import { decodeLatin1 } from "../../data/latin1";
import { MINUTE } from "../../reviews/review";

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const CHARACTER_CODES = /* @__PURE__ */ Uint8Array.from(ALPHABET, (character) =>
  character.charCodeAt(0),
);
const DIGITS = /* @__PURE__ */ Int8Array.from({ length: 128 }, (_, code) =>
  ALPHABET.indexOf(String.fromCharCode(code)),
);
const floatBits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

// The low two bits of a value that `writeExact` writes.
const POSITIVE = 0;
const WHOLE_MINUTES = 1;
const NEGATIVE = 2;
const RAW_FLOAT = 3;

/** Enough for the longest record, which is a review's settings with 40 fractional steps. */
const codeBuffer = /* @__PURE__ */ new Uint8Array(1024);

/** Writes `value`, from 0 to 2^53, at `start` in `codeBuffer`. Returns the end offset. */
function writeVarint(value: number, start: number): number {
  let offset = start;
  let remainder = value;
  for (; remainder > 0x3fffffff; remainder = Math.floor(remainder / 32))
    codeBuffer[offset++] = CHARACTER_CODES[32 | (remainder & 31)];
  let bits = remainder | 0;
  for (; bits > 31; bits >>= 5) codeBuffer[offset++] = CHARACTER_CODES[32 | (bits & 31)];
  codeBuffer[offset] = CHARACTER_CODES[bits];
  return offset + 1;
}

/** Maps `value` · `scale`, rounded, to an unsigned integer: 0, −1, 1, −2 and so on. */
function toZigzag(value: number, scale: number): number {
  const integer = Math.floor(scale * value + 0.5);
  return integer < 0 ? -2 * integer - 1 : 2 * integer;
}

/** All writers share one buffer, so one must be finished before the next is used. */
export class PackWriter {
  private length = 0;

  /** Writes an integer from 0 to 2^53. */
  writeUnsigned(value: number): void {
    this.length = writeVarint(value, this.length);
  }

  /** Writes `value` rounded to a multiple of 1 / `scale`. */
  writeRounded(value: number, scale: number): void {
    this.length = writeVarint(toZigzag(value, scale), this.length);
  }

  /** `writeRounded` for each of `values`. */
  writeRoundedList(values: Float64Array, scales: Float64Array): void {
    let { length } = this;
    for (let i = 0; i < values.length; i++)
      length = writeVarint(toZigzag(values[i], scales[i]), length);
    this.length = length;
  }

  /** Writes any `value` without loss. It is short if `value` − `base` is an integer. */
  writeExact(value: number, base = 0): void {
    const offset = value - base;
    if (!Number.isInteger(offset) || base + offset !== value || Math.abs(offset) > 1e15) {
      floatBits.setFloat64(0, value);
      this.writeUnsigned(4 * floatBits.getUint32(0) + RAW_FLOAT);
      this.writeUnsigned(floatBits.getUint32(4));
    } else if (offset < 0) this.writeUnsigned(-4 * offset + NEGATIVE);
    else if (Number.isInteger(offset / MINUTE))
      this.writeUnsigned(4 * (offset / MINUTE) + WHOLE_MINUTES);
    else this.writeUnsigned(4 * offset + POSITIVE);
  }

  /** The same, short for a retention with three decimals. */
  writeRetention(retention: number): void {
    const thousandths = Math.round(1000 * retention);
    this.writeUnsigned(thousandths / 1000 === retention ? thousandths : 0);
    if (thousandths / 1000 !== retention) this.writeExact(retention);
  }

  toString(): string {
    return decodeLatin1(codeBuffer, 0, this.length);
  }
}

export class PackReader {
  private offset = 0;

  /** `name` is the field that `text` came from, for error messages. */
  constructor(
    private readonly name: string,
    private readonly text: string,
  ) {}

  get isAtEnd(): boolean {
    return this.offset >= this.text.length;
  }

  readUnsigned(max: number = Number.MAX_SAFE_INTEGER): number {
    let value = 0;
    for (let weight = 1; ; weight *= 32) {
      const digit = DIGITS[this.text.charCodeAt(this.offset++)];
      if (!(digit >= 0)) return this.checkRange(Number.NaN, 0, max);
      value += weight * (digit & 31);
      if (digit < 32) return this.checkRange(value, 0, max);
    }
  }

  readRounded(scale: number, min: number, max: number): number {
    const code = this.readUnsigned();
    return this.checkRange((code & 1 ? -(code + 1) / 2 : code / 2) / scale, min, max);
  }

  /** Fills `values` by `readRounded`, each within its `limits` entry of 0. */
  readRoundedList(values: Float64Array, scales: Float64Array, limits: Float64Array): void {
    const { text } = this;
    for (let i = 0; i < values.length; i++) {
      let code = 0;
      let digit = 32;
      for (let weight = 1; digit >= 32; weight *= 32) {
        digit = DIGITS[text.charCodeAt(this.offset++) & 127];
        code += weight * (digit & 31);
      }
      const value = (code & 1 ? -(code + 1) / 2 : code / 2) / scales[i];
      if (digit < 0 || !(Math.abs(value) <= limits[i]))
        this.checkRange(digit < 0 ? Number.NaN : value, -limits[i], limits[i]);
      values[i] = value;
    }
  }

  /** The magnitude is limited to that of a due time. */
  readExact(base = 0, max = 2e13): number {
    const code = this.readUnsigned();
    const tag = code & 3;
    const payload = (code - tag) / 4;
    if (tag !== RAW_FLOAT)
      return this.checkRange(
        base + payload * (tag === POSITIVE ? 1 : tag === NEGATIVE ? -1 : MINUTE),
        -max,
        max,
      );
    floatBits.setUint32(0, payload);
    floatBits.setUint32(4, this.readUnsigned());
    return this.checkRange(floatBits.getFloat64(0), -max, max);
  }

  readRetention(): number {
    return this.checkRange(this.readUnsigned() / 1000 || this.readExact(), 0.5, 0.99);
  }

  checkRange(value: number, min: number, max: number): number {
    if (value >= min && value <= max) return value;
    throw new RangeError(
      `${this.name} is corrupt: expected a number from ${min} to ${max} before offset ${this.offset}, got ${value}`,
    );
  }
}

/** Continues a 20-bit checksum over `text`. The multiplier is odd, so a change to one character always changes it. */
export function extendChecksum(checksum: number, text: string): number {
  let hash = checksum;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 0x9e379) + text.charCodeAt(i)) | 0;
  return hash & 0xfffff;
}
