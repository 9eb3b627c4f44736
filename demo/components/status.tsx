import type { ComponentChildren, VNode } from "preact";

interface ProgressProps {
  text: string;
  fraction?: number;
}

export function Progress({ text, fraction }: ProgressProps): VNode {
  return (
    <div class="progress">
      <p role="status">{text}</p>
      {fraction === undefined ? (
        <progress key="unknown" aria-label={text} />
      ) : (
        <progress aria-label={text} value={fraction} />
      )}
    </div>
  );
}

export function ErrorMessage({ children }: { children: ComponentChildren }): VNode {
  return (
    <p class="error-message" role="alert">
      {children}
    </p>
  );
}

/** Renders a progress bar, or an error message if `error` is defined. */
export function LoadingStatus({
  error,
  ...progress
}: ProgressProps & { error: Error | undefined }): VNode {
  return error === undefined ? (
    <Progress {...progress} />
  ) : (
    <ErrorMessage>That did not work: {error.message}</ErrorMessage>
  );
}
