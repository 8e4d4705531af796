// Stores an index's topics in blocks: the topic assigned to each document key, and the naive Bayes
// classifier's log ratios, ln(1 + P(term | topic) / P(term)), for each term.
import type { ClassifierShape, TopicClassifier } from "../model/kept-topics.js";
import type { BlockStore } from "./blocks.js";
import { RecordArray } from "./record-array.js";

/**
 * The approximate size of a block of topic data. It fits in one SQLite page, so that adding one document
 * reads and rewrites little.
 */
const BLOCK_BYTES = 4000;

function records(
  blocks: BlockStore,
  kind: "topic-assignments" | "topic-ratios",
  length: number,
  size: number,
): RecordArray {
  return new RecordArray(blocks, kind, { length, size, perBlock: Math.ceil(BLOCK_BYTES / size) });
}

export function assignmentRecords(blocks: BlockStore, keys: number): RecordArray {
  return records(blocks, "topic-assignments", keys, Uint16Array.BYTES_PER_ELEMENT);
}

export function ratioRecords(
  blocks: BlockStore,
  { terms, topics }: Pick<TopicClassifier, "terms" | "topics">,
): RecordArray {
  return records(blocks, "topic-ratios", terms, topics * Float32Array.BYTES_PER_ELEMENT);
}

export function storedClassifier(blocks: BlockStore, shape: ClassifierShape): TopicClassifier {
  const ratios = ratioRecords(blocks, shape);
  return { ...shape, logRatios: (term) => ratios.get(term, Float32Array) };
}
