import { useLayoutEffect, useState } from "preact/hooks";

/**
 * Calls `onDrop` with files dropped on the document. Returns true while files are dragged over it.
 */
export function useFileDrop(onDrop: (files: File[]) => void): boolean {
  const [isDragging, setDragging] = useState(false);
  useLayoutEffect(() => {
    const handleDragEvent = (event: DragEvent): void => {
      // Ignore dragged text, so that the search input can receive it.
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(event.type === "dragover");
      const { files } = event.dataTransfer;
      if (event.type === "drop" && files.length > 0) onDrop([...files]);
    };
    const controller = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const)
      document.addEventListener(type, handleDragEvent, { signal: controller.signal });
    return () => controller.abort();
  }, [onDrop]);
  return isDragging;
}
