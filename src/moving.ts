const buffers = new WeakMap<object, ArrayBuffer[]>();

/** Marks the arrays of a value as ones that move to another thread with it, and are not copied. They are then empty here. */
export function moving<Value extends object>(value: Value, arrays: readonly ArrayBufferView[]): Value {
  buffers.set(value, [...new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer))]);
  return value;
}

export function buffersOf(value: unknown): ArrayBuffer[] | undefined {
  return buffers.get(value as object);
}
