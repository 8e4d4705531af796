/** A read-through cache with a bounded total size. When it overflows, it is emptied completely. */
export class BoundedCache<Value, Hint = never> {
  readonly #values: Map<number, Value> = new Map();
  readonly #read: (key: number, hint?: Hint) => Value;
  readonly #share: (value: Value) => number;
  #filled: number = 0;

  /** `read` loads a value that is not cached. `share` returns the fraction of the capacity that a value uses. */
  constructor(read: (key: number, hint?: Hint) => Value, share: (value: Value) => number) {
    this.#read = read;
    this.#share = share;
  }

  get(key: number, hint?: Hint): Value {
    let value = this.#values.get(key);
    if (value !== undefined) return value;
    value = this.#read(key, hint);
    this.#filled += this.#share(value);
    if (this.#filled <= 1) this.#values.set(key, value);
    else this.clear();
    return value;
  }

  clear(): void {
    this.#values.clear();
    this.#filled = 0;
  }
}
