const buffers = new WeakMap<object, ArrayBuffer[]>();

/**
 * Marks arrays inside `value` to be transferred, rather than copied, when `value` is posted to another
 * thread. After the transfer, they are empty on the sending thread. Returns `value`.
 */
export function markForTransfer<Value extends object>(
  value: Value,
  arrays: readonly ArrayBufferView[],
): Value {
  buffers.set(value, [...new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer))]);
  return value;
}

/** Returns the transfer list that `markForTransfer` recorded for a value, if any. */
export function transferListOf(value: unknown): ArrayBuffer[] | undefined {
  return buffers.get(value as object);
}
