import { Analyser } from "../text/analyser.js";
import type { IndexReader } from "./reader.js";
import { DEFAULT_SETTINGS } from "./settings.js";

const analysis = { language: "en", stopWords: [] };
const none = (): undefined => undefined;

function outOfRange(number: number): never {
  throw new RangeError(`An empty index has no row, term or document ${number}.`);
}

/** The reader for an index that has not been written yet. It has no documents, terms or model. */
// prettier-ignore
export const EMPTY_READER: IndexReader = {
  state: {
    settings: DEFAULT_SETTINGS,
    analysis,
    knowledge: { wordVectors: "english", synonyms: 0, revision: 0 },
    titleSuffixes: [], digest: 0, missedRows: 0, wordEntries: 0, stemEntries: 0, pendingRows: 0, pendingEntries: 0, chunks: 0,
    model: {
      rows: 0, terms: 0, cappedTerms: 0, squaredNorm: 0, buckets: 1,
      singularValues: [], convergence: null,
    },
    documents: 0, nextKey: 1, rows: 0, liveRows: 0, changedRows: 0, termIds: 0, liveTerms: 0, entries: 0, words: 0,
  },
  dimensions: 0, modelTerms: 0, weighting: DEFAULT_SETTINGS.weighting,
  // An empty index matches no word, so the analyser needs no real stemmer.
  analyser: new Analyser(analysis, (word) => word),
  weights: new Float32Array(), lengths: new Uint32Array(), titleLengths: new Uint32Array(), owners: new Uint32Array(),
  allCounts: () => ({ rowStarts: Uint32Array.of(0), columnIndices: new Uint32Array(), values: new Uint32Array() }),
  boilerplate: new Set(), lexicon: () => [], codes: () => [], heads: () => [], keysInSourceOrder: () => [],
  thesaurus: undefined, synonyms: [], wordList: undefined,
  findTerm: none, term: none, findDocument: none, documentNamed: none, pathOf: none, release: none,
  postings: outOfRange, packedPostings: outOfRange, counts: outOfRange, cell: outOfRange, span: outOfRange,
  termVector: outOfRange, rowVector: outOfRange, document: outOfRange, head: outOfRange,
};
