/**
 * Returns a seeded generator of uniform numbers in [0, 1): a Weyl sequence passed through a 32-bit avalanche
 * mixer.
 */
export function uniformStream(seed: number): () => number {
  let state = Math.imul(seed | 0, 0x2c1b3c6d) ^ 0x297a2d39;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}
