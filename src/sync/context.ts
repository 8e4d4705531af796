import type { Pool } from "../build/threads/pool.js";
import type { Staging } from "../build/threads/staging.js";
import type { Settings } from "../model/settings.js";
import type { JobOptions } from "../progress.js";
import type { Blocks } from "../store/blocks.js";
import type { DocumentStore } from "../store/document-store.js";
import type { Places } from "../store/places.js";
import type { SourceStore } from "../store/source-store.js";
import type { StoredIndex } from "../store/stored-index.js";
import { checkpoint } from "../workers/checkpoint.js";
import type { Changes } from "./changes.js";

/** What the steps of one write transaction share. */
export interface Write {
  readonly places: Places;
  readonly blocks: Blocks;
  readonly documents: DocumentStore;
  readonly sources: SourceStore;
  /** The index as the write found it; undefined for a new one. */
  readonly before: StoredIndex | undefined;
  readonly settings: Settings;
  readonly changes: Changes;
  readonly pool: Pool;
  readonly job: JobOptions;
  /** Things that the user should know, though the run succeeds. */
  readonly warnings: string[];
}

/** Reports progress, lets the pool's results come in, and stops the run if it has been aborted or has outgrown a limit. */
export async function reportReading(
  write: Write,
  done: number,
  total?: number,
  staging: Staging = write.changes.arrived,
): Promise<void> {
  await checkpoint(write.job, { phase: "reading", done, total });
  await staging.keepPace();
}
