// Writes a site's vocabulary, postings and term vectors. The terms are sharded in alphabetical order, so that
// a word and its completions are in the same or adjacent shards.
import type { IndexReader } from "../../model/reader.js";
import { encodePostings } from "../../store/varint-lists.js";
import { lexiconLine, type TermEntry } from "../../terms/term.js";
import { CLOSED, kindOf, PART, withoutMarks } from "../../text/marks.js";
import { countBefore } from "../../text/sorted.js";
import { FILES, type TermShard } from "../format.js";
import { packVector } from "../vectors.js";

export type Put = (name: string, content: string | Uint8Array) => void;

interface PublishedTerm {
  readonly id: number;
  readonly entry: TermEntry;
  readonly letters: string;
  readonly postings: Uint8Array;
}

/** The target size of a term shard, in bytes as `estimatedBytes` counts them. */
const SHARD_BYTES = 12_000;
/** A generous allowance for the JSON of a term's id, weight and postings size, in `estimatedBytes`. */
const OTHER_HEADER_CHARACTERS = 31;
const MIN_VECTORS_PER_SHARD = 16;
const MAX_VECTOR_SHARDS = 1000;

/**
 * Writes the lexicon (the list of terms and their spellings), the term shards and the shards of term vectors.
 * Returns the first term of each term shard, and the number of vectors in a vector shard.
 */
export function putTerms(
  reader: IndexReader,
  put: Put,
): { firstTerms: string[]; termsPerVectorShard: number } {
  const terms = publishedTerms(reader);
  const sorted = terms.toSorted((a, b) => (a.letters < b.letters ? -1 : Number(a.letters > b.letters)));
  // The lexicon file is used to correct spellings and find compounds, so it omits the derived terms for
  // parts of words and for joined compounds ("email" from "e-mail"). Sorting makes it compress better.
  const lexiconTerms = sorted.filter(
    ({ entry }) => kindOf(entry.term) !== PART && kindOf(entry.term) !== CLOSED,
  );
  put(FILES.lexicon, `\n${lexiconTerms.map(({ entry }) => lexiconLine(entry)).join("\n")}\n`);

  const shards: PublishedTerm[][] = [[]];
  let bytes = 0;
  for (const term of sorted) {
    if (bytes > SHARD_BYTES && term.letters !== shards.at(-1)?.at(-1)?.letters) {
      shards.push([]);
      bytes = 0;
    }
    shards.at(-1)?.push(term);
    bytes += estimatedBytes(term);
  }
  const firstTerms = shards.map((shard, number) => (number === 0 ? "" : shard[0].letters));
  const shardOf = (letters: string): number => countBefore(firstTerms, (first) => first <= letters) - 1;
  const guests = shards.map((): [number, string][] => []);
  for (const { id, entry, letters } of terms) {
    const line = lexiconLine(entry);
    for (const shard of new Set(line.split("\t").slice(1).map(shardOf)))
      if (shard !== shardOf(letters)) guests[shard].push([id, line]);
  }
  shards.forEach((shard, number) => {
    const header: TermShard = { terms: shard.map((term) => headerOf(reader, term)), guests: guests[number] };
    put(
      FILES.terms(number),
      Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), ...shard.map(({ postings }) => postings)]),
    );
  });

  const ids = new Set(terms.map(({ id }) => id));
  const size = Math.max(MIN_VECTORS_PER_SHARD, Math.ceil(reader.modelTerms / MAX_VECTOR_SHARDS));
  for (let first = 0; first < reader.modelTerms; first += size) {
    const members = Array.from({ length: Math.min(size, reader.modelTerms - first) }, (_, i) => first + i);
    // Skip a vector shard with no published term, because no search will request it.
    if (!members.some((id) => ids.has(id))) continue;
    const vectors = members.map((id) =>
      packVector(ids.has(id) ? reader.termVector(id) : new Float32Array(reader.dimensions)),
    );
    put(FILES.vectors(first / size), Buffer.concat(vectors));
  }
  return { firstTerms, termsPerVectorShard: size };
}

/** Estimates a term's size in its shard, supposing that compression halves the JSON of its header. */
function estimatedBytes({ entry, postings }: PublishedTerm): number {
  const { term, documentFrequency, spellings } = entry;
  const headerLength = JSON.stringify([term, documentFrequency, spellings]).length + OTHER_HEADER_CHARACTERS;
  return postings.length + headerLength / 2;
}

function headerOf(reader: IndexReader, { id, entry, postings }: PublishedTerm): TermShard["terms"][number] {
  const { term, documentFrequency, spellings, forms } = entry;
  const head = [id, term, documentFrequency, postings.length] as const;
  const weight = Number(reader.weights[id].toPrecision(3));
  if (forms) return [...head, weight, spellings, forms];
  return weight === 0 && spellings.length === 0 ? head : [...head, weight, spellings];
}

/** Returns the terms that occur in a published page. A model borrowed from another corpus has others too. */
function publishedTerms(reader: IndexReader): PublishedTerm[] {
  return Array.from({ length: reader.state.termIds }, (_, id) => id).flatMap((id) => {
    const entry = reader.term(id);
    if (!entry?.documentFrequency) return [];
    return { id, entry, letters: withoutMarks(entry.term), postings: encodePostings(reader.postings(id)) };
  });
}
