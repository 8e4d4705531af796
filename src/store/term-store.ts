import type { Terms } from "../terms/dictionary.js";
import { formsOf, type LentTerm, lexiconLine, type TermEntry } from "../terms/term.js";
import { hashOf } from "../text/hash.js";
import { type BlockStore, groupBy } from "./blocks.js";

const TERMS_PER_BLOCK = 64;
/** The lexicon lists the terms and their forms again, as bare lines, since finding a near spelling reads all of them. */
const TERMS_PER_LEXICON = 64 * TERMS_PER_BLOCK;

/** The spellings are just a count where the term is its own only spelling, as most are, and absent if it has none. */
type StoredTerm =
  | [
      term: string,
      frequency: number,
      spellings?: TermEntry["spellings"] | number,
      forms?: string[] | null,
      lent?: LentTerm,
    ]
  | null;

function pack(entry: TermEntry | undefined): StoredTerm {
  if (!entry) return null;
  const { term, frequency, spellings, forms, lent } = entry;
  if (lent) return [term, frequency, spellings, forms ?? null, lent];
  if (forms) return [term, frequency, spellings, forms];
  if (spellings.length === 0) return [term, frequency];
  return [term, frequency, spellings.length === 1 && spellings[0][0] === term ? spellings[0][1] : spellings];
}

function unpack(stored: StoredTerm): TermEntry | undefined {
  if (!stored) return undefined;
  const [term, frequency, spellings = [], forms, lent] = stored;
  return {
    term,
    frequency,
    spellings: typeof spellings === "number" ? [[term, spellings]] : spellings,
    forms: forms ?? undefined,
    lent,
  };
}

/** Erases the forms that have gone, and drops the list if it says no more than the spellings do. */
function tidyForms(entry: TermEntry): void {
  const live = formsOf({ ...entry, forms: undefined });
  const forms = formsOf(entry).map((form) => (live.includes(form) ? form : ""));
  entry.forms = forms.join("\t") === live.join("\t") ? undefined : forms;
}

const lineOf = (entry: TermEntry | undefined): string => (entry?.frequency ? lexiconLine(entry) : "");

/** The stored vocabulary: entries by number, and hash buckets of (hash, number) pairs. Read as it is needed. */
export class TermStore {
  /** One more than the highest number given out. */
  size: number;
  readonly #blocks: BlockStore;
  readonly #buckets: number;
  readonly #entries: Map<number, (TermEntry | undefined)[]> = new Map();
  readonly #pairs: Map<number, Uint32Array> = new Map();
  readonly #changedEntries: Set<number> = new Set();
  readonly #changedPairs: Set<number> = new Set();
  /** The terms that have been written. */
  #flushed: number;

  constructor(blocks: BlockStore, size: number, buckets: number) {
    this.#blocks = blocks;
    this.size = this.#flushed = size;
    this.#buckets = buckets;
  }

  /** Undefined for a term that has gone. */
  get(id: number): TermEntry | undefined {
    return this.#block(Math.floor(id / TERMS_PER_BLOCK))[id % TERMS_PER_BLOCK];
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
    const [hash, number] = [hashOf(entry.term), Math.floor(this.size / TERMS_PER_BLOCK)];
    this.#block(number).push(entry);
    const earlier = this.#bucket(hash % this.#buckets);
    const pairs = new Uint32Array(earlier.length + 2);
    pairs.set(earlier);
    pairs.set([hash, this.size], earlier.length);
    this.#setBucket(hash % this.#buckets, pairs);
    this.#changedEntries.add(number);
    return this.size++;
  }

  edit(id: number): TermEntry {
    this.#changedEntries.add(Math.floor(id / TERMS_PER_BLOCK));
    const entry = this.get(id) as TermEntry;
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
    this.#block(Math.floor(id / TERMS_PER_BLOCK))[id % TERMS_PER_BLOCK] = undefined;
  }

  lexicon(): string[] {
    return Array.from({ length: Math.ceil(this.size / TERMS_PER_LEXICON) }, (_, number) =>
      this.#blocks.get("lexicon", number).toString(),
    );
  }

  /** Writes what has changed. */
  flush(): void {
    const perLexicon = TERMS_PER_LEXICON / TERMS_PER_BLOCK;
    for (const [part, numbers] of groupBy(this.#changedEntries, (number) =>
      Math.floor(number / perLexicon),
    )) {
      const stored =
        part * TERMS_PER_LEXICON < this.#flushed
          ? this.#blocks.get("lexicon", part).toString().slice(1, -1)
          : "";
      const lines = stored.split("\n");
      for (const number of numbers) {
        const block = this.#block(number);
        block.forEach((entry) => entry && tidyForms(entry));
        block.forEach((entry, i) => (lines[(number % perLexicon) * TERMS_PER_BLOCK + i] = lineOf(entry)));
        this.#blocks.putJson("terms", number, block.map(pack));
      }
      if (stored === "" || lines.join("\n") !== stored) this.#putLines(part, lines);
    }
    this.#flushed = this.size;
    for (const bucket of this.#changedPairs) this.#blocks.put("lookup", bucket, this.#bucket(bucket));
    this.#changedEntries.clear();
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
      this.#blocks.putJson("terms", from / TERMS_PER_BLOCK, block.map(pack));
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

  #block(number: number): (TermEntry | undefined)[] {
    let entries = this.#entries.get(number);
    if (!entries) {
      const stored =
        number * TERMS_PER_BLOCK < this.size ? this.#blocks.getJson<StoredTerm[]>("terms", number) : [];
      this.#entries.set(number, (entries = stored.map(unpack)));
    }
    return entries;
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
