// Text with one byte for each character, without TextDecoder, which React Native lacks.

const MAX_ARGUMENT_COUNT = 256;
/** A reusable array for each length, since `apply` reads a plain array 2.5 times as fast as a typed one. */
const argumentArrays: number[][] = [];

/** Returns the text of `bytes` from `start` to `end`. */
export function decodeLatin1(bytes: Uint8Array, start: number, end: number): string {
  let text = "";
  for (let offset = start; offset < end; offset += MAX_ARGUMENT_COUNT) {
    const length = Math.min(end - offset, MAX_ARGUMENT_COUNT);
    argumentArrays[length] ??= Array.from({ length }, () => 0);
    const codes = argumentArrays[length];
    for (let i = 0; i < length; i++) codes[i] = bytes[offset + i];
    text += String.fromCharCode.apply(null, codes);
  }
  return text;
}

/** Writes `text` at `offset` in `bytes`, and returns its end offset. */
export function encodeLatin1(text: string, bytes: Uint8Array, offset = 0): number {
  for (let i = 0; i < text.length; i++) bytes[offset + i] = text.charCodeAt(i);
  return offset + text.length;
}

/** `JSON.stringify`, with every character outside ASCII escaped. */
export function toAsciiJson(value: unknown): string {
  const escapeCharacter = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\u0080-\uffff]/g, escapeCharacter);
}
