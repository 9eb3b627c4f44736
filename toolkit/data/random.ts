/** Uniform numbers in [0, 1) from a 32-bit seed: a Weyl sequence through an integer hash. */
export function createRandom(seed: number): () => number {
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** Returns a random permutation of the integers in [0, `count`). */
export function createPermutation(count: number, random: () => number): Int32Array {
  const order = new Int32Array(count);
  for (let i = 0; i < count; i++) {
    const swapIndex = Math.floor((i + 1) * random());
    order[i] = order[swapIndex];
    order[swapIndex] = i;
  }
  return order;
}
