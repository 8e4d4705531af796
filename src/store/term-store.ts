import type { TermEntry } from "../terms/term.js";
import type { Vocabulary } from "../terms/vocabulary.js";
import type { Blocks } from "./blocks.js";

const TERMS_PER_BLOCK = 64;

/** The spellings are just a count where the term is its own only spelling, as most are. */
type StoredTerm = [term: string, frequency: number, spellings: TermEntry["spellings"] | number] | null;

function pack(entry: TermEntry | undefined): StoredTerm {
  if (!entry) return null;
  const { term, frequency, spellings } = entry;
  return [term, frequency, spellings.length === 1 && spellings[0][0] === term ? spellings[0][1] : spellings];
}

function unpack(stored: StoredTerm): TermEntry | undefined {
  if (!stored) return undefined;
  const [term, frequency, spellings] = stored;
  return { term, frequency, spellings: typeof spellings === "number" ? [[term, spellings]] : spellings };
}

/** FNV-1a over UTF-16 code units, less its lowest two bits. */
function hashOf(term: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < term.length; i++) hash = Math.imul(hash ^ term.charCodeAt(i), 0x01000193);
  return hash >>> 2;
}

/** The stored vocabulary: entries by number, and hash buckets of (hash, number) pairs. Read as it is needed. */
export class TermStore implements Vocabulary {
  /** One more than the highest number given out. */
  size: number;
  readonly #blocks: Blocks;
  readonly #buckets: number;
  readonly #entries: Map<number, (TermEntry | undefined)[]> = new Map();
  readonly #pairs: Map<number, number[]> = new Map();
  readonly #changedEntries: Set<number> = new Set();
  readonly #changedPairs: Set<number> = new Set();

  constructor(blocks: Blocks, size: number, buckets: number) {
    this.#blocks = blocks;
    this.size = size;
    this.#buckets = buckets;
  }

  /** Undefined for a term that has gone. */
  get(id: number): TermEntry | undefined {
    return this.#block(Math.floor(id / TERMS_PER_BLOCK))[id % TERMS_PER_BLOCK];
  }

  find(term: string): number | undefined {
    const hash = hashOf(term);
    const pairs = this.#bucket(hash % this.#buckets);
    for (let at = 0; at < pairs.length; at += 2) {
      if (pairs[at] === hash && this.get(pairs[at + 1])?.term === term) return pairs[at + 1];
    }
    return undefined;
  }

  add(entry: TermEntry): number {
    const [hash, number] = [hashOf(entry.term), Math.floor(this.size / TERMS_PER_BLOCK)];
    this.#block(number).push(entry);
    this.#bucket(hash % this.#buckets).push(hash, this.size);
    this.#changedEntries.add(number);
    this.#changedPairs.add(hash % this.#buckets);
    return this.size++;
  }

  edit(id: number): TermEntry {
    this.#changedEntries.add(Math.floor(id / TERMS_PER_BLOCK));
    return this.get(id) as TermEntry;
  }

  delete(id: number): void {
    const bucket = hashOf(this.edit(id).term) % this.#buckets;
    const pairs = this.#bucket(bucket);
    pairs.splice(pairs.findIndex((value, at) => at % 2 === 1 && value === id) - 1, 2);
    this.#changedPairs.add(bucket);
    this.#block(Math.floor(id / TERMS_PER_BLOCK))[id % TERMS_PER_BLOCK] = undefined;
  }

  /** Writes what has changed. */
  flush(): void {
    for (const number of this.#changedEntries)
      this.#blocks.putJson("terms", number, this.#block(number).map(pack));
    for (const bucket of this.#changedPairs)
      this.#blocks.put("lookup", bucket, Uint32Array.from(this.#bucket(bucket)));
    this.#changedEntries.clear();
    this.#changedPairs.clear();
  }

  /** Fills an empty store. */
  writeAll(entries: readonly TermEntry[]): void {
    for (let bucket = 0; bucket < this.#buckets; bucket++) {
      this.#pairs.set(bucket, []);
      this.#changedPairs.add(bucket);
    }
    for (const entry of entries) this.add(entry);
    this.flush();
    this.#entries.clear();
    this.#pairs.clear();
  }

  #block(number: number): (TermEntry | undefined)[] {
    let entries = this.#entries.get(number);
    if (!entries) {
      const stored =
        number * TERMS_PER_BLOCK < this.size ? this.#blocks.getJson<StoredTerm[]>("terms", number) : [];
      this.#entries.set(number, (entries = stored.map(unpack)));
    }
    return entries;
  }

  #bucket(bucket: number): number[] {
    let pairs = this.#pairs.get(bucket);
    if (!pairs) {
      const { buffer, byteOffset, length } = this.#blocks.get("lookup", bucket);
      this.#pairs.set(bucket, (pairs = Array.from(new Uint32Array(buffer, byteOffset, length / 4))));
    }
    return pairs;
  }
}
