// The vocabulary of a site, in shards that are sorted by letters, so that a word and its completions lie together.
import type { IndexReader } from "../../model/reader.js";
import { encodePostings } from "../../store/lists.js";
import { lexiconLine, type TermEntry } from "../../terms/term.js";
import { CLOSED, kindOf, PART, withoutMarks } from "../../text/marks.js";
import { countBefore } from "../../text/sorted.js";
import { FILES, type TermShard } from "../format.js";
import { packVector } from "../vectors.js";

export type Put = (name: string, content: string | Uint8Array) => void;

interface Published {
  readonly id: number;
  readonly entry: TermEntry;
  readonly letters: string;
  readonly postings: Uint8Array;
}

/** Before they are compressed. */
const SHARD_BYTES = 12_000;
const LEAST_VECTORS = 16;
const MOST_VECTOR_SHARDS = 1000;

/** Returns where the shards of terms start, and how many vectors one of those shards has. */
export function putTerms(
  reader: IndexReader,
  put: Put,
): { firstTerms: string[]; termsPerVectorShard: number } {
  const terms = publishedTerms(reader);
  const sorted = terms.toSorted((a, b) => (a.letters < b.letters ? -1 : Number(a.letters > b.letters)));
  // The whole lexicon serves to correct spellings and find compounds, which are words or names. Sorted, it compresses better.
  const spelt = sorted.filter(({ entry }) => kindOf(entry.term) !== PART && kindOf(entry.term) !== CLOSED);
  put(FILES.lexicon, `\n${spelt.map(({ entry }) => lexiconLine(entry)).join("\n")}\n`);

  const shards: Published[][] = [[]];
  let bytes = 0;
  for (const term of sorted) {
    if (bytes > SHARD_BYTES && term.letters !== shards.at(-1)?.at(-1)?.letters) {
      shards.push([]);
      bytes = 0;
    }
    shards.at(-1)?.push(term);
    bytes += term.postings.length + JSON.stringify(term.entry).length / 2;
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
  const size = Math.max(LEAST_VECTORS, Math.ceil(reader.modelTerms / MOST_VECTOR_SHARDS));
  for (let first = 0; first < reader.modelTerms; first += size) {
    const members = Array.from({ length: Math.min(size, reader.modelTerms - first) }, (_, i) => first + i);
    // No search asks for a shard without a published term.
    if (!members.some((id) => ids.has(id))) continue;
    const vectors = members.map((id) =>
      packVector(ids.has(id) ? reader.termVector(id) : new Float32Array(reader.dimensions)),
    );
    put(FILES.vectors(first / size), Buffer.concat(vectors));
  }
  return { firstTerms, termsPerVectorShard: size };
}

function headerOf(reader: IndexReader, { id, entry, postings }: Published): TermShard["terms"][number] {
  const { term, documentFrequency, spellings, forms } = entry;
  const head = [id, term, documentFrequency, postings.length] as const;
  const weight = Number(reader.weights[id].toPrecision(3));
  if (forms) return [...head, weight, spellings, forms];
  return weight === 0 && spellings.length === 0 ? head : [...head, weight, spellings];
}

/** The terms that some page holds. A borrowed model has others. */
function publishedTerms(reader: IndexReader): Published[] {
  return Array.from({ length: reader.state.termIds }, (_, id) => id).flatMap((id) => {
    const entry = reader.term(id);
    if (!entry?.documentFrequency) return [];
    return { id, entry, letters: withoutMarks(entry.term), postings: encodePostings(reader.postings(id)) };
  });
}
