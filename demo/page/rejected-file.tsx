import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Progress } from "../components/status";
import { useWorker } from "../components/use-worker";
import { explainFailure, isUnusableFileError } from "../formatting/open-failure";
import type { OpenRequest } from "../worker/load-collection";
import { ExportInstructions } from "./export-instructions";
import { getRequestName } from "./opened-file";
import { TableMapping } from "./table-mapping";

interface Props {
  request: OpenRequest;
  error: Error;
  onRetry(request: OpenRequest): void;
  onDismiss(): void;
}

export function RejectedFile({ request, error, onRetry, onDismiss }: Props): VNode {
  const [file] = request.files;
  const { value } = useWorker(async (jobs) => ({
    failure: await explainFailure(file, error),
    // If the preview fails too, there is no table to map.
    columns:
      file && !isUnusableFileError(error) ? await jobs.previewTable(file).catch(() => []) : [],
  }));
  const sectionRef = useRef<HTMLElement>(null);
  // A file can be dropped at any scroll position.
  useEffect(() => sectionRef.current?.scrollIntoView({ block: "nearest" }), [value]);
  if (!value) return <Progress text="Checking the file…" />;
  const { failure, columns } = value;
  return (
    <section ref={sectionRef} class="error-message rejected-file" aria-label="Rejected file">
      <p role="alert">
        Could not open <b>{getRequestName(request)}</b>.{" "}
        {columns.length > 0
          ? "It is a table, but this page needs help to read it."
          : failure.reason}
      </p>
      {columns.length > 0 ? (
        <TableMapping
          columns={columns}
          initialOptions={request.tableOptions}
          onSubmit={(tableOptions) => onRetry({ ...request, now: Date.now(), tableOptions })}
        />
      ) : (
        <ExportInstructions />
      )}
      {failure.detail && (
        <details open={request.tableOptions !== undefined}>
          <summary>Technical details</summary>
          <p class="hint">{failure.detail}</p>
        </details>
      )}
      <button type="button" class="link" onClick={onDismiss}>
        Dismiss
      </button>
    </section>
  );
}
