/**
 * Returns the top 30 bits of the 32-bit FNV-1a hash of a string's UTF-16 code units. Stored indexes contain
 * these hashes, so the function must not change.
 */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 2;
}
