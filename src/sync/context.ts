import type { Pool } from "../build/threads/pool.js";
import type { Staging } from "../build/threads/staging.js";
import type { EditedTopics } from "../model/kept-topics.js";
import type { Settings } from "../model/settings.js";
import type { JobOptions } from "../progress.js";
import { Blocks } from "../store/blocks.js";
import type { Sql } from "../store/connection.js";
import { DocumentStore } from "../store/document-store.js";
import { IndexPaths } from "../store/index-paths.js";
import { SourceStore } from "../store/source-store.js";
import type { StoredIndex } from "../store/stored-index.js";
import { checkpoint } from "../workers/checkpoint.js";
import { type ChangeOptions, Changes } from "./changes.js";

/** The stores and the bookkeeping needed to change documents within one transaction. */
export interface Editing {
  readonly paths: IndexPaths;
  readonly blocks: Blocks;
  readonly documents: DocumentStore;
  readonly sources: SourceStore;
  /** The index as it was when the write began, or undefined for a new index. */
  readonly before: StoredIndex | undefined;
  readonly changes: Changes;
  /** The stored topics and the documents' assignments to them after the edit, if this write edits the topics. */
  editedTopics?: EditedTopics;
  /**
   * The topic classifier's ln(1 + P(term | topic) / P(term)) for each topic, keyed by the term's string. A
   * write saves them here before a rebuild renumbers the terms. Undefined if the write only folds documents
   * in.
   */
  ratiosByTerm?: ReadonlyMap<string, Float32Array>;
  readonly warnings: string[];
}

/** The context shared by the steps of a long write, which may read files, use worker threads and refit. */
export interface Write extends Editing {
  readonly settings: Settings;
  /** Collects and analyses the new documents, and the new versions of replaced documents. */
  readonly arrived: Staging;
  /** Collects and analyses the removed documents, and the old versions of replaced documents. */
  readonly departed: Staging;
  readonly pool: Pool;
  readonly job: JobOptions;
}

export function startEditing(
  sql: Sql,
  before: StoredIndex | undefined,
  options: Omit<ChangeOptions, "nameOfFile">,
): Editing {
  const blocks = new Blocks(sql);
  const sources = new SourceStore(sql);
  const documents = before?.documents ?? new DocumentStore(sql);
  const nameOfFile = (key: number | null): string =>
    key === null ? "the documents added from standard input or by a program" : sources.file(key).path;
  const changes = new Changes(documents, before?.state.nextKey ?? 1, { ...options, nameOfFile });
  return { paths: new IndexPaths(sql.path), blocks, documents, sources, before, changes, warnings: [] };
}

/**
 * Reports reading progress, and yields to the event loop so that the workers' results can arrive. Throws if
 * the write has been aborted, or the corpus has exceeded a size limit.
 */
export async function reportReading(write: Write, done: number, total?: number): Promise<void> {
  await checkpoint(write.job, { phase: "reading", done, total });
  await write.arrived.applyBackpressure();
}
