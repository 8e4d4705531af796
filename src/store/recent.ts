/** Keeps what has been read at hand, up to some total size. Then it starts afresh. */
export class Recent<Value, Hint = never> {
  readonly #values: Map<number, Value> = new Map();
  readonly #read: (key: number, hint?: Hint) => Value;
  readonly #share: (value: Value) => number;
  #filled: number = 0;

  /** `share` says what part of the room a value takes. */
  constructor(read: (key: number, hint?: Hint) => Value, share: (value: Value) => number) {
    this.#read = read;
    this.#share = share;
  }

  get(key: number, hint?: Hint): Value {
    let value = this.#values.get(key);
    if (value !== undefined) return value;
    value = this.#read(key, hint);
    if ((this.#filled += this.#share(value)) <= 1) this.#values.set(key, value);
    else this.clear();
    return value;
  }

  clear(): void {
    this.#values.clear();
    this.#filled = 0;
  }
}
