// Sorts the documents by id into partitions of similar size, with a sample sort. The passages are then in the
// same order as in an index, whichever files they came from, and documents with the same id are adjacent.
import { LatentError } from "../../../errors.js";
import { mention } from "../../../mentions.js";
import { nthId } from "../../../sources/records/ids.js";
import { analyse, type KeyedDocument, type Partition } from "../../partition.js";
import { type Cluster, type Dataset, Routed } from "../dataset.js";
import { type InputRecord, nameOf } from "./records.js";

/**
 * The target size of a Spark partition, in characters. An executor has one partition in memory for each of
 * its cores.
 */
const PARTITION_CHARACTERS = 2 ** 25;
const BATCH_CHARACTERS = 2 ** 22;
/** The fixed cost, in characters, that is added to a document's length when partitions and batches are sized. */
const DOCUMENT_OVERHEAD = 200;
const SAMPLES_PER_BATCH = 16;

export type Document = Pick<InputRecord, "id" | "title" | "text" | "file">;

export interface Corpus {
  readonly documents: Dataset<Document[]>;
  readonly partitions: number;
  /** The corpus-wide row number at which each partition starts. */
  readonly firstRows: readonly number[];
  /** The number of rows of the matrix. On Spark a document is never split, so it is one row. */
  readonly rows: number;
}

const sizeOf = ({ title, text }: Document): number => title.length + text.length + DOCUMENT_OVERHEAD;
/**
 * Returns a sort key for an id. The keys compare by UTF-8 bytes, which is how SQLite orders the ids of an
 * index.
 */
const sortKeyOf = (id: string): string => Buffer.from(id).toString("latin1");
const compare = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/**
 * Yields evenly spaced sort keys from each batch, each with the total size of the documents that it
 * represents.
 */
function* sampleKeys(batches: Iterable<InputRecord[]>): Generator<[key: string, size: number][]> {
  for (const batch of batches) {
    const step = Math.ceil(batch.length / SAMPLES_PER_BATCH);
    yield Array.from({ length: Math.ceil(batch.length / step) }, (_, i) => [
      sortKeyOf(batch[i * step].id),
      batch.slice(i * step, (i + 1) * step).reduce((sum, record) => sum + sizeOf(record), 0),
    ]);
  }
}

function* inBatches<Item extends Document>(items: Iterable<Item>, maxSize: number): Generator<Item[]> {
  let batch: Item[] = [];
  let size: number = 0;
  for (const item of items) {
    batch.push(item);
    size += sizeOf(item);
    if (size < maxSize) continue;
    yield batch;
    batch = [];
    size = 0;
  }
  if (batch.length > 0) yield batch;
}

function* flat<Item>(batches: Iterable<Item[]>): Generator<Item> {
  for (const batch of batches) yield* batch;
}

/**
 * Routes each record to the partition for its id. `bounds` has the lowest sort key of each partition except
 * the first.
 */
function* route(
  batches: Iterable<InputRecord[]>,
  bounds: readonly string[],
): Generator<Routed<InputRecord[]>> {
  for (const batch of inBatches(
    flat(batches),
    Math.min(PARTITION_CHARACTERS, (bounds.length + 1) * BATCH_CHARACTERS),
  )) {
    const sorted = batch
      .map((record) => ({ key: sortKeyOf(record.id), record }))
      .sort((a, b) => compare(a.key, b.key));
    for (let partition = 0, at = 0; at < sorted.length; partition++) {
      const routed: InputRecord[] = [];
      while (at < sorted.length && (partition === bounds.length || sorted[at].key < bounds[partition]))
        routed.push(sorted[at++].record);
      for (const part of inBatches(routed, BATCH_CHARACTERS)) yield new Routed(partition, part);
    }
  }
}

/**
 * Makes repeated ids unique by numbering them. Throws DUPLICATE_ID for a record whose id is not allowed to
 * repeat.
 */
