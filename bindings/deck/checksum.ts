import { BLOCK_SIZE, CHECKSUM_LENGTH, ELAPSED, RESULT } from "../../assembly/runtime/layout";
import { getNumerics } from "../runtime/backend";
import type { StoreModule } from "../store/bulk-column";

const BLOCK_BYTES = 8 * BLOCK_SIZE;

export function toByteView({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/**
 * The checksum of format 1. Each step is a bijection of the state, so any change within one 32-bit
 * word changes the result.
 */
export function computeSerialChecksum(bytes: Uint8Array, seed: number): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  let state = seed;
  for (let offset = 0; offset + 4 <= bytes.length; offset += 4) {
    state = Math.imul(state ^ view.getInt32(offset, true), 0x9e3779b1);
    state ^= state >>> 15;
  }
  return state >>> 0;
}

/**
 * The checksum of format 2: the same step on 64 interleaved streams of the zero-padded `bytes`,
 * then the serial checksum of their states.
 */
export function computeVectorChecksum(
  bytes: Uint8Array,
  seed: number,
  module: StoreModule = getNumerics(),
): number {
  const states = toByteView(module.scratchBuffer.subarray(RESULT, RESULT + CHECKSUM_LENGTH));
  const block = toByteView(module.scratchBuffer.subarray(ELAPSED, ELAPSED + BLOCK_SIZE));
  states.fill(0);
  for (let start = 0; start < bytes.length; start += BLOCK_BYTES) {
    if (start + BLOCK_BYTES > bytes.length) block.fill(0);
    block.set(bytes.subarray(start, start + BLOCK_BYTES));
    module.updateChecksum();
  }
  return computeSerialChecksum(states, seed);
}
