import { spelling, WORD_LENGTH } from "../text/folding.js";

/** A copy with room for at least `length` entries, if the array has too few. */
export function withRoom<Values extends Uint16Array | Uint32Array | Int32Array>(
  values: Values,
  length: number,
): Values {
  if (length <= values.length) return values;
  const larger = new (values.constructor as new (length: number) => Values)(
    Math.max(length, 2 * values.length),
  );
  larger.set(values);
  return larger;
}

/**
 * Numbers the distinct words of many texts. It is a hash table over characters, because making a string of
 * every word would cost more than all the rest of tokenizing. Only ASCII case is ignored here.
 */
export class WordTable {
  size: number = 0;
  /** The spellings of the words added since the last `takeNew`. */
  #fresh: string[] = [];
  /** Pairs of a hash and a word's number + 1; open addressing. */
  #slots: Int32Array = new Int32Array(2 ** 13);
  #characters: Uint16Array = new Uint16Array(2 ** 14);
  #starts: Uint32Array = new Uint32Array(2 ** 11);
  /** Random, so that no text can be made of words that all collide. */
  readonly #seed: number = (Math.random() * 2 ** 32) | 0;

  numberOf(text: string, start: number, end: number): number {
    const length = Math.min(end - start, WORD_LENGTH);
    const free = this.#starts[this.size];
    const characters = this.#characters;
    let hash = this.#seed;
    for (let i = 0; i < length; i++) {
      let code = text.charCodeAt(start + i);
      if ((code - 65) >>> 0 < 26) code += 32;
      characters[free + i] = code;
      hash = Math.imul(hash ^ code, 0x01000193);
    }
    hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
    hash ^= hash >>> 15;
    const slots = this.#slots;
    const mask = slots.length - 2;
    for (let slot = hash & mask; ; slot = (slot + 2) & mask) {
      const word = slots[slot + 1] - 1;
      if (word < 0) return this.#add(slot, hash, length);
      if (slots[slot] !== hash) continue;
      const known = this.#starts[word];
      if (this.#starts[word + 1] - known !== length) continue;
      let same = 0;
      while (same < length && characters[known + same] === characters[free + same]) same++;
      if (same === length) return word;
    }
  }

  takeNew(): string[] {
    const fresh = this.#fresh;
    this.#fresh = [];
    return fresh;
  }

  /** Keeps the word that has just been copied to the free end of the characters. */
  #add(slot: number, hash: number, length: number): number {
    const start = this.#starts[this.size];
    const codes = this.#characters.subarray(start, start + length);
    this.#fresh.push(spelling(String.fromCharCode.apply(null, codes as unknown as number[])));
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = ++this.size;
    this.#starts = withRoom(this.#starts, this.size + 1);
    this.#starts[this.size] = start + length;
    this.#characters = withRoom(this.#characters, start + length + WORD_LENGTH);
    if (4 * this.size > this.#slots.length) this.#rehash();
    return this.size - 1;
  }

  #rehash(): void {
    const old = this.#slots;
    const slots = (this.#slots = new Int32Array(2 * old.length));
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = old[from] & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
  }
}
