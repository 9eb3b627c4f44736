import type { VNode } from "preact";

/** A decorative bar of relative width `fraction`. The adjacent text must give the value. */
export function Meter({ fraction }: { fraction: number }): VNode {
  return (
    <span class="meter" aria-hidden="true">
      <span style={{ width: `${100 * fraction}%` }} />
    </span>
  );
}
