// Reads the length-delimited fields of a protobuf message: strings and nested messages.

const VARINT = 0;
const LENGTH_DELIMITED = 2;
/** The byte length of each fixed-size wire type. */
const FIXED_LENGTHS = new Map([
  [1, 8],
  [5, 4],
]);

/** Yields each value of the field `fieldNumber`. Throws on reaching invalid data. */
export function* readFields(message: Uint8Array, fieldNumber: number): Generator<Uint8Array> {
  let offset = 0;
  const readVarint = (): number => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (message[offset] & 127) * scale;
      if ((message[offset++] & 128) === 0) return value;
    }
  };
  while (offset < message.length) {
    const start = offset;
    const key = readVarint();
    const wireType = key & 7;
    if (wireType === VARINT) {
      readVarint();
      continue;
    }
    const length = wireType === LENGTH_DELIMITED ? readVarint() : FIXED_LENGTHS.get(wireType);
    if (length === undefined || !(offset + length <= message.length))
      throw new Error(`invalid protobuf field at offset ${start}`);
    offset += length;
    if (wireType === LENGTH_DELIMITED && key >>> 3 === fieldNumber)
      yield message.subarray(offset - length, offset);
  }
}

/** Returns the string field `fieldNumber`, which protobuf omits if it is empty. */
export function readString(message: Uint8Array, fieldNumber: number): string {
  const [bytes] = readFields(message, fieldNumber);
  return new TextDecoder().decode(bytes);
}
