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
