// The files of an exported site, which writer/ writes and reader.ts reads. They are gzipped, but none is named .gz,
// so that no host unpacks one on the way.
import { type DocumentHead, type IndexReader, listedTitle, type Metadata } from "../model/reader.js";
import type { IndexState } from "../model/state.js";
import type { TermEntry } from "../terms/term.js";
import { hashOf } from "../text/hash.js";
import type { Heading } from "../text/outline.js";
import type { Span } from "../text/passages.js";
import type { SynonymRule } from "../thesaurus/synonyms.js";

export const FILES = {
  base: "base.bin",
  rows: "rows.bin",
  lexicon: "lexicon.bin",
  heads: "heads.bin",
  dictionary: "dictionary.bin",
  terms: (shard: number): string => `terms-${shard}.bin`,
  vectors: (shard: number): string => `vectors-${shard}.bin`,
  meanings: (shard: number): string => `meanings-${shard}.bin`,
  words: (shard: number): string => `words-${shard}.bin`,
  text: (shard: number): string => `text-${shard}.bin`,
  neighbours: (shard: number): string => `neighbours-${shard}.bin`,
  related: (shard: number): string => `related-${shard}.bin`,
};

/** What every call needs. */
export interface Base {
  readonly state: IndexState;
  readonly dimensions: number;
  /** Each document's key and its number of rows, in order. */
  readonly runs: readonly (readonly [key: number, rows: number])[];
  readonly lengths: readonly number[];
  readonly titleLengths: readonly number[];
  /** Where each shard of terms starts, among the terms sorted without their marks. */
  readonly firstTerms: readonly string[];
  /** The first row of each shard of text. */
  readonly firstRows: readonly number[];
  readonly termsPerVectorShard: number;
  readonly relatedShards: number;
  /** 0 if the site has no word vectors, or no list of its language's words. */
  readonly meaningShards: number;
  readonly wordShards: number;
  readonly synonyms: readonly SynonymRule[];
  /** Some of the site's text in scripts without spaces, as the exporter split it into words. */
  readonly splitSamples: readonly (readonly string[])[];
}

/** By the hash of a word's key, its general rarity, and then its relatives on the site with their similarity in percent. */
export type MeaningShard = Readonly<
  Record<number, readonly [rarity: number, ...relatives: (readonly [term: string, percent: number])[]]>
>;

/** Words that start alike share a shard of the word list, where they compress well. */
export function shardOfWord(form: string, shards: number): number {
  return hashOf(form.slice(0, 4)) % shards;
}

/** Such a shard is a line of JSON, and then the postings of its terms. */
export interface TermShard {
  readonly terms: readonly (readonly [
    id: number,
    term: string,
    documentFrequency: number,
    postingBytes: number,
    weight?: number,
    spellings?: TermEntry["spellings"],
    forms?: string[],
  ])[];
  /** The lexicon's lines for terms of other shards that have a form which sorts into this one. */
  readonly guests: readonly (readonly [id: number, line: string])[];
}

/** A document as it is published. Its URL is absolute, or starts at the site's root; a record may have none. */
export interface Page extends DocumentHead {
  readonly url: string | null;
}

/** Consecutive rows of one document. A shard of text is a list of these. */
export interface Piece {
  readonly page: Page;
  readonly firstRow: number;
  readonly spans: readonly Span[];
  /** The pieces of a document make up its text. This one's starts here, after so many page breaks. */
  readonly start: number;
  readonly breaks: number;
  readonly text: string;
  /** The headings inside it, and with their `words`, the earlier ones that it stands under. */
  readonly outline: readonly (Heading & { readonly words?: string })[];
}

export interface RelatedPage {
  readonly id: string;
  readonly url: string | null;
  readonly title: string;
  readonly score: number;
  readonly metadata: Metadata;
}

/** A page as a list of related pages shows it. */
export function listedPage(reader: IndexReader, page: Page): Omit<RelatedPage, "score"> {
  return {
    id: page.id,
    url: page.url,
    title: listedTitle(reader, page),
    metadata: JSON.parse(page.metadata) as Metadata,
  };
}

/** Each list is under its page's id and under its URL, as `pageKey` spells them. */
export type RelatedShard = readonly (readonly [key: string, related: readonly RelatedPage[]])[];

/** The same lists at greater length, for a call with conditions: each neighbour's key and its score. */
export type NeighbourShard = readonly (readonly [
  key: string,
  neighbours: readonly (readonly [page: number, score: number])[],
])[];

/** Equal for the spellings under which hosts serve one page: `a/`, `a`, `a.html` and `a/index.html`. */
export function pageKey(path: string): string {
  const plain = path.replace(/(?:%[\da-f]{2})+/gi, (escaped) => {
    const bytes = Uint8Array.from(escaped.slice(1).split("%"), (digits) => parseInt(digits, 16));
    return new TextDecoder().decode(bytes);
  });
  return plain
    .replace(/(?:(?:^|\/)index)?\.html?$|\/$/, "")
    .replace(/^\//, "")
    .normalize();
}

export function relatedShardOf(key: string, shards: number): number {
  return hashOf(key) % shards;
}
