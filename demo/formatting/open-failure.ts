// Explains to the learner why a file was rejected.

export interface OpenFailure {
  reason: string;
  /** The reader's own error message, if `reason` replaces it. */
  detail?: string;
}

/** An error whose message is already written for learners. Only `name` survives a worker message. */
export class UnusableFileError extends Error {
  override name = "UnusableFileError";
}

export const isUnusableFileError = ({ name }: Error): boolean => name === "UnusableFileError";

const ANKI_SIGNATURE = /^(PK|SQLite format 3)/;
/** The first line of Anki's "Notes in Plain Text" and "Cards in Plain Text" exports. */
const TEXT_EXPORT_SIGNATURE = /^#separator:/;

export async function explainFailure(file: File | undefined, error: Error): Promise<OpenFailure> {
  const { message: detail } = error;
  if (isUnusableFileError(error) || file === undefined) return { reason: detail };
  const header = await file
    .slice(0, 16)
    .text()
    .catch(() => undefined);
  if (header === undefined) return { reason: "The browser could not read it.", detail };
  if (TEXT_EXPORT_SIGNATURE.test(header) || /\bno reviews\b/.test(detail))
    return { reason: "It holds no record of your answers." };
  const reason = ANKI_SIGNATURE.test(header)
    ? "It is damaged, too large, or not an Anki export."
    : "It is not an Anki export, or a table of reviews that this page understands.";
  return { reason, detail };
}
