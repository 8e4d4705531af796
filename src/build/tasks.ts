// The work of a write that any thread can do. The thread that is given the partitions also runs the steps after them.
import type { Boilerplate, Subtracted } from "../boilerplate/subtraction.js";
import { squaredNorm } from "../linalg/matrix/csr.js";
import { defaultDimensions, type Settings } from "../model/settings.js";
import type { Space } from "../model/space.js";
import type { Model } from "../model/state.js";
import { readFiles, readRecordBatches } from "../sources/batches.js";
import type { BlockBatch } from "../store/blocks.js";
import type { DocumentContent } from "../store/document-store.js";
import { renumber } from "../terms/counts.js";
import type { Analysis } from "../text/analyser.js";
import type { Outline } from "../text/outline.js";
import { discard } from "../workers/discard.js";
import { type PackedTexts, packTexts, textsAt } from "../workers/packed.js";
import { moving, type Thread } from "../workers/thread.js";
import { Builder, type Counted, type Counting, type Settled } from "./builder.js";
import { encodeCounts, modelRows, type Sizes } from "./encode.js";
import { fit, type FitProblem } from "./fit.js";
import { checkCorpus, checkFit } from "./limits.js";
import { analyse, type KeyedDocument, type Partition } from "./partition.js";
import { coverageOf, type ListedStatistics, pickTerms, type Vocabulary, vocabularyOf } from "./vocabulary.js";

interface PackedDocuments {
  readonly texts: PackedTexts;
  readonly keys: readonly number[];
  readonly files: readonly (number | null)[];
  /** Null for a record. */
  readonly outlines: readonly (Outline | null)[];
}

export function packDocuments(
  keys: readonly number[],
  documents: readonly DocumentContent[],
): PackedDocuments {
  const outlines = documents.map(({ locator, outline }) => (locator === null ? null : outline));
  return { texts: packTexts(documents), keys, files: documents.map(({ file }) => file), outlines };
}

function unpackDocuments({ texts, keys, files, outlines }: PackedDocuments): KeyedDocument[] {
  return keys.map((key, i) => {
    const { id, title, text, metadata } = textsAt(texts, i);
    return {
      key,
      id,
      title,
      text,
      metadata,
      file: files[i],
      locator: outlines[i] && "line",
      outline: outlines[i] ?? [],
    };
  });
}

export function movingPartition(partition: Partition): Partition {
  const { words, tokens, rowStarts, owners, spans, segments, segmentStarts } = partition;
  return moving(partition, [words, tokens, rowStarts, owners, spans, segments, segmentStarts]);
}

export function movingSlabs<Value extends Pick<FitProblem, "slabs">>(value: Value): Value {
  return moving(
    value,
    value.slabs.flatMap(({ columnIndices, values }) => [columnIndices, values]),
  );
}

export interface Weighing {
  readonly analysis: Analysis;
  readonly settings: Settings;
  readonly space: Pick<Space, "terms" | "weights"> | undefined;
}

export interface Weighted
  extends Pick<FitProblem, "slabs" | "dimensions">, Pick<Model, "terms" | "cappedTerms" | "squaredNorm"> {
  readonly subtracted: Subtracted;
  /** In a borrowed space, the share of the words that the model has. */
  readonly coverage: number | undefined;
}

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- The type of each task is written on it.
export function createTasks(expected: Analysis) {
  const builder = new Builder(expected);
  let weighed: { counted: Counted; vocabulary: Vocabulary } | undefined;
  return {
    readFiles,
    readRecordBatches,
    fit,
    analyse: (packed: PackedDocuments): Partition => movingPartition(analyse(unpackDocuments(packed))),
    add: (partition: Partition): void => builder.add(partition),
    arrange: (keys: Uint32Array) => builder.arrange(keys),
    count(counting: Counting): Counted<ListedStatistics> {
      const counted = builder.count(counting);
      return { ...counted, statistics: pickTerms(counted.statistics) };
    },

    subtractBoilerplate({
      settled,
      choice,
    }: {
      settled: Settled;
      choice: Settings["boilerplate"];
    }): Boilerplate {
      const boilerplate = builder.findBoilerplate(settled, choice);
      builder.subtract(boilerplate);
      return { ...boilerplate, frequent: undefined };
    },

    /** Counts, chooses the vocabulary and returns the matrix to decompose. Refuses one that is too large. */
    weigh({ analysis, settings, space }: Weighing): Weighted {
      const counted = builder.count({ analysis, boilerplate: settings.boilerplate });
      const { rows, columnIndices, values } = counted.counts;
      const vocabulary = vocabularyOf(counted.statistics, rows, settings, space);
      const { modelTerms: terms, cappedTerms, weights } = vocabulary;
      const dimensions = settings.dimensions ?? defaultDimensions(rows);
      checkCorpus({ passages: rows, words: 0, entries: values.length });
      if (!space)
        checkFit({
          passages: rows,
          terms,
          entries: values.length,
          dimensions: Math.min(dimensions, rows, terms),
        });
      renumber(columnIndices, vocabulary.numbers);
      weighed = { counted, vocabulary };
      const slabs = modelRows(counted.counts, weights.subarray(0, terms), settings.weighting);
      return movingSlabs({
        ...{ slabs, dimensions, terms, cappedTerms, subtracted: counted.subtracted },
        squaredNorm: slabs.reduce((sum, slab) => sum + squaredNorm(slab), 0),
        coverage: space && coverageOf(vocabulary, ({ lent }) => lent !== undefined),
      });
    },

    /** Follows `weigh`. */
    *encode(): Generator<BlockBatch | Sizes> {
      const { counted, vocabulary } = weighed as NonNullable<typeof weighed>;
      weighed = undefined;
      const counts = { ...counted.counts, columns: vocabulary.entries.length };
      for (const piece of encodeCounts(counts, counted, vocabulary))
        yield "bytes" in piece ? moving(piece, [piece.bytes]) : piece;
      discard([counts.columnIndices, counts.values]);
    },
  };
}

export type BuildTasks = ReturnType<typeof createTasks>;
export type BuildThread = Thread<BuildTasks>;
