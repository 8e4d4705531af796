import type { Terms } from "../terms/dictionary.js";
import { formsOf, lexiconLine, type TermEntry } from "../terms/term.js";
import { hashOf } from "../text/hash.js";
import { type BlockStore, groupBy } from "./blocks.js";
import { PendingCounts } from "./pending-counts.js";
import {
  applyCounts,
  countsOf,
  decodeEntry,
  encodeEntry,
  joinEntries,
  splitEntries,
  tidyForms,
  wordsOf,
} from "./term-records.js";

const TERMS_PER_BLOCK = 64;
/** The lexicon lists the terms and their forms again, as bare lines, since finding a near spelling reads all of them. */
const TERMS_PER_LEXICON = 16 * TERMS_PER_BLOCK;

const lineOf = (entry: TermEntry | undefined): string => (entry?.documentFrequency ? lexiconLine(entry) : "");

/**
 * The stored vocabulary: entries by number, and hash buckets of (hash, number) pairs. It is read as it is needed. A new document
 * changes the counts of terms all over it, so while rows are pending, one block holds the latest counts of those terms.
 */
export class TermStore {
  /** One more than the highest number given out. */
  size: number;
  readonly #blocks: BlockStore;
  readonly #buckets: number;
  /** The lines of each block that has been read, and the entries that have been asked for. */
  readonly #blockLines: Map<number, string[]> = new Map();
  readonly #entries: Map<number, TermEntry | undefined> = new Map();
  readonly #pairs: Map<number, Uint32Array> = new Map();
  /** For each term that has been edited, its `wordsOf` before that. */
  readonly #edited: Map<number, string> = new Map();
  readonly #changedPairs: Set<number> = new Set();
  /** The terms that have been written. */
  #flushed: number;
  readonly #hasPending: boolean;
  #pendingCounts: PendingCounts | undefined;

  constructor(blocks: BlockStore, size: number, buckets: number, hasPending: boolean) {
    this.#hasPending = hasPending;
    this.#blocks = blocks;
    this.size = this.#flushed = size;
    this.#buckets = buckets;
  }

