// A small write changes a few documents in a few milliseconds. Its transaction runs on the calling thread and
// never yields to the event loop, so no read can see it half done. A change that would take longer is
// refused, and the caller then runs it as a long write (see jobs/writes.ts).
import { analyse, type KeyedDocument, type Partition } from "../build/partition.js";
import type { JobOptions } from "../progress.js";
import { versionOf } from "../store/blocks.js";
import type { Connection, Sql } from "../store/connection.js";
import type { DocumentContent } from "../store/document-store.js";
import { StoredIndex } from "../store/stored-index.js";
import { type Target, transact, type WriteOutcome } from "../store/transaction.js";
import { lengthOf } from "./add.js";
import type { Sink } from "./changes.js";
import { startEditing } from "./context.js";
import { applyEdit, type Edit } from "./edit.js";
import { isMergeDue, mergeIfDue } from "./fold.js";
import { finishWrite, outcomeOf, tryToFold, type WriteReport } from "./update-model.js";

/** The maximum total length of the documents added and removed, in characters, for a write to count as small. */
const MAX_CHARACTERS = 40_000;
/** The fixed cost of a document, as a number of characters that count towards `MAX_CHARACTERS`. */
const DOCUMENT_OVERHEAD_CHARACTERS = 200;
/**
 * The maximum number of matrix entries that an in-memory index leaves unmerged with its postings. Merging on
 * a worker would copy the whole index, so the calling thread merges, at a lower limit than
 * `MAX_PENDING_ENTRIES`.
 */
const MAX_PENDING_IN_MEMORY = 4000;

/** Thrown to roll back a write that turns out to be too much work for the calling thread. */
class NeedsLongWrite extends Error {}

export interface SmallWriteRequest extends Pick<Target, "memory">, Pick<JobOptions, "signal"> {
  /** True if the caller will run any refit or postings merge that becomes due, so that the write may skip it. */
  readonly defers: boolean;
}

export interface SmallWriteReport {
  readonly report: WriteReport;
  /** True if enough rows are waiting to be merged into the postings that the caller should start a merge. */
  readonly isMergeDue: boolean;
}

/** The parts of the index that one small write caches for the next, with the index version they belong to. */
interface CachedIndex extends Pick<StoredIndex, "state" | "store"> {
  readonly version: Buffer;
}

/**
 * Runs the small writes of one index on the calling thread. It caches the vocabulary that it has read from
 * one write to the next, unless another write changes the index in between.
 */
export class SmallWriter implements Sql {
  readonly path: string;
  #connection!: Connection;
  #cached: CachedIndex | undefined;

  constructor(path: string) {
    this.path = path;
  }

  prepared(sql: string): ReturnType<Sql["prepared"]> {
    return this.#connection.prepared(sql);
  }

  /**
   * Applies an edit on the calling thread. Resolves with undefined, and changes nothing, if that would be
   * slow.
   */
  async write(edit: Edit, request: SmallWriteRequest): Promise<SmallWriteReport | undefined> {
    const cached = this.#cached;
    this.#cached = undefined;
    const work = (connection: Connection, isNew: boolean): WriteOutcome<CachedIndex & SmallWriteReport> => {
      if (isNew) throw new NeedsLongWrite();
      this.#connection = connection;
      const before = new StoredIndex(this, cached?.version.equals(versionOf(this)) ? cached : undefined);
      if (before.isOutdated) throw new NeedsLongWrite();
      const { state, report } = foldEdit(before, edit, request);
      const result = {
        report,
        isMergeDue: isMergeDue(state),
        version: versionOf(this),
        state,
        store: before.store,
      };
      return { ...outcomeOf(report), result };
    };
    try {
      const written = await transact({ ...request, path: this.path }, request.signal, work);
      this.#cached = written;
      return written;
    } catch (error) {
      if (error instanceof NeedsLongWrite) return undefined;
      throw error;
    }
  }
}

function foldEdit(
  before: StoredIndex,
  edit: Edit,
  { defers, memory }: SmallWriteRequest,
): ReturnType<typeof finishWrite> {
  const { searchFields } = before.state.settings;
  let length = 0;
  const sinkFor = (documents: KeyedDocument[]): Sink => ({
    add(key: number, document: DocumentContent): void {
      length += DOCUMENT_OVERHEAD_CHARACTERS + lengthOf(document);
      if (length > MAX_CHARACTERS) throw new NeedsLongWrite();
      documents.push({ ...document, key });
    },
  });
  const arrived: KeyedDocument[] = [];
  const departed: KeyedDocument[] = [];
  const editing = startEditing(before.sql, before, {
    arrived: sinkFor(arrived),
    departed: sinkFor(departed),
    searchFields,
  });
  applyEdit(editing, edit);
  editing.sources.finish();
  const partitionsOf = (documents: KeyedDocument[]): Partition[] =>
    documents.length > 0 ? [analyse(documents, searchFields)] : [];
  const outcome = tryToFold(before, partitionsOf(arrived), partitionsOf(departed), defers);
  if (!outcome) throw new NeedsLongWrite();
  const state =
    defers && !memory ? outcome.state : mergeIfDue(before, outcome.state, memory && MAX_PENDING_IN_MEMORY);
  return finishWrite(editing, { ...outcome, state });
}
