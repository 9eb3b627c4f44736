import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

export interface CopyAction {
  label: string;
  text: string;
  /** The accessible name of `text`, which is displayed if the clipboard write fails. */
  textLabel: string;
  /** What to do with the text after it is copied. */
  instructions: ComponentChildren;
}

export function CopyButtons({ actions }: { actions: CopyAction[] }): VNode {
  const [attempt, setAttempt] = useState<{ text: string; isCopied: boolean }>();
  const attemptedAction = actions.find(({ text }) => text === attempt?.text);
  const copyToClipboard = async (text: string): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setAttempt({ text, isCopied: true });
    } catch {
      setAttempt({ text, isCopied: false });
    }
  };
  return (
    <div class="copy-buttons">
      <div class="controls">
        {actions.map(({ label, text }, i) => (
          <button
            key={i}
            type="button"
            class={i === 0 ? "primary" : undefined}
            onClick={() => copyToClipboard(text)}
          >
            {label}
          </button>
        ))}
      </div>
      <p class="hint" role="status">
        {attemptedAction && (
          <>
            {attempt?.isCopied ? "Copied." : "The browser refused to copy, so copy the text below."}{" "}
            {attemptedAction.instructions}
          </>
        )}
      </p>
      {attemptedAction && !attempt?.isCopied && (
        <textarea
          aria-label={attemptedAction.textLabel}
          readOnly
          value={attemptedAction.text}
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
      )}
    </div>
  );
}
