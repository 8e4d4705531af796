import type { CountList } from "../model/reader.js";
import { countBefore } from "../text/sorted.js";
import { lexiconLine, type TermEntry } from "../terms/term.js";
import { withoutMarks } from "../text/marks.js";
import { type Base, FILES, type TermShard } from "./format.js";
import { parseJson, parseText, type FetchCache } from "./fetch-cache.js";

interface LoadedTerm {
  readonly entry: TermEntry;
  readonly packed: Uint8Array;
  postings?: CountList;
}

interface Shard {
  readonly ids: ReadonlyMap<string, number>;
  readonly lines: readonly (readonly [id: number, line: string])[];
}

/**
 * The vocabulary and postings of an exported site, fetched one shard at a time. A term can be looked up by
 * number only after its shard has been loaded, as by `find`.
 */
export class SiteTerms {
  /** The global weight of each term. An entry is 0 until that term's shard has been loaded. */
  readonly weights: Float32Array;
  readonly #cache: FetchCache;
  readonly #firstTerms: readonly string[];
  readonly #loaded: Map<number, LoadedTerm> = new Map();

  constructor(cache: FetchCache, { firstTerms, state }: Base) {
    this.#cache = cache;
    this.#firstTerms = firstTerms;
    this.weights = new Float32Array(state.termIds);
  }

  find(term: string): number | undefined {
    return this.#shard(this.#shardOf(withoutMarks(term)))?.ids.get(term);
  }

  entry(id: number): TermEntry | undefined {
    return this.#loaded.get(id)?.entry;
  }

  packed(id: number): Uint8Array {
    return (this.#loaded.get(id) as LoadedTerm).packed;
  }

  postings(id: number): CountList {
    const loaded = this.#loaded.get(id) as LoadedTerm;
    return (loaded.postings ??= decodePostings(loaded.packed));
  }

  lexicon(start?: string): string[] {
    if (start === undefined) return [this.#cache.get(FILES.lexicon, parseText)];
    const lines: Shard["lines"][] = [];
    for (let shard = this.#shardOf(start), last = this.#shardOf(`${start}\uffff`); shard <= last; shard++)
      lines.push(this.#shard(shard)?.lines ?? []);
    const sorted = [...new Map(lines.flat())].sort(([a], [b]) => a - b);
    return [`\n${sorted.map(([, line]) => line).join("\n")}\n`];
  }

  #shardOf(letters: string): number {
    return Math.max(0, countBefore(this.#firstTerms, (first) => first <= letters) - 1);
  }

  #shard(number: number): Shard | undefined {
    return this.#cache.peek(FILES.terms(number), (bytes) => {
      let at = bytes.indexOf(10) + 1;
      const { terms, guests } = parseJson<TermShard>(bytes.subarray(0, at));
      const lines = terms.map(([id, term, documentFrequency, size, weight = 0, spellings = [], forms]) => {
        const entry = { term, documentFrequency, spellings, forms };
        this.#loaded.set(id, { entry, packed: bytes.subarray(at, at + size) });
        at += size;
        this.weights[id] = weight;
        return [id, lexiconLine(entry)] as const;
      });
      return { ids: new Map(terms.map(([id, term]) => [term, id])), lines: [...lines, ...guests] };
    });
  }
}

/**
 * Decodes postings from varint delta coding. Each posting is two varints: the gap from the previous passage
 * number, and the count cell (the term frequency with flag bits).
 */
function decodePostings(packed: Uint8Array): CountList {
  const indices: number[] = [];
  const counts: number[] = [];
  let value = 0;
  let scale = 1;
  for (const byte of packed) {
    value = value + (byte & 127) * scale;
    scale = 128 * scale;
    if (byte > 127) continue;
    if (indices.length > counts.length) counts.push(value);
    else indices.push(value + (indices.at(-1) ?? 0));
    value = 0;
    scale = 1;
  }
  return { indices: Uint32Array.from(indices), counts: Uint32Array.from(counts) };
}
