// A document's profile is the sparse unit vector that, together with its latent vector, determines its
// similarity to other documents. The profile has the document's weighted terms, and in a short text its stop
// words too. In a small corpus, from which LSA learns little, further columns have the mean of the pretrained
// vectors of the document's words.
import { type CsrMatrix, keepRows, overlay } from "../linalg/matrix/csr.js";
import type { IndexReader } from "../model/reader.js";
import { COUNT } from "../terms/cell.js";
import type { CountRows } from "../terms/counts.js";
import { lexiconLine, type TermEntry } from "../terms/term.js";
import { newTermWeight } from "../terms/weighting.js";
import { STOP } from "../text/marks.js";
import type { WordVectors } from "../thesaurus/word-vectors.js";
import { profilesOf } from "./documents.js";
import { idf } from "./scoring/bm25.js";
import { isSmall, RANKING } from "./scoring/parameters.js";

/** Returns the pretrained word vectors that document similarity uses, if the corpus is small and has any. */
export function generalVectorsOf(reader: IndexReader): WordVectors | undefined {
  return isSmall(reader) ? reader.corpusWords?.vectors : undefined;
}

/** Returns the weight of latent similarity in document similarity. The cosine of the profiles has the rest. */
export function latentShareOf(reader: IndexReader): number {
  const { latentShare, generalShare } = RANKING.documentSimilarity;
  return generalVectorsOf(reader) ? latentShare - generalShare : latentShare;
}

/**
 * Returns, for each row of a count matrix, the unit vector of weighted terms (and in a small corpus, of the
 * mean word vector) whose cosine is part of document similarity.
 */
export function similarityProfilesOf(reader: IndexReader, counts: CountRows): CsrMatrix<Float32Array> {
  const terms = termProfilesOf(reader, counts);
  const vectors = generalVectorsOf(reader);
  return vectors
    ? withMeanVectors(
        terms,
        counts,
        meanVectorMaker(reader, vectors),
        RANKING.documentSimilarity.generalShare / (1 - latentShareOf(reader)),
      )
    : terms;
}

/** Returns the unit vector of weighted terms for each row of counts. Stop words count only in a short text. */
function termProfilesOf(reader: IndexReader, counts: CountRows): CsrMatrix<Float32Array> {
  const usual = profilesOf(reader, counts);
  const isShort = (i: number): boolean =>
    usual.rowStarts[i + 1] - usual.rowStarts[i] <= RANKING.documentSimilarity.shortText;
  const short = keepRows({ ...usual, ...counts }, isShort);
  if (short.values.length === 0) return usual;
  return overlay(
    keepRows(usual, (i) => !isShort(i)),
    profilesOf(reader, short, weightsWithStopWords(reader)),
  );
}

const stopWordWeightCache = new WeakMap<IndexReader, Float32Array>();

function weightsWithStopWords(reader: IndexReader): Float32Array {
  let weights = stopWordWeightCache.get(reader);
  if (weights) return weights;
  weights = reader.weights.slice();
  stopWordWeightCache.set(reader, weights);
  const weight =
    RANKING.documentSimilarity.stopWord * newTermWeight(reader.state.model.rows, reader.weighting);
  const stopTerm = new RegExp(`\\n(${STOP}[^\\t\\n]*)`, "g");
  for (const piece of reader.lexicon())
    for (const [, term] of piece.matchAll(stopTerm)) weights[reader.findTerm(term) as number] = weight;
  return weights;
}

interface MeanVectors {
  readonly dimensions: number;
  /** Adds a term's weighted word vector to `sum`, given the term's frequency in the text. */
  readonly add: (term: number, count: number, sum: Float32Array) => void;
}

/**
 * Returns an accumulator for a text's mean word vector, in which a word has the weight ln(1 + count) × √(idf
 * × rarity in general text).
 */
function meanVectorMaker(reader: IndexReader, vectors: WordVectors): MeanVectors {
  const dimensions = 2 * vectors.rowBytes;
  const known = new Map<number, Float32Array | undefined>();
  const weightedVectorOf = (term: number): Float32Array | undefined => {
    const entry = reader.term(term) as TermEntry;
    const [, form = entry.term] = lexiconLine(entry).split("\t");
    const row = vectors.find(form, entry.term);
    if (row === undefined) return undefined;
    const vector = new Float32Array(dimensions);
    vectors.addEntries(
      row,
      vectors.scales[row] * Math.sqrt(idf(reader, entry.documentFrequency) * vectors.rarity(row)),
      vector,
    );
    return vector;
  };
  const add: MeanVectors["add"] = (term, count, sum) => {
    if (count === 0 || reader.weights[term] === 0) return;
    if (!known.has(term)) known.set(term, weightedVectorOf(term));
    const vector = known.get(term);
    const factor = Math.log1p(count);
    if (vector) for (let j = 0; j < dimensions; j++) sum[j] += factor * vector[j];
  };
  return { dimensions, add };
}

/**
 * Appends each text's mean word vector to its row of `terms`. Unless that vector is zero, it makes up the
 * fraction `share` of the row's squared norm.
 */
function withMeanVectors(
  terms: CsrMatrix<Float32Array>,
  counts: CountRows,
  { dimensions, add }: MeanVectors,
  share: number,
): CsrMatrix<Float32Array> {
  const { rows, columns } = terms;
  const rowStarts = new Uint32Array(rows + 1);
  const columnIndices = new Uint32Array(terms.values.length + rows * dimensions);
  const values = new Float32Array(columnIndices.length);
  const mean = new Float32Array(dimensions);
  let end = 0;
  const append = (column: number, value: number): void => {
    columnIndices[end] = column;
    values[end++] = value;
  };
  for (let i = 0; i < rows; i++) {
    mean.fill(0);
    for (let at = counts.rowStarts[i]; at < counts.rowStarts[i + 1]; at++)
      add(counts.columnIndices[at], counts.values[at] & COUNT, mean);
    const length = Math.hypot(...mean);
    const termScale = length > 0 ? Math.sqrt(1 - share) : 1;
    for (let at = terms.rowStarts[i]; at < terms.rowStarts[i + 1]; at++)
      append(terms.columnIndices[at], termScale * terms.values[at]);
    if (length > 0) mean.forEach((value, j) => append(columns + j, (Math.sqrt(share) * value) / length));
    rowStarts[i + 1] = end;
  }
  return {
    rows,
    columns: columns + dimensions,
    rowStarts,
    columnIndices: columnIndices.subarray(0, end),
    values: values.subarray(0, end),
  };
}
