import type { CountList } from "../model/reader.js";
import { countBefore } from "../text/sorted.js";
import { lexiconLine, type TermEntry } from "../terms/term.js";
import { withoutMarks } from "../text/marks.js";
import { type Base, FILES, type TermShard } from "./format.js";
import { parseJson, parseText, type FetchCache } from "./fetch-cache.js";

interface Held {
  readonly entry: TermEntry;
  readonly packed: Uint8Array;
  postings?: CountList;
}

interface Shard {
  readonly ids: ReadonlyMap<string, number>;
  readonly lines: readonly (readonly [id: number, line: string])[];
}

/** The vocabulary of an exported site, with its postings. A term is known by its number once it has been found. */
export class SiteTerms {
  /** Filled in as the shards come. */
  readonly weights: Float32Array;
  readonly #cache: FetchCache;
  readonly #firsts: readonly string[];
  readonly #held: Map<number, Held> = new Map();

  constructor(cache: FetchCache, { firstTerms, state }: Base) {
    this.#cache = cache;
    this.#firsts = firstTerms;
    this.weights = new Float32Array(state.termIds);
  }

  find(term: string): number | undefined {
    return this.#shard(this.#shardOf(withoutMarks(term)))?.ids.get(term);
  }

  entry(id: number): TermEntry | undefined {
    return this.#held.get(id)?.entry;
  }

  packed(id: number): Uint8Array {
    return (this.#held.get(id) as Held).packed;
  }

  postings(id: number): CountList {
    const held = this.#held.get(id) as Held;
    return (held.postings ??= decodePostings(held.packed));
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
    return Math.max(0, countBefore(this.#firsts, (first) => first <= letters) - 1);
  }

  #shard(number: number): Shard | undefined {
    return this.#cache.peek(FILES.terms(number), (bytes) => {
      let at = bytes.indexOf(10) + 1;
      const { terms, guests } = parseJson<TermShard>(bytes.subarray(0, at));
      const lines = terms.map(([id, term, documentFrequency, size, weight = 0, spellings = [], forms]) => {
        const entry = { term, documentFrequency, spellings, forms };
        this.#held.set(id, { entry, packed: bytes.subarray(at, (at += size)) });
        this.weights[id] = weight;
        return [id, lexiconLine(entry)] as const;
      });
      return { ids: new Map(terms.map(([id, term]) => [term, id])), lines: [...lines, ...guests] };
    });
  }
}

/** Pairs of varints: a row's distance from the one before, and its cell. */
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
