// The file format of an exported site, which writer/ writes and reader.ts reads. The files are gzipped, but
// none is named .gz, so that no web server or browser decompresses one in transit.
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

/**
 * The contents of base.bin, which every call needs: the index's state, and the tables that locate the other
 * shards.
 */
export interface Base {
  readonly state: IndexState;
  readonly dimensions: number;
  /** Each document's key and its number of passages, in passage order. */
  readonly runs: readonly (readonly [key: number, rows: number])[];
  readonly lengths: readonly number[];
  readonly titleLengths: readonly number[];
  /** The first term of each term shard. Terms are sorted without the prefixes that mark their field or kind. */
  readonly firstTerms: readonly string[];
  /** The number of the first passage in each text shard. */
  readonly firstRows: readonly number[];
  readonly termsPerVectorShard: number;
  readonly relatedShards: number;
  /** The number of `MeaningShard` files, or 0 if the site was exported without word vectors. */
  readonly meaningShards: number;
  /** The number of shards of the spelling list, or 0 if Latent has no word list for the site's language. */
  readonly wordShards: number;
  readonly synonyms: readonly SynonymRule[];
  /**
   * Samples of the site's text in scripts without spaces, as the exporter split them into words. A browser
   * checks its own segmenter against them.
   */
  readonly splitSamples: readonly (readonly string[])[];
}

/**
 * Maps the hash of a word (without accents) or its stem to the word's rarity in general text, followed by its
 * related words on the site, each with its similarity as a percentage.
 */
export type MeaningShard = Readonly<
  Record<number, readonly [rarity: number, ...related: (readonly [term: string, percent: number])[]]>
>;

/**
 * Returns the shard of the spelling list (the known words of the language) that would contain a word. Only
 * the first four letters are hashed, so that similar words share a shard and compress well.
 */
export function shardOfWord(form: string, shards: number): number {
  return hashOf(form.slice(0, 4)) % shards;
}

/**
 * The header of a term shard. The file has this header as one line of JSON, followed by the postings of its
 * terms.
 */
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
  /**
   * The `lexiconLine` of each term that belongs to another shard, but has a spelling that sorts into this
   * one, so that a prefix search finds that spelling.
   */
  readonly guests: readonly (readonly [id: number, line: string])[];
}

/** A published document. Its URL is absolute or relative to the site's root, or null for a record without one. */
export interface Page extends DocumentHead {
  readonly url: string | null;
}

/** Consecutive passages of one document, with their text. A text shard is a list of pieces. */
export interface TextPiece {
  readonly page: Page;
  readonly firstRow: number;
  readonly spans: readonly Span[];
  /**
   * The offset at which this piece starts in its document's text. A document's pieces join to make its whole
   * text.
   */
  readonly start: number;
  /** The number of page breaks in the document before this piece. */
  readonly breaks: number;
  readonly text: string;
  /**
   * The earlier headings that this piece falls under, each with its text in `words`, followed by the headings
   * inside the piece.
   */
  readonly outline: readonly (Heading & { readonly words?: string })[];
}

export interface RelatedPage {
  readonly id: string;
  readonly url: string | null;
  readonly title: string;
  readonly score: number;
  readonly metadata: Metadata;
}

export function listedPage(reader: IndexReader, page: Page): Omit<RelatedPage, "score"> {
  return {
    id: page.id,
    url: page.url,
    title: listedTitle(reader, page),
    metadata: JSON.parse(page.metadata) as Metadata,
  };
}

/**
 * Lists of related pages. Each list is stored under the `pageKey` of its page's id, and under that of its
 * URL.
 */
export type RelatedShard = readonly (readonly [key: string, related: readonly RelatedPage[]])[];

/**
 * Longer lists of related pages, for a call with `where` conditions. To save space, each neighbour is only a
 * document key and a score.
 */
export type NeighbourShard = readonly (readonly [
  key: string,
  neighbours: readonly (readonly [page: number, score: number])[],
])[];

/**
 * Normalises a path, so that the URLs under which a host may serve one page are equal: `a/`, `a`, `a.html`
 * and `a/index.html`.
 */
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
