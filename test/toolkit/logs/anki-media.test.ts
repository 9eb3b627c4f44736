import { randomBytes } from "node:crypto";
import { zstdCompressSync } from "node:zlib";
import { openMedia } from "ebisu-wasm/logs";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { createCollection, encodeStringField } from "../../support/anki";

const FILES = Object.entries({
  "large.mp3": new Uint8Array(randomBytes(1 << 20)),
  "café 1.png": Uint8Array.of(1, 2, 3),
  "100%.txt": new Uint8Array(0),
});
const collection = createCollection({});
const createEntries = (encodeFile) => ({ ...FILES.map(([, bytes]) => encodeFile(bytes)) });
/** A `MediaEntry` with a name, and a size that the reader must skip. */
const encodeMediaEntry = ([name]) =>
  encodeStringField(0x0a, Buffer.concat([Buffer.of(0x10, 0x80, 1), encodeStringField(0x0a, name)]));

const legacyEntries = {
  "collection.anki2": collection,
  media: Buffer.from(JSON.stringify({ ...FILES.map(([name]) => name) })),
  ...createEntries((bytes) => bytes),
};
const latestEntries = {
  "collection.anki21b": zstdCompressSync(collection),
  media: zstdCompressSync(Buffer.concat(FILES.map(encodeMediaEntry))),
  ...createEntries((bytes) => zstdCompressSync(bytes)),
};

describe.each([
  ["legacy", legacyEntries],
  ["latest", latestEntries],
])("the media of a %s package", (_, entries) => {
  const bytes = zipSync(entries);

  test("are listed and read by name", async () => {
    const media = await openMedia(new Blob([bytes]));
    expect(media.names).toEqual(FILES.map(([name]) => name));
    for (const [name, expected] of FILES)
      expect(Buffer.compare(await media.read(name), expected)).toBe(0);
    for (const name of ["caf%C3%A9%201.png", "cafe\u0301 1.png"])
      expect(await media.read(name)).toEqual(FILES[1][1]);
    for (const name of ["missing%.png", "media", "0"])
      expect(await media.read(name)).toBeUndefined();
    await expect(media.read(1)).rejects.toThrow(/name must be a string/);
  });

  test("are not loaded until requested", async () => {
    let byteCount = 0;
    const read = async (start, end) => {
      byteCount += end - start;
      return bytes.subarray(start, end);
    };
    await (await openMedia({ size: bytes.length, read })).read("café 1.png");
    expect(byteCount).toBeLessThan(bytes.length / 4);
  });

  test("are named in the error if they are corrupt", async () => {
    const corruptBytes = bytes.slice();
    corruptBytes[500_000] ^= 1;
    await expect((await openMedia(corruptBytes)).read("large.mp3")).rejects.toThrow(
      /cannot read media file "large.mp3".*corrupt/,
    );
    await expect(
      openMedia(zipSync({ ...entries, media: zstdCompressSync("\n\x7f") })),
    ).rejects.toThrow(/cannot read the package's media index/);
  });
});

test("a package with no media index has no media", async () => {
  expect((await openMedia(zipSync({ "collection.anki2": collection }))).names).toEqual([]);
});

test("a collection file is rejected", () =>
  expect(openMedia(collection)).rejects.toThrow(/only an .apkg or .colpkg package contains media/));
