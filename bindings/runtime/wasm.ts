import { instantiateSync } from "@assemblyscript/loader";

/** Returns undefined if WebAssembly SIMD is unsupported or blocked by a content security policy. */
function instantiateRaw(hex: string): WebAssembly.Exports | undefined {
  try {
    // The loader's `exports` wrap every function; `instance.exports` are the unwrapped functions.
    return instantiateSync(Uint8Array.fromHex(hex)).instance.exports;
  } catch {
    return undefined;
  }
}

/**
 * Instantiates a module, and replaces its export `bufferName` with a Float64Array view. Memory may
 * grow only in `allocateExtra`.
 */
export function instantiateModule<Exports>(
  hex: string,
  bufferName: keyof Exports & string,
  bufferLength: number,
  allocateExtra?: (exports: Exports) => unknown,
): Exports | undefined {
  const exports = instantiateRaw(hex);
  if (exports === undefined) return undefined;
  allocateExtra?.(exports as Exports);
  const address = (exports[bufferName] as WebAssembly.Global).value;
  const view = new Float64Array(
    (exports.memory as WebAssembly.Memory).buffer,
    address,
    bufferLength,
  );
  return { ...exports, [bufferName]: view } as Exports;
}
