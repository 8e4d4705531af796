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
  pruneForms,
  spellingSignature,
} from "./term-records.js";

const TERMS_PER_BLOCK = 64;
/**
 * The number of terms in one block of the lexicon, which repeats the terms and their unaccented spellings as
 * plain lines of text, because spelling correction has to scan all of them.
 */
const TERMS_PER_LEXICON = 16 * TERMS_PER_BLOCK;

const lineOf = (entry: TermEntry | undefined): string => (entry?.documentFrequency ? lexiconLine(entry) : "");

/**
 * The stored vocabulary (term dictionary): entries by term id, and a hash table of (hash, id) pairs. Blocks
 * are read on demand. A new document changes the counts of terms in many blocks, so while its rows are
 * pending (not yet merged into the postings), the new counts are stored in one separate block instead.
 */
export class TermStore {
  /** The number of term ids that have been assigned, including those of deleted terms. */
  size: number;
  readonly #blocks: BlockStore;
  readonly #buckets: number;
  /** The encoded entries of each vocabulary block that has been read, by block number. */
  readonly #blockLines: Map<number, string[]> = new Map();
  /** The entries that have been decoded or added, by term id. A deleted term maps to undefined. */
  readonly #entries: Map<number, TermEntry | undefined> = new Map();
  /** The (hash, term id) pairs of each hash bucket that has been read, by bucket number. */
  readonly #pairs: Map<number, Uint32Array> = new Map();
  /**
   * For each term edited since the last flush, the signature of its spellings (`spellingSignature`) before
   * the edit.
   */
  readonly #edited: Map<number, string> = new Map();
  readonly #changedBuckets: Set<number> = new Set();
  /** The number of term ids that have been written to blocks. Higher ids exist only in memory. */
  #flushed: number;
  readonly #hasPending: boolean;
  #pendingCounts: PendingCounts | undefined;

  constructor(blocks: BlockStore, size: number, buckets: number, hasPending: boolean) {
    this.#hasPending = hasPending;
    this.#blocks = blocks;
    this.#flushed = size;
    this.size = size;
    this.#buckets = buckets;
  }

  /** Returns the entry of a term id, or undefined if the term has been deleted. */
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

  /** Returns a term's entry for the caller to modify, and marks it to be saved by the next `flush`. */
  edit(id: number): TermEntry {
    const entry = this.get(id) as TermEntry;
    if (!this.#edited.has(id)) this.#edited.set(id, spellingSignature(entry));
    // The stored count matrix refers to a term's forms (its unaccented spellings) by position, so freeze
    // their order before an edit can reorder the spellings.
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
   * Saves the edits to the vocabulary. `scope` chooses the entries that are rewritten in their own blocks:
   * "words" for the terms that were added, deleted or changed in their set of spellings, "edited" for every
   * edited term, and "all" for every stale entry. Other terms' new counts go to `PendingCounts`.
   */
  flush(scope: "words" | "edited" | "all"): void {
    const { counts } = this.#pending;
    const edited = [...this.#edited.keys()];
    const respelt = edited.filter((id) => this.#edited.get(id) !== spellingSignature(this.get(id)));
    for (const id of edited) {
      const entry = this.get(id);
      if (!entry) continue;
      pruneForms(entry);
      counts.set(id, countsOf(entry));
    }
    let toRewrite = edited;
    if (scope === "words") toRewrite = respelt;
    else if (scope === "all") toRewrite = [...edited, ...counts.keys()];
    for (const [number, ids] of groupBy(toRewrite, (id) => Math.floor(id / TERMS_PER_BLOCK))) {
      const lines = this.#lines(number);
      for (const id of ids) lines[id % TERMS_PER_BLOCK] = encodeEntry(this.get(id));
      this.#blocks.put("terms", number, joinEntries(lines));
    }
    if (scope !== "words") for (const id of toRewrite) counts.delete(id);
    this.#pending.save(scope === "words" ? edited : undefined);
    for (const [part, ids] of groupBy(respelt, (id) => Math.floor(id / TERMS_PER_LEXICON))) {
      const isStored = part * TERMS_PER_LEXICON < this.#flushed;
      const lines = isStored ? this.#blocks.get("lexicon", part).toString().slice(1, -1).split("\n") : [];
      for (const id of ids) lines[id % TERMS_PER_LEXICON] = lineOf(this.get(id));
      this.#putLexiconBlock(part, lines);
    }
    this.#flushed = this.size;
    for (const bucket of this.#changedBuckets) this.#blocks.put("lookup", bucket, this.#bucket(bucket));
    this.#edited.clear();
    this.#changedBuckets.clear();
  }

  /** Writes a whole vocabulary to an empty store: its entries, its plain-text word list and its hash table. */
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
      this.#putLexiconBlock(Math.floor(from / TERMS_PER_LEXICON), lines);
      lines = [];
    }
    this.#flushed = this.size;
    buckets.forEach((pairs, bucket) => this.#blocks.put("lookup", bucket, new Uint32Array(pairs)));
  }

  #putLexiconBlock(number: number, lines: readonly string[]): void {
    this.#blocks.put("lexicon", number, Buffer.from(`\n${lines.join("\n")}\n`));
  }

  #lines(number: number): string[] {
    let lines = this.#blockLines.get(number);
    if (!lines) {
      const isStored = number * TERMS_PER_BLOCK < this.#flushed;
      lines = isStored ? splitEntries(this.#blocks.get("terms", number)) : [];
      this.#blockLines.set(number, lines);
    }
    return lines;
  }

  get #pending(): PendingCounts {
    return (this.#pendingCounts ??= new PendingCounts(this.#blocks, this.#hasPending));
  }

  #setBucket(bucket: number, pairs: Uint32Array): void {
    this.#pairs.set(bucket, pairs);
    this.#changedBuckets.add(bucket);
  }

  #bucket(bucket: number): Uint32Array {
    let pairs = this.#pairs.get(bucket);
    if (!pairs) {
      const { buffer, byteOffset, length } = this.#blocks.get("lookup", bucket);
      pairs = new Uint32Array(buffer, byteOffset, length / 4);
      this.#pairs.set(bucket, pairs);
    }
    return pairs;
  }
}
