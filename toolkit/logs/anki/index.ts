import type { ReviewLog } from "../../reviews/log";
import type { ByteSource } from "../source";
import { readCollection } from "./collection";
import { applyWal, assertCollectionSize, concatDatabase, isInWalMode } from "./sqlite-file";
import { extractEntry, findEntries, verifyEntry, type ZipEntry } from "./zip";

/** In order of precedence: the first one present is the collection, and any others are placeholders. */
const COLLECTION_NAMES = ["collection.anki21b", "collection.anki21", "collection.anki2"];

const WAL_WARNING =
  "If Anki was open, its latest reviews are in the -wal file beside this collection: " +
  "give that file too, or close Anki first.";

export async function readCollectionFile(source: ByteSource, wal?: ByteSource): Promise<ReviewLog> {
  assertCollectionSize(source.size + (wal?.size ?? 0));
  const bytes = await source.read(0, source.size);
  if (wal === undefined)
    return readCollection(bytes, { warnings: isInWalMode(bytes) ? [WAL_WARNING] : [] });
  return readCollection(applyWal(bytes, await wal.read(0, wal.size)), {});
}

async function extractCollection(entry: ZipEntry): Promise<Uint8Array> {
  assertCollectionSize(entry.uncompressedSize);
  const chunks = extractEntry(entry);
  const isZstd = entry.filename.endsWith("b");
  try {
    return await concatDatabase(
      isZstd ? (await import("./zstd")).decompressZstd(chunks, "its collection") : chunks,
    );
  } catch (error) {
    // Corruption can cause any other error, and the CRC-32 is checked only after the last chunk.
    await verifyEntry(entry);
    throw error;
  }
}

export async function readPackage(source: ByteSource): Promise<ReviewLog> {
  const entries = await findEntries(source, COLLECTION_NAMES);
  const entry = COLLECTION_NAMES.map((name) => entries.get(name)).find(Boolean);
  if (entry === undefined) throw new Error("the zip contains no Anki collection");
  return readCollection(await extractCollection(entry), { isPackage: true });
}
