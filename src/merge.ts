/** Merges maps key by key into one. */
export function mergeMaps<Key, Value>(
  maps: Iterable<Iterable<[Key, Value]>>,
  merge: (a: Value, b: Value) => Value,
): Map<Key, Value> {
  const merged = new Map<Key, Value>();
  for (const map of maps) {
    for (const [key, value] of map) {
      const earlier = merged.get(key);
      merged.set(key, earlier === undefined ? value : merge(earlier, value));
    }
  }
  return merged;
}

export const plus = (a: number, b: number): number => a + b;
