import { spelling, WORD_LENGTH } from "../text/folding.js";

/** Characters that fit two integers, at six bits each. */
export const PACKED_LENGTH = 10;
const SLOT = 3;

/** A copy with room for at least `length` entries, if the array has too few. */
export function withRoom<Values extends Uint16Array | Uint32Array>(values: Values, length: number): Values {
  if (length <= values.length) return values;
  const larger = new (values.constructor as new (length: number) => Values)(
    Math.max(length, 2 * values.length),
  );
  larger.set(values);
  return larger;
}

/** A string that does not keep the text that it was cut from alive. */
function detached(word: string): string {
  return word.length <= PACKED_LENGTH ? word : Buffer.from(word, "utf16le").toString("utf16le");
}

/** Numbers the distinct words of many texts. One spelling may get several numbers; its term joins them again. */
export class WordTable {
  #size: number = 0;
  /** The spellings of the words added since the last `takeNew`. */
  #fresh: string[] = [];
  /** Open addressing: a packed word's two integers, and its number. No packed word has a low half of 0. */
  #slots: Int32Array = new Int32Array(SLOT * 2 ** 12);
  #bits: number = 12;
  readonly #others: Map<string, number> = new Map();
  /** Random, so that no text can be made of words that all collide. */
  readonly #multiplier: number = (Math.random() * 2 ** 32) | 1;

  numberOf(text: string, start: number, end: number): number {
    const word = text.slice(start, Math.min(end, start + WORD_LENGTH));
    let number = this.#others.get(word);
    if (number === undefined) {
      const kept = detached(word);
      this.#others.set(kept, (number = this.#add(kept)));
    }
    return number;
  }

  numberOfPacked(low: number, high: number, text: string, start: number, end: number): number {
    const slot = this.#find(low, high);
    if (this.#slots[slot] !== 0) return this.#slots[slot + 2];
    this.#fill(slot, low, high, this.#add(text.slice(start, end)));
    if (2 * (this.#size - this.#others.size) > 2 ** this.#bits) this.#grow();
    return this.#size - 1;
  }

  takeNew(): string[] {
    const fresh = this.#fresh;
    this.#fresh = [];
    return fresh;
  }

  #add(word: string): number {
    this.#fresh.push(spelling(word));
    return this.#size++;
  }

  /** The slot that holds a packed word, or the empty one where it belongs. */
  #find(low: number, high: number): number {
    const slots = this.#slots;
    const mixed = Math.imul(low ^ Math.imul(high, this.#multiplier), 0x2c1b3c6d);
    let slot = SLOT * (Math.imul(mixed ^ (mixed >>> 15), this.#multiplier) >>> (32 - this.#bits));
    while (slots[slot] !== 0 && (slots[slot] !== low || slots[slot + 1] !== high)) {
      slot = slot + SLOT === slots.length ? 0 : slot + SLOT;
    }
    return slot;
  }

  #fill(slot: number, low: number, high: number, number: number): void {
    this.#slots[slot] = low;
    this.#slots[slot + 1] = high;
    this.#slots[slot + 2] = number;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(SLOT * 2 ** ++this.#bits);
    for (let at = 0; at < old.length; at += SLOT) {
      if (old[at] !== 0) this.#fill(this.#find(old[at], old[at + 1]), old[at], old[at + 1], old[at + 2]);
    }
  }
}
