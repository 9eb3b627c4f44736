import { constants, zstdCompressSync } from "node:zlib";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { readReviews } from "ebisu-wasm/logs";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { createCollection, encodeRawZstd, T0 } from "../../support/anki";

const database = createCollection({ cards: [{ id: 1 }], revlog: [[T0, 1, 3, 0]] });
const createPackage = (...frames) => zipSync({ "collection.anki21b": Buffer.concat(frames) });
const MAGIC = [0x28, 0xb5, 0x2f, 0xfd];
/** Returns a zstd frame: `header`, then `blockCount` run-length blocks of one zero byte each. */
const createFrame = (header, blockCount = 1) =>
  Buffer.from([
    ...MAGIC,
    ...header,
    ...Array(blockCount - 1)
      .fill([10, 0, 0, 0])
      .flat(),
    11,
    0,
    0,
    0,
  ]);
const GIGABYTE_WINDOW = [0, 20 << 3];

test.each([
  ["its first frame", [createFrame(GIGABYTE_WINDOW)]],
  ["a later frame", [encodeRawZstd(database), createFrame(GIGABYTE_WINDOW)]],
  ["a frame of one segment", [createFrame([0xa0, 0, 0, 0, 0x40])]],
])("a 1 GB zstd window is rejected in %s", (_, frames) =>
  expect(readReviews(createPackage(...frames))).rejects.toThrow(/window is too large: 1073741824/),
);

test("20,000 one-byte zstd blocks are rejected", async () => {
  const bytes = createPackage(
    encodeRawZstd(database.subarray(0, 200)),
    createFrame([0, 13 << 3], 20_000),
  );
  await expect(readReviews(bytes)).rejects.toThrow(/mean zstd block size is below 4096 bytes/);
});

test("multiple zstd frames are read, including content sizes, checksums and skippable frames", async () => {
  const params = { [constants.ZSTD_c_checksumFlag]: 1, [constants.ZSTD_c_compressionLevel]: 19 };
  const [head, tail] = [database.subarray(0, 5000), database.subarray(5000)];
  const skippable = Buffer.from([0x53, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 7, 7]);
  const bytes = createPackage(
    zstdCompressSync(head, { params }),
    skippable,
    zstdCompressSync(tail),
  );
  expect(await readReviews(bytes)).toHaveLength(1);
});

test.each([
  ["collection.anki21b", zstdCompressSync(database), 0],
  ["collection.anki21", database, 6],
])(
  "a bit flip in any byte of a package with %s has no effect or is reported as corruption",
  async (name, data, level) => {
    const validZip = zipSync({ "collection.anki2": createCollection({}), [name]: data }, { level });
    const isInPlaceholder = (offset) =>
      level === 0 && offset > 50 && offset < validZip.length - data.length - 250;
    const errorKinds = new Set();
    // The first four bytes are the zip signature.
    for (let offset = 4; offset < validZip.length; offset++) {
      if (isInPlaceholder(offset)) continue;
      const bytes = validZip.slice();
      bytes[offset] ^= 0x80;
      await readReviews(bytes).then(
        (log) => expect(log).toHaveLength(1),
        ({ message }) =>
          errorKinds.add(
            message.replace(/^the (zip|compressed data) is truncated or corrupt.*/, "corruption"),
          ),
      );
    }
    expect([...errorKinds]).toEqual(["corruption"]);
  },
);

test.each([
  ["collection.anki21", /corrupt: its collection is not a SQLite database$/],
  ["collection.anki21b", /corrupt: its collection is not zstd data$/],
])("a valid zip with invalid content in %s is rejected", (name, message) =>
  expect(readReviews(zipSync({ [name]: new Uint8Array(999) }))).rejects.toThrow(message),
);

test("a package is read by range, without its media", async () => {
  const bytes = zipSync({ "collection.anki2": database, 0: new Uint8Array(2e7) }, { level: 0 });
  let bytesRead = 0;
  const read = async (start, end) => {
    bytesRead += end - start;
    return bytes.subarray(start, end);
  };
  expect(await readReviews({ size: bytes.length, read })).toHaveLength(1);
  expect(bytesRead).toBeLessThan(1e6);
});

test("an I/O error at any read is rethrown unchanged", async () => {
  const bytes = zipSync({ "collection.anki2": database });
  const ioError = new Error("EIO");
  for (let maxReadCount = 0; ; maxReadCount++) {
    let readCount = 0;
    const read = async (start, end) => {
      if (readCount++ >= maxReadCount) throw ioError;
      return bytes.subarray(start, end);
    };
    const result = await readReviews({ size: bytes.length, read }).catch((error) => error);
    if (readCount <= maxReadCount) return expect(result).toHaveLength(1);
    expect(result).toBe(ioError);
  }
});

test("a zip64 package with data descriptors is read", async () => {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { zip64: true, dataDescriptor: true });
  await writer.add("collection.anki21", new Uint8ArrayReader(database));
  expect(await readReviews(await writer.close())).toHaveLength(1);
});

test("an entry that inflates beyond its declared size is rejected", async () => {
  const bytes = Buffer.from(zipSync({ "collection.anki2": database }));
  // The uncompressed size is in the local header and in the central directory.
  for (const offset of [22, bytes.lastIndexOf("PK\x01\x02") + 24]) bytes.writeUInt32LE(100, offset);
  await expect(readReviews(bytes)).rejects.toThrow(/zip is truncated or corrupt/);
});
