import type { Pool } from "../build/threads/pool.js";
import type { Staging } from "../build/threads/staging.js";
import type { EditedTopics } from "../model/kept-topics.js";
import type { Settings } from "../model/settings.js";
import type { JobOptions } from "../progress.js";
import { Blocks } from "../store/blocks.js";
import type { Sql } from "../store/connection.js";
import { DocumentStore } from "../store/document-store.js";
import { Places } from "../store/places.js";
import { SourceStore } from "../store/source-store.js";
import type { StoredIndex } from "../store/stored-index.js";
import { checkpoint } from "../workers/checkpoint.js";
import { type ChangeOptions, Changes } from "./changes.js";

/** What it takes to change the documents within one transaction. */
export interface Editing {
  readonly places: Places;
  readonly blocks: Blocks;
  readonly documents: DocumentStore;
  readonly sources: SourceStore;
  /** The index as the write found it; undefined for a new one. */
  readonly before: StoredIndex | undefined;
  readonly changes: Changes;
  /** This is set by a write that edits the kept topics. */
  editedTopics?: EditedTopics;
  /** A write that numbers the terms anew first saves the classifier of the kept topics here. */
  ratiosByTerm?: ReadonlyMap<string, Float32Array>;
  /** Things that the user should know, though the run succeeds. */
  readonly warnings: string[];
}

/** What the steps of a long write share. */
export interface Write extends Editing {
  readonly settings: Settings;
  /** The new versions of documents, and those that were replaced or removed. */
  readonly arrived: Staging;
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
  return { places: new Places(sql.path), blocks, documents, sources, before, changes, warnings: [] };
}

/** Reports progress, lets the pool's results come in, and stops the run if it has been aborted or has outgrown a limit. */
export async function reportReading(write: Write, done: number, total?: number): Promise<void> {
  await checkpoint(write.job, { phase: "reading", done, total });
  await write.arrived.keepPace();
}