function* withUniqueIds(sorted: readonly InputRecord[]): Generator<Document> {
  for (let at = 0, count = 0; at < sorted.length; at++) {
    const { id, mark, title, text, file } = sorted[at];
    count = id === sorted[at - 1]?.id ? count + 1 : 1;
    if (count > 1 && mark === undefined) {
      const [first, second] = sorted
        .slice(at - 1, at + 1)
        .map((place) => `${nameOf(place)}, line ${place.line}`);
      const remedy = `Make the ids distinct, or name another field with ${mention("id")}.`;
      throw new LatentError(
        "DUPLICATE_ID",
        `The id ${JSON.stringify(id)} is both in ${first} and in ${second}. ${remedy}`,
      );
    }
    yield { id: nthId(id, mark ?? "#", count), title, text, file };
  }
}

function sortPartition(batches: Iterable<InputRecord[]>): Iterable<Document[]> {
  const keyed = Array.from(flat(batches), (record) => ({ key: sortKeyOf(record.id), ...record }));
  keyed.sort(
    (a, b) => compare(a.key, b.key) || compare(a.file, b.file) || a.start - b.start || a.line - b.line,
  );
  return inBatches(withUniqueIds(keyed), BATCH_CHARACTERS);
}

function* countRows(batches: Iterable<Document[]>): Generator<number> {
  let rows = 0;
  for (const { length } of batches) rows += length;
  yield rows;
}

/** A tokenised batch of documents, with their ids. */
export interface Analysed extends Partition {
  readonly ids: string[];
}

/** Gives each document a key, which is its corpus-wide row number plus 1. */
function* withKeys(batches: Iterable<Document[]>, firstRow: number): Generator<KeyedDocument[]> {
  let key = firstRow;
  for (const batch of batches)
    yield batch.map((document) => ({ ...document, key: ++key, metadata: "{}", locator: null, outline: [] }));
}

export function* analyseAll(
  batches: Iterable<Document[]>,
  firstRows: readonly number[],
  partition: number,
): Generator<Analysed> {
  for (const batch of withKeys(batches, firstRows[partition]))
    yield { ...analyse(batch), ids: batch.map(({ id }) => id) };
}

function* pickDocuments(
  batches: Iterable<Document[]>,
  { keys, firstRows }: { keys: ReadonlySet<number>; firstRows: readonly number[] },
  partition: number,
): Generator<KeyedDocument> {
  for (const batch of withKeys(batches, firstRows[partition]))
    yield* batch.filter(({ key }) => keys.has(key));
}

export const ORDER_TASKS = [sampleKeys, route, sortPartition, countRows, analyseAll, pickDocuments];

/** Fetches the documents with the given keys from the cluster, in corpus order. */
export async function fetchDocuments(
  { documents, firstRows }: Corpus,
  keys: readonly number[],
): Promise<KeyedDocument[]> {
  return keys.length === 0 ? [] : documents.map(pickDocuments, { keys: new Set(keys), firstRows }).collect();
}

export async function sortById(records: Dataset<InputRecord[]>, cluster: Cluster): Promise<Corpus> {
  const samples = (await records.map(sampleKeys, undefined).collect())
    .flat()
    .sort(([a], [b]) => compare(a, b));
  const total = samples.reduce((sum, [, size]) => sum + size, 0);
  const cores = cluster.cores();
  const partitions = cores * Math.ceil(total / PARTITION_CHARACTERS / cores);
  const bounds: string[] = [];
  let reached = 0;
  for (const [key, size] of samples) {
    while (reached >= ((bounds.length + 1) * total) / partitions) bounds.push(key);
    reached += size;
  }
  const documents = records.map(route, bounds).shuffle(partitions).map(sortPartition, undefined).keep("disk");
  let rows = 0;
  const firstRows = (await documents.map(countRows, undefined).collect()).map((count) => {
    const firstRow = rows;
    rows += count;
    return firstRow;
  });
  return { documents, partitions, firstRows, rows };
}
