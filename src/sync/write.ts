import { borrowedSettings, mergeSettings, ownSettings } from "../build/settings.js";
import { Pool } from "../build/threads/pool.js";
import { Staging } from "../build/threads/staging.js";
import { DEFAULT_SETTINGS, type Settings } from "../model/settings.js";
import type { IndexState } from "../model/state.js";
import type { JobOptions } from "../progress.js";
import { Blocks } from "../store/blocks.js";
import type { Connection } from "../store/connection.js";
import { DocumentStore } from "../store/document-store.js";
import { Places } from "../store/places.js";
import { SourceStore } from "../store/source-store.js";
import { StoredIndex } from "../store/stored-index.js";
import { transact, transactInMemory, type WriteOutcome } from "../store/transaction.js";
import type { Analysis } from "../text/analyser.js";
import { detectLanguage } from "../text/language.js";
import { analysisFor } from "../text/stop-words.js";
import { threadCount } from "../workers/threads.js";
import { Changes } from "./changes.js";
import type { Write } from "./context.js";
import { type KnowledgeOptions, readKnowledge } from "./knowledge.js";
import { type ModelRequest, settle, type WriteReport } from "./settle.js";

export type WriteOptions = JobOptions & Partial<Settings> & KnowledgeOptions;

export interface BorrowOptions {
  /** The path of a model, or of any index, whose space this index is to use from now on in place of a fit of its own. */
  readonly model?: string;
}

export interface WriteRequest extends ModelRequest {
  readonly path: string;
  readonly memory: Connection | undefined;
}

/** One transaction: `apply` changes the documents, and the matrix and the model then follow. */
export async function writeIndex<Extra>(
  request: WriteRequest,
  options: WriteOptions,
  apply: (write: Write) => Promise<Extra>,
): Promise<WriteReport & Extra> {
  const [{ path, memory, space }, { onProgress, signal, threads }] = [request, options];
  mergeSettings(DEFAULT_SETTINGS, options);
  signal?.throwIfAborted();
  const knowledge = request.knowledge ?? (await readKnowledge(options));
  const pool = new Pool(threadCount(threads));
  const work = async (connection: Connection, isNew: boolean): Promise<WriteOutcome<WriteReport & Extra>> => {
    const [blocks, sources] = [new Blocks(connection), new SourceStore(connection)];
    const before = isNew ? undefined : new StoredIndex(connection);
    const documents = before?.documents ?? new DocumentStore(connection);
    const settings = settingsFor(request, before?.state, options);
    const borrowed =
      space ?? (before?.state.model.isBorrowed && !request.forceRefit ? before.state : undefined);
    const analysisOf = async (samples: readonly string[]): Promise<Analysis> =>
      borrowed?.analysis ??
      analysisFor(settings.language === "auto" ? await detectLanguage(samples) : settings.language, settings);
    const stagings: [Staging, Staging] = [
      new Staging(pool, analysisOf),
      new Staging(new Pool(1), analysisOf),
    ];
    const nameOfFile = (key: number | null): string =>
      key === null ? "the documents added from standard input or by a program" : sources.file(key).path;
    const write: Write = {
      places: new Places(path),
      blocks,
      documents,
      sources,
      before,
      settings,
      changes: new Changes(documents, before?.state.nextKey ?? 1, stagings, nameOfFile),
      pool,
      job: { onProgress, signal, threads },
      warnings: [],
    };
    const extra = await apply(write);
    sources.finish();
    for (const staging of stagings) await staging.finish();
    const report = await settle(write, { ...request, knowledge });
    signal?.throwIfAborted();
    const erases = report.removed + report.updated > 0;
    return { result: { ...report, ...extra }, erases, warn: (message) => write.warnings.push(message) };
  };
  return (memory ? transactInMemory(memory, work) : transact(path, signal, work)).finally(() => pool.close());
}

function settingsFor(
  { space, forceRefit }: WriteRequest,
  before: IndexState | undefined,
  given: WriteOptions,
): Settings {
  if (space) return borrowedSettings(space, space.fit.singularValues.length, given);
  if (!before?.model.isBorrowed) return mergeSettings(before?.settings ?? DEFAULT_SETTINGS, given);
  return forceRefit
    ? mergeSettings(ownSettings(before.settings), given)
    : borrowedSettings(before, before.model.singularValues.length, given);
}