  /** Undefined for a term that has gone. */
  get(id: number): TermEntry | undefined {
    const known = this.#entries.get(id);
    if (known || this.#entries.has(id) || id >= this.size) return known;
    const entry = decodeEntry(this.#lines(Math.floor(id / TERMS_PER_BLOCK))[id % TERMS_PER_BLOCK]);
    const counts = this.#pending.counts.get(id);
    if (entry && counts) applyCounts(entry, counts);
    this.#entries.set(id, entry);
    return entry;
  }

  find(term: string): number | undefined {
    const hash = hashOf(term);
    const pairs = this.#bucket(hash % this.#buckets);
    for (let at = pairs.indexOf(hash); at >= 0; at = pairs.indexOf(hash, at + 1)) {
      if (at % 2 === 0 && this.get(pairs[at + 1])?.term === term) return pairs[at + 1];
    }
    return undefined;
  }

  add(entry: TermEntry): number {
    const hash = hashOf(entry.term);
    this.#entries.set(this.size, entry);
    const earlier = this.#bucket(hash % this.#buckets);
    const pairs = new Uint32Array(earlier.length + 2);
    pairs.set(earlier);
    pairs.set([hash, this.size], earlier.length);
    this.#setBucket(hash % this.#buckets, pairs);
    this.#edited.set(this.size, "new");
    return this.size++;
  }

  edit(id: number): TermEntry {
    const entry = this.get(id) as TermEntry;
    if (!this.#edited.has(id)) this.#edited.set(id, wordsOf(entry));
    // The stored cells name its forms by their place, which must outlast any change in the spellings' order.
    entry.forms = formsOf(entry);
    return entry;
  }

  delete(id: number): void {
    const bucket = hashOf(this.edit(id).term) % this.#buckets;
    const pairs = this.#bucket(bucket);
    let at = pairs.indexOf(id);
    while (at % 2 === 0) at = pairs.indexOf(id, at + 1);
    this.#setBucket(bucket, pairs.copyWithin(at - 1, at + 1).subarray(0, -2));
    this.#entries.set(id, undefined);
  }

  lexicon(): string[] {
    return Array.from({ length: Math.ceil(this.size / TERMS_PER_LEXICON) }, (_, number) =>
      this.#blocks.get("lexicon", number).toString(),
    );
  }

  /**
   * Writes the entries whose words have changed, and those that the scope names: the `edited` ones, or `all` that are out of
   * date. The counts of the others stay pending.
   */
  flush(scope: "words" | "edited" | "all"): void {
    const { counts } = this.#pending;
    const edited = [...this.#edited.keys()];
    const reworded = edited.filter((id) => this.#edited.get(id) !== wordsOf(this.get(id)));
    for (const id of edited) {
      const entry = this.get(id);
      if (entry) tidyForms(entry);
      if (entry) counts.set(id, countsOf(entry));
    }
    const due = scope === "words" ? reworded : scope === "edited" ? edited : [...edited, ...counts.keys()];
    for (const [number, ids] of groupBy(due, (id) => Math.floor(id / TERMS_PER_BLOCK))) {
      const lines = this.#lines(number);
      for (const id of ids) lines[id % TERMS_PER_BLOCK] = encodeEntry(this.get(id));
      this.#blocks.put("terms", number, joinEntries(lines));
    }
    if (scope !== "words") for (const id of due) counts.delete(id);
    this.#pending.save(scope === "words" ? edited : undefined);
    for (const [part, ids] of groupBy(reworded, (id) => Math.floor(id / TERMS_PER_LEXICON))) {
      const isStored = part * TERMS_PER_LEXICON < this.#flushed;
      const lines = isStored ? this.#blocks.get("lexicon", part).toString().slice(1, -1).split("\n") : [];
      for (const id of ids) lines[id % TERMS_PER_LEXICON] = lineOf(this.get(id));
      this.#putLines(part, lines);
    }
    this.#flushed = this.size;
    for (const bucket of this.#changedPairs) this.#blocks.put("lookup", bucket, this.#bucket(bucket));
    this.#edited.clear();
    this.#changedPairs.clear();
  }

  /** Fills an empty store. */
  writeAll(entries: Terms): void {
    const buckets = Array.from({ length: this.#buckets }, (): number[] => []);
    let lines: string[] = [];
    for (let from = 0; from < entries.length; from += TERMS_PER_BLOCK) {
      const length = Math.min(TERMS_PER_BLOCK, entries.length - from);
      const block = Array.from({ length }, (_, i) => entries.at(from + i) as TermEntry);
      lines.push(block.map(lineOf).join("\n"));
      this.#blocks.put("terms", from / TERMS_PER_BLOCK, joinEntries(block.map(encodeEntry)));
      block
        .map(({ term }) => hashOf(term))
        .forEach((hash, i) => buckets[hash % this.#buckets].push(hash, from + i));
      this.size += block.length;
      if (this.size % TERMS_PER_LEXICON > 0 && this.size < entries.length) continue;
      this.#putLines(Math.floor(from / TERMS_PER_LEXICON), lines);
      lines = [];
    }
    this.#flushed = this.size;
    buckets.forEach((pairs, bucket) => this.#blocks.put("lookup", bucket, new Uint32Array(pairs)));
  }

  #putLines(number: number, lines: readonly string[]): void {
    this.#blocks.put("lexicon", number, Buffer.from(`\n${lines.join("\n")}\n`));
  }

  #lines(number: number): string[] {
    let lines = this.#blockLines.get(number);
    if (!lines) {
      const isStored = number * TERMS_PER_BLOCK < this.#flushed;
      this.#blockLines.set(number, (lines = isStored ? splitEntries(this.#blocks.get("terms", number)) : []));
    }
    return lines;
  }

  get #pending(): PendingCounts {
    return (this.#pendingCounts ??= new PendingCounts(this.#blocks, this.#hasPending));
  }

  #setBucket(bucket: number, pairs: Uint32Array): void {
    this.#pairs.set(bucket, pairs);
    this.#changedPairs.add(bucket);
  }

  #bucket(bucket: number): Uint32Array {
    let pairs = this.#pairs.get(bucket);
    if (!pairs) {
      const { buffer, byteOffset, length } = this.#blocks.get("lookup", bucket);
      this.#pairs.set(bucket, (pairs = new Uint32Array(buffer, byteOffset, length / 4)));
    }
    return pairs;
  }
}
