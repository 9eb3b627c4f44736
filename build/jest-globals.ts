// Jest's jsdom environment omits these globals, so the Jest build imports them from Node.

import { deserialize, serialize } from "node:v8";

export {
  DecompressionStream,
  ReadableStream,
  TransformStream,
  WritableStream,
} from "node:stream/web";
export { TextDecoder, TextEncoder } from "node:util";
export const structuredClone = <Value>(value: Value): Value => deserialize(serialize(value));
