import { LatentError } from "../errors.js";
import { roundUp, withHeap } from "../linalg/kernels/heap.js";
import { NONE } from "../linalg/kernels/signatures.js";
import type { IndexReader } from "../model/reader.js";
import { codeSizes, resolutionsOf } from "../model/resolutions.js";
import { countBefore } from "../text/sorted.js";
import { analyserWith, type StemmerSource } from "../text/stemmers.js";
import { type Base, FILES } from "./format.js";
import { siteKnowledge } from "./knowledge.js";
import type { FetchCache } from "./fetch-cache.js";
import { SiteTerms } from "./terms.js";
import type { SiteTexts } from "./texts.js";
import { unpackDirections, unpackVector } from "./vectors.js";

function notExported(): never {
  throw new LatentError("INTERNAL", "An exported site holds only what its search reads.");
}

/**
 * Returns an `IndexReader` over an exported site's files. `rows` contains the packed passage vectors. The
 * reader cannot list a passage's terms, so a search must turn off `expandsQuery` and `findsContributions`.
 */
export function siteReader(
  cache: FetchCache,
  base: Base,
  rows: Uint8Array,
  texts: SiteTexts,
  stemmers: StemmerSource,
): IndexReader {
  const { state, dimensions: k, termsPerVectorShard: perShard } = base;
  const terms = new SiteTerms(cache, base);
  const stride = roundUp(Math.max(k, 1), 4);
  const vectors = new Float32Array(state.rows * stride);
  unpackDirections(rows, k, vectors, stride);
  const codes = quantise(vectors, k, stride);
  return {
    state,
    dimensions: k,
    weighting: state.settings.weighting,
    modelTerms: state.model.terms,
    analyser: analyserWith(state.analysis, stemmers),
    findTerm: (term) => terms.find(term),
    term: (id) => terms.entry(id),
    lexicon: (start) => terms.lexicon(start),
    ...siteKnowledge(cache, base),
    boilerplate: new Set(),
    weights: terms.weights,
    postings: (term) => terms.postings(term),
    packedPostings: (term) => [terms.packed(term)],
    cell(row, term) {
      const { indices, counts } = terms.postings(term);
      const at = countBefore(indices, (other) => other < row);
      return indices[at] === row ? counts[at] : undefined;
    },
    lengths: Uint32Array.from(base.lengths),
    titleLengths: Uint32Array.from(base.titleLengths),
    termVector(term) {
      const shard = cache.peek(FILES.vectors(Math.floor(term / perShard)), (bytes) => bytes);
      return shard ? unpackVector(shard, k, term % perShard) : new Float32Array(k);
    },
    rowVector: (row) => vectors.subarray(row * stride, row * stride + k),
    codes: (part) => [codes[part]],
    owners: texts.owners,
    span: (row) => texts.span(row),
    document: (key, row) => texts.document(key, row),
    head: (key) => texts.head(key),
    heads: () => texts.heads(),
    pathOf: () => undefined,
    release: () => undefined,
    counts: notExported,
    allCounts: notExported,
    keysInSourceOrder: () => base.runs.map(([key]) => key),
    findDocument: notExported,
    documentNamed: notExported,
  };
}

/** Quantises the passage vectors into the int8 codes that a latent search scans. */
function quantise(vectors: Float32Array, k: number, stride: number): Record<"heads" | "tails", Uint8Array> {
  const count = vectors.length / stride;
  const { head, tail } = codeSizes(k);
  return withHeap(vectors.byteLength + count * (head + tail), (heap) => {
    const heads = heap.allocate(Uint8Array, count * head);
    const tails = heap.allocate(Uint8Array, count * tail);
    const source = heap.copyIn(vectors);
    heap.kernels.encodeRows(
      source,
      4 * stride,
      count,
      ...resolutionsOf(k),
      heap.at(heads),
      head,
      heap.at(tails),
      tail,
      NONE,
    );
    return { heads: heads.slice(), tails: tails.slice() };
  });
}
