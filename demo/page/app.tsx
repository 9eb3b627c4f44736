import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { DeveloperView } from "../developers/developer-view";
import type { OpenRequest } from "../worker/load-collection";
import { OpenedFile } from "./opened-file";
import { RejectedFile } from "./rejected-file";
import { useFileDrop } from "./use-file-drop";
import { Welcome } from "./welcome";

const LEARNER_HASH = "#cards";
const DEVELOPER_HASH = "#developers";

function useHash(): string {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const handleHashChange = (): void => setHash(location.hash);
    addEventListener("hashchange", handleHashChange);
    return () => removeEventListener("hashchange", handleHashChange);
  }, []);
  return hash;
}

interface Attempt {
  key: number;
  request: OpenRequest;
  error?: Error;
}

export function App(): VNode {
  const isDeveloperView = useHash() === DEVELOPER_HASH;
  // `latest` replaces `opened` only once it has loaded, so a rejected file discards nothing.
  const [opened, setOpened] = useState<Attempt>();
  const [latest, setLatest] = useState<Attempt>();
  const attemptCount = useRef(0);
  const fileInputRef = useRef<HTMLInputElement>(null);
  const startAttempt = (request: OpenRequest): void => {
    setLatest({ key: ++attemptCount.current, request });
    if (location.hash === DEVELOPER_HASH) location.hash = LEARNER_HASH;
  };
  const openFiles = (files: File[]): void => startAttempt({ files, now: Date.now() });
  const isDragging = useFileDrop(openFiles);
  const showFilePicker = (): void => fileInputRef.current?.click();
  const activeAttempts = [...new Set([latest, opened])].filter(
    (attempt): attempt is Attempt => attempt !== undefined && attempt.error === undefined,
  );
  return (
    <>
      <header class="site-header">
        <span class="brand">ebisu-wasm</span>
        <nav aria-label="Parts of this page">
          <a href={LEARNER_HASH} aria-current={isDeveloperView ? undefined : "page"}>
            Your cards
          </a>
          <a href={DEVELOPER_HASH} aria-current={isDeveloperView ? "page" : undefined}>
            For developers
          </a>
        </nav>
      </header>
      <main>
        <div hidden={isDeveloperView}>
          {latest?.error && (
            <RejectedFile
              key={latest.key}
              request={latest.request}
              error={latest.error}
              onRetry={startAttempt}
              onDismiss={() => setLatest(undefined)}
            />
          )}
          {/* Removing an attempt terminates its workers, and discards its results and settings. */}
          {activeAttempts.map((attempt) => (
            <OpenedFile
              key={attempt.key}
              request={attempt.request}
              onOpened={() => setOpened(attempt)}
              onFailed={(error) => setLatest({ ...attempt, error })}
              onChoose={showFilePicker}
            />
          ))}
          {activeAttempts.length === 0 && (
            <Welcome onChoose={showFilePicker} onSample={() => openFiles([])} />
          )}
        </div>
        <div hidden={!isDeveloperView}>
          <DeveloperView />
        </div>
        <input
          ref={fileInputRef}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget: input }) => {
            if (input.files?.length) openFiles([...input.files]);
            input.value = "";
          }}
        />
        {isDragging && <div class="drop-overlay">Drop the file to open it</div>}
      </main>
    </>
  );
}
