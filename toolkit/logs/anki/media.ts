// Reads single media files from a package. Its entries are numbered, and `media` lists their names.

import { describeValue, throwTypeError } from "../../../bindings/checks/values";
import { type ByteSource, startsWith } from "../source";
import { readFields, readString } from "./protobuf";
import { extractEntry, listEntries, type ZipEntry } from "./zip";

/** The media files of an Anki package. Their names and contents are untrusted. */
export interface PackageMedia {
  names: readonly string[];
  /**
   * Decompresses the file `name`, which may be percent-encoded as in a `src` attribute. Resolves to
   * undefined if the package has no such file.
   */
  read(name: string): Promise<Uint8Array<ArrayBuffer> | undefined>;
}

/** Anki does not sync a file above 100 MB. */
const MAX_FILE_BYTES = 2 ** 28;
const INDEX_ENTRY_NAME = "media";
/** The field numbers of `MediaEntries.entries` and `MediaEntry.name`. */
const ENTRIES_FIELD = 1;
const NAME_FIELD = 1;

async function readEntry(entry: ZipEntry, isZstd: boolean): Promise<Uint8Array<ArrayBuffer>> {
  const chunks = extractEntry(entry);
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let byteLength = 0;
  for await (const chunk of isZstd
    ? (await import("./zstd")).decompressZstd(chunks, `entry ${describeValue(entry.filename)}`)
    : chunks) {
    byteLength += chunk.length;
    if (byteLength > MAX_FILE_BYTES)
      throw new RangeError(`its size exceeds the limit of ${MAX_FILE_BYTES} bytes`);
    parts.push(chunk.slice());
  }
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

/** Returns pairs of a file name and its zip entry name. */
async function readIndex(entry: ZipEntry, isZstd: boolean): Promise<[string, string][]> {
  const bytes = await readEntry(entry, isZstd);
  if (isZstd) {
    return Array.from(readFields(bytes, ENTRIES_FIELD), (message, index) => [
      readString(message, NAME_FIELD),
      String(index),
    ]);
  }
  const names: object = JSON.parse(new TextDecoder().decode(bytes));
  return Object.entries(names).map(([entryName, name]) => [String(name), entryName]);
}

function decodePercentEscapes(name: string): string {
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

function createErrorHandler(subject: string): (cause: Error) => never {
  return (cause) => {
    throw new Error(`cannot read ${subject}: ${cause.message}`, { cause });
  };
}

export async function openPackageMedia(source: ByteSource): Promise<PackageMedia> {
  if (!startsWith(await source.read(0, 2), "PK"))
    throw new Error("the file is not a zip: only an .apkg or .colpkg package contains media");
  const entries = new Map<string, ZipEntry>();
  for await (const entry of listEntries(source)) entries.set(entry.filename, entry);
  // The package version that compresses the collection also compresses the index and each file.
  const isZstd = entries.has("collection.anki21b");
  const indexEntry = entries.get(INDEX_ENTRY_NAME);
  const index = indexEntry?.uncompressedSize
    ? await readIndex(indexEntry, isZstd).catch(createErrorHandler("the package's media index"))
    : [];
  const files = new Map<string, ZipEntry>();
  for (const [name, entryName] of index) {
    const entry = entries.get(entryName);
    if (entry !== undefined) files.set(name.normalize(), entry);
  }
  return {
    names: [...files.keys()],
    async read(name) {
      if (typeof name !== "string") throwTypeError("name", name, "a string");
      const entry =
        files.get(name.normalize()) ?? files.get(decodePercentEscapes(name).normalize());
      const handleError = createErrorHandler(`media file ${describeValue(name)}`);
      return entry && readEntry(entry, isZstd).catch(handleError);
    },
  };
}
