/**
 * Merges the maps that `mapOf` returns for each part into one map. Values with the same key are combined by
 * `merge`.
 */
export function mergeMaps<Part, Key, Value>(
  parts: Iterable<Part>,
  mapOf: (part: Part) => Iterable<[Key, Value]>,
  merge: (a: Value, b: Value) => Value,
): Map<Key, Value> {
  const merged = new Map<Key, Value>();
  for (const part of parts) {
    for (const [key, value] of mapOf(part)) {
      const earlier = merged.get(key);
      merged.set(key, earlier === undefined ? value : merge(earlier, value));
    }
  }
  return merged;
}

export const plus = (a: number, b: number): number => a + b;
