/** Returns a copy of the array, padded with zeros to `length` entries. */
export function enlarged<Values extends Uint8Array | Uint32Array | Int32Array>(
  array: Values,
  length: number,
): Values {
  const larger = new (array.constructor as new (length: number) => Values)(length);
  larger.set(array);
  return larger;
}

export function concatenate(arrays: readonly Uint32Array[]): Uint32Array {
  const whole = new Uint32Array(arrays.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  for (const array of arrays) {
    whole.set(array, end);
    end += array.length;
  }
  return whole;
}

/** Appends a value to the list that a map has for a key, and starts that list if there is none. */
export function appendTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
