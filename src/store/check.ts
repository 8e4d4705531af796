import { Blocks } from "./blocks.js";
import { checkStructure } from "./connection.js";
import { damaged } from "./failures.js";
import { SourceStore } from "./source-store.js";
import type { StoredIndex } from "./stored-index.js";
import { assignmentRecords, ratioRecords } from "./topic-store.js";

/**
 * Verifies a whole index: SQLite's own structure, every checksum, and the consistency of the documents,
 * counts, postings and vocabulary. Throws INDEX_DAMAGED at the first fault.
 */
export function check({ sql, state, store, documents }: StoredIndex): void {
  const expect = (condition: boolean, fault: string): void => {
    if (!condition) throw damaged(sql.path, fault);
  };
  checkStructure(sql);
  new SourceStore(sql).verify();
  new Blocks(sql).verify();
  const owners = store.owners.all(Uint32Array);
  const keys = new Set(owners);
  keys.delete(0);
  expect(keys.size === state.documents, "its passages and its documents disagree");
  for (const { key } of documents.all()) expect(keys.delete(key), "a document has no passage");
  documents.keysInSourceOrder();
  expect(keys.size === 0, "a document is missing");
  const { topicClassifier } = state;
  const topicArrays = topicClassifier
    ? [assignmentRecords(new Blocks(sql), state.nextKey), ratioRecords(new Blocks(sql), topicClassifier)]
    : [];
  for (const records of [
    store.weights,
    store.termVectors,
    store.postings.directory,
    ...store.rowArrays,
    ...topicArrays,
  ]) {
    expect(records.isComplete(), "some of its arrays are cut short");
  }

  const { rowStarts, columnIndices } = store.counts.from(0, state.entries);
  expect(rowStarts[state.rows] === state.entries, "its counts are incomplete");
  const frequencies = new Uint32Array(state.termIds);
  for (const term of columnIndices) frequencies[term]++;
  const postingLengths = new Uint32Array(state.termIds);
  const { buckets } = state.model;
  for (let bucket = 0; bucket < buckets; bucket++)
    for (let id = bucket; id < state.termIds; id += buckets)
      postingLengths[id] = store.postings.of(id).indices.length;
  frequencies.forEach((frequency, id) => {
    const entry = store.terms.get(id);
    const agrees = (entry?.documentFrequency ?? 0) === frequency && postingLengths[id] === frequency;
    expect(
      agrees && (!entry || store.terms.find(entry.term) === id),
      "its vocabulary and its counts disagree",
    );
  });
}
