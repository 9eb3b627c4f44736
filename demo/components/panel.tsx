import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";

interface Props {
  title: string;
  /** True while the content is being computed or is stale. Sets `aria-busy`. */
  isLoading?: boolean;
  children: ComponentChildren;
}

export function Panel({ title, isLoading = false, children }: Props): VNode {
  const id = useId();
  return (
    <section class="panel" aria-labelledby={id} aria-busy={isLoading}>
      <h2 id={id}>{title}</h2>
      {children}
    </section>
  );
}
