import { BLOCK_SIZE, RESULT } from "../../assembly/runtime/layout";

/** Calls `processBlock` for each block of `out`, and copies the RESULT column into that block. */
export function mapBlocks<Out extends Float64Array | Float32Array>(
  scratchBuffer: Float64Array,
  out: Out,
  processBlock: (start: number, rowCount: number) => void,
): Out {
  const results = scratchBuffer.subarray(RESULT, RESULT + BLOCK_SIZE);
  for (let start = 0; start < out.length; start += BLOCK_SIZE) {
    const rowCount = Math.min(BLOCK_SIZE, out.length - start);
    processBlock(start, rowCount);
    out.set(rowCount === BLOCK_SIZE ? results : results.subarray(0, rowCount), start);
  }
  return out;
}
