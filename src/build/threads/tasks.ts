// The steps of indexing that can run on any thread. The thread that receives the partitions (tokenised
// batches of documents) keeps them, so the later steps on them must run on that thread too.
import type { Subtracted } from "../../boilerplate/subtraction.js";
import { slabsOf, squaredNorm } from "../../linalg/matrix/csr.js";
import { defaultDimensions, type Settings } from "../../model/settings.js";
import type { Space } from "../../model/space.js";
import type { Model } from "../../model/state.js";
import { readFiles, readRecordBatches } from "../../sources/batches.js";
import type { BlockBatch } from "../../store/blocks.js";
import { renumber } from "../../terms/counts.js";
import { weigh } from "../../terms/weighting.js";
import { discard } from "../../workers/discard.js";
import type { Thread } from "../../workers/thread.js";
import { Builder, type Counted, type CountOptions } from "../builder.js";
import { encodeCounts, type Sizes } from "../encode.js";
import { fit, type FitProblem } from "../fit.js";
import { checkCorpus, checkFit } from "../limits.js";
import { analyse, type Partition } from "../partition.js";
import { coverageOf, type Vocabulary, vocabularyOf } from "../vocabulary.js";
import { movingPartition, movingSlabs, type PackedDocuments, unpackDocuments } from "./transport.js";

export interface Weighted
  extends Pick<FitProblem, "slabs" | "dimensions">, Pick<Model, "terms" | "cappedTerms" | "squaredNorm"> {
  readonly subtracted: Subtracted;
  /**
   * The share of the corpus's word occurrences, excluding stop words, whose terms are in the borrowed model.
   * Undefined if no model is borrowed.
   */
  readonly coverage: number | undefined;
}

export class BuildTasks extends Builder {
  readonly readFiles: typeof readFiles = readFiles;
  readonly readRecordBatches: typeof readRecordBatches = readRecordBatches;
  readonly fit: typeof fit = fit;
  #weighed!: { counted: Counted; vocabulary: Vocabulary };

  analyse({ searchFields, ...packed }: PackedDocuments & Pick<Settings, "searchFields">): Partition {
    return movingPartition(analyse(unpackDocuments(packed), searchFields));
  }

  override add(partition: Partition): void {
    super.add(partition);
    discard([partition.words, partition.tokens, partition.segments]);
  }

  /**
   * Counts the terms, chooses the vocabulary, and returns the weighted matrix to decompose. Throws
   * LIMIT_EXCEEDED if the matrix is too large.
   */
  weigh({
    space,
    ...counting
  }: CountOptions & { readonly space?: Pick<Space, "terms" | "weights"> }): Weighted {
    const { settings } = counting;
    const counted = this.count(counting);
    const { counts, statistics, subtracted } = counted;
    const vocabulary = vocabularyOf(statistics, counts.rows, settings, space);
    const { modelTerms: terms, cappedTerms, weights } = vocabulary;
    const dimensions = settings.dimensions ?? defaultDimensions(counts.rows);
    const size = { passages: counts.rows, entries: counts.values.length };
    checkCorpus({ ...size, words: 0 });
    if (!space) checkFit({ ...size, terms, dimensions: Math.min(dimensions, counts.rows, terms) });
    renumber(counts.columnIndices, vocabulary.numbers);
    this.#weighed = { counted, vocabulary };
    const slabs = slabsOf(counts).map((slab) => weigh(slab, weights.subarray(0, terms), settings.weighting));
    const squares = slabs.reduce((sum, slab) => sum + squaredNorm(slab), 0);
    const coverage = space && coverageOf(vocabulary, ({ borrowed }) => borrowed !== undefined);
    return movingSlabs({ slabs, dimensions, terms, cappedTerms, squaredNorm: squares, subtracted, coverage });
  }

  /**
   * Yields the index file's blocks for the counts and the vocabulary, and then their sizes. It frees the
   * counts at the end. Call `weigh` first.
   */
  *encode(): Generator<BlockBatch | Sizes> {
    const { counted, vocabulary } = this.#weighed;
    yield* encodeCounts(counted, vocabulary);
    discard([counted.counts.columnIndices, counted.counts.values]);
  }
}

export type BuildThread = Thread<BuildTasks>;
