// A brief write changes a few documents in a few milliseconds. It runs on the calling thread, and never gives way, so no read
// can find it half done. Whatever would take longer is refused, and the caller then makes a long write of it.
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
import { conclude, outcomeOf, tryToFold, type WriteReport } from "./settle.js";

/** The most text that may come and go. Each document counts for some characters more than it has. */
const MOST_CHARACTERS = 40_000;
const DOCUMENT_CHARACTERS = 200;
/** A merge on another thread would have to copy an index in memory whole. So its writes merge, and fewer entries at once. */
const MOST_PENDING_IN_MEMORY = 4000;

class NotBrief extends Error {}

export interface BriefRequest extends Pick<Target, "memory">, Pick<JobOptions, "signal"> {
  /** Whether the caller sees to a refit or a merge that falls due. */
  readonly defers: boolean;
}

export interface BriefReport {
  readonly report: WriteReport;
  /** Whether so many rows are pending that a long write should merge them. */
  readonly isMergeDue: boolean;
}

interface Kept extends Pick<StoredIndex, "state" | "store"> {
  readonly version: Buffer;
}

/** Makes one index's brief writes. It keeps the terms that it has read from one write to the next, unless another comes between. */
export class BriefWriter implements Sql {
  readonly path: string;
  #connection!: Connection;
  #kept: Kept | undefined;

  constructor(path: string) {
    this.path = path;
  }

  prepared(sql: string): ReturnType<Sql["prepared"]> {
    return this.#connection.prepared(sql);
  }

  /** Resolves with undefined, and has changed nothing, if the write would not be brief. */
  async write(edit: Edit, request: BriefRequest): Promise<BriefReport | undefined> {
    const kept = this.#kept;
    this.#kept = undefined;
    const work = (connection: Connection, isNew: boolean): WriteOutcome<Kept & BriefReport> => {
      if (isNew) throw new NotBrief();
      this.#connection = connection;
      const before = new StoredIndex(this, kept?.version.equals(versionOf(this)) ? kept : undefined);
      if (before.isOutdated) throw new NotBrief();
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
      return (this.#kept = await transact({ ...request, path: this.path }, request.signal, work));
    } catch (error) {
      if (error instanceof NotBrief) return undefined;
      throw error;
    }
  }
}

function foldEdit(
  before: StoredIndex,
  edit: Edit,
  { defers, memory }: BriefRequest,
): ReturnType<typeof conclude> {
  const { searchFields } = before.state.settings;
  let length = 0;
  const sinkFor = (documents: KeyedDocument[]): Sink => ({
    add(key: number, document: DocumentContent): void {
      if ((length += DOCUMENT_CHARACTERS + lengthOf(document)) > MOST_CHARACTERS) throw new NotBrief();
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
  if (!outcome) throw new NotBrief();
  const state =
    defers && !memory ? outcome.state : mergeIfDue(before, outcome.state, memory && MOST_PENDING_IN_MEMORY);
  return conclude(editing, { ...outcome, state });
}
