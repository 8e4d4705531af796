// Sorts the documents by id into partitions of a like size. The rows are then in an index's order, whatever files they
// came in, and those that share an id lie together.
import { LatentError } from "../../../errors.js";
import { mention } from "../../../mentions.js";
import { nthId } from "../../../sources/records/ids.js";
import { analyse, type KeyedDocument, type Partition } from "../../partition.js";
import { type Cluster, type Dataset, Routed } from "../dataset.js";
import { type Incoming, nameOf } from "./records.js";

/** In characters. An executor holds one partition for each of its cores. */
const PARTITION = 2 ** 25;
const BATCH = 2 ** 22;
/** What a document weighs beside its text. */
const OVERHEAD = 200;
const SAMPLES_PER_BATCH = 16;

export type Document = Pick<Incoming, "id" | "title" | "text" | "file">;

export interface Corpus {
  readonly documents: Dataset<Document[]>;
  readonly partitions: number;
  /** The row that each partition starts with, and the rows of all. */
  readonly firstRows: readonly number[];
  readonly rows: number;
}

const sizeOf = ({ title, text }: Document): number => title.length + text.length + OVERHEAD;
/** Such keys compare as SQLite compares the ids: by their bytes. */
const keyOf = (id: string): string => Buffer.from(id).toString("latin1");
const compare = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** Some keys, each with the size of the documents that it stands for. */
function* sampleKeys(batches: Iterable<Incoming[]>): Generator<[key: string, size: number][]> {
  for (const batch of batches) {
    const step = Math.ceil(batch.length / SAMPLES_PER_BATCH);
    yield Array.from({ length: Math.ceil(batch.length / step) }, (_, i) => [
      keyOf(batch[i * step].id),
      batch.slice(i * step, (i + 1) * step).reduce((sum, record) => sum + sizeOf(record), 0),
    ]);
  }
}

function* inBatches<Item extends Document>(items: Iterable<Item>, most: number): Generator<Item[]> {
  let batch: Item[] = [];
  let size: number = 0;
  for (const item of items) {
    batch.push(item);
    if ((size += sizeOf(item)) < most) continue;
    yield batch;
    batch = [];
    size = 0;
  }
  if (batch.length > 0) yield batch;
}

function* flat<Item>(batches: Iterable<Item[]>): Generator<Item> {
  for (const batch of batches) yield* batch;
}

/** `bounds` are the keys that the partitions after the first start with. */
function* route(batches: Iterable<Incoming[]>, bounds: readonly string[]): Generator<Routed<Incoming[]>> {
  for (const batch of inBatches(flat(batches), Math.min(PARTITION, (bounds.length + 1) * BATCH))) {
    const sorted = batch
      .map((record) => ({ key: keyOf(record.id), record }))
      .sort((a, b) => compare(a.key, b.key));
    for (let partition = 0, at = 0; at < sorted.length; partition++) {
      const own: Incoming[] = [];
      while (at < sorted.length && (partition === bounds.length || sorted[at].key < bounds[partition]))
        own.push(sorted[at++].record);
      for (const part of inBatches(own, BATCH)) yield new Routed(partition, part);
    }
  }
}

function* withOwnIds(sorted: readonly Incoming[]): Generator<Document> {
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

function arrange(batches: Iterable<Incoming[]>): Iterable<Document[]> {
  const keyed = Array.from(flat(batches), (record) => ({ key: keyOf(record.id), ...record }));
  keyed.sort(
    (a, b) => compare(a.key, b.key) || compare(a.file, b.file) || a.start - b.start || a.line - b.line,
  );
  return inBatches(withOwnIds(keyed), BATCH);
}

function* countRows(batches: Iterable<Document[]>): Generator<number> {
  let rows = 0;
  for (const { length } of batches) rows += length;
  yield rows;
}

/** A partition of a build, with the ids of its documents. */
export interface Analysed extends Partition {
  readonly ids: string[];
}

/** A document's key is the number of its row, from 1. */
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

export const ORDER_TASKS = [sampleKeys, route, arrange, countRows, analyseAll, pickDocuments];

/** The documents that have these keys, in order. */
export async function fetchDocuments(
  { documents, firstRows }: Corpus,
  keys: readonly number[],
): Promise<KeyedDocument[]> {
  return keys.length === 0 ? [] : documents.map(pickDocuments, { keys: new Set(keys), firstRows }).collect();
}

export async function inOrder(records: Dataset<Incoming[]>, cluster: Cluster): Promise<Corpus> {
  const samples = (await records.map(sampleKeys, undefined).collect())
    .flat()
    .sort(([a], [b]) => compare(a, b));
  const total = samples.reduce((sum, [, size]) => sum + size, 0);
  const cores = cluster.cores();
  const partitions = cores * Math.ceil(total / PARTITION / cores);
  const bounds: string[] = [];
  let reached = 0;
  for (const [key, size] of samples) {
    while (reached >= ((bounds.length + 1) * total) / partitions) bounds.push(key);
    reached += size;
  }
  const documents = records.map(route, bounds).shuffle(partitions).map(arrange, undefined).keep("disk");
  let rows = 0;
  const firstRows = (await documents.map(countRows, undefined).collect()).map(
    (count) => (rows += count) - count,
  );
  return { documents, partitions, firstRows, rows };
}
