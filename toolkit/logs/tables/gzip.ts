// DecompressionStream rejects multi-member gzip, as written by `cat` and bgzip. fflate's Gunzip
// accepts it, but does not verify the checksums.

import { Gunzip, ZipPassThrough } from "fflate";
import { type ByteSource, decompressChunks, readChunks, toDataView } from "../source";

/** A member ends with its CRC-32 and its length. */
const TRAILER_BYTES = 8;

/** ZipPassThrough is fflate's only public CRC-32: it sets `crc` on the final `push`. */
function createCrcStream(): ZipPassThrough {
  return Object.assign(new ZipPassThrough(""), { ondata() {} });
}

export async function* gunzip(source: ByteSource): AsyncGenerator<Uint8Array> {
  const unverifiedMembers: { endOffset: number; crc: number }[] = [];
  let crcStream = createCrcStream();
  const endMember = (endOffset: number): void => {
    crcStream.push(new Uint8Array(0), true);
    unverifiedMembers.push({ endOffset, crc: crcStream.crc | 0 });
    crcStream = createCrcStream();
  };
  const verifyMembers = async (): Promise<void> => {
    for (const { endOffset, crc } of unverifiedMembers.splice(0)) {
      const trailer = await source.read(Math.max(endOffset - TRAILER_BYTES, 0), endOffset);
      if (trailer.length < TRAILER_BYTES || toDataView(trailer).getInt32(0, true) !== crc) {
        throw new Error(
          `the gzip data is truncated or corrupt (CRC-32 mismatch in the member that ends at byte ${endOffset})`,
        );
      }
    }
  };
  const chunks = decompressChunks(readChunks(source), (onData) => {
    const stream = new Gunzip((data) => {
      crcStream.push(data);
      onData(data);
    });
    stream.onmember = endMember;
    return stream;
  });
  for await (const chunk of chunks) {
    await verifyMembers();
    yield chunk;
  }
  endMember(source.size);
  await verifyMembers();
}
