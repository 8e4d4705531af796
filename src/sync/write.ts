import { borrowedSettings, mergeSettings, settingsAfterBorrowing } from "../build/settings.js";
import { Pool } from "../build/threads/pool.js";
import { Staging } from "../build/threads/staging.js";
import { mention } from "../mentions.js";
import { DEFAULT_SETTINGS, type Settings } from "../model/settings.js";
import type { IndexState } from "../model/state.js";
import type { JobOptions } from "../progress.js";
import type { Connection } from "../store/connection.js";
import { StoredIndex } from "../store/stored-index.js";
import { type Target, transact, type WriteOutcome } from "../store/transaction.js";
import type { Analysis } from "../text/analyser.js";
import { detectLanguage } from "../text/language.js";
import { analysisFor } from "../text/stop-words.js";
import { hasField } from "../text/titles.js";
import { threadCount } from "../workers/threads.js";
import { startEditing, type Write } from "./context.js";
import { type KnowledgeOptions, readKnowledge } from "./knowledge.js";
import { type ModelRequest, outcomeOf, updateModel, type WriteReport } from "./update-model.js";

/**
 * The options of a write: progress, cancellation and threads; word vectors and synonyms; and the index's
 * settings. Settings are stored in the index, and an omitted one keeps its stored value.
 */
export type WriteOptions = JobOptions & Partial<Settings> & KnowledgeOptions;

/** The option that makes an index use a borrowed model, which is a latent space fitted on another corpus. */
export interface BorrowOptions {
  /**
   * The path of a model file, or of any index, whose latent space this index is to use from now on, instead
   * of fitting its own. `refit()` returns the index to a model of its own.
   */
  readonly model?: string;
}

export interface WriteRequest extends ModelRequest, Target {
  /** Awaited just before the abort signal is checked for the last time and the write commits. */
  readonly beforeCommit?: () => Promise<void>;
}

/**
 * Runs a write of any size as one transaction. `apply` changes the documents, and the matrix and the model
 * are then updated to match.
 */
export async function writeIndex<Extra>(
  request: WriteRequest,
  options: WriteOptions,
  apply: (write: Write) => Extra | Promise<Extra>,
): Promise<WriteReport & Extra> {
  const { space } = request;
  const { onProgress, signal, threads } = options;
  mergeSettings(DEFAULT_SETTINGS, options);
  signal?.throwIfAborted();
  const knowledge = request.knowledge ?? (await readKnowledge(options));
  const pool = new Pool(threadCount(threads));
  const work = async (connection: Connection, isNew: boolean): Promise<WriteOutcome<WriteReport & Extra>> => {
    const before = isNew ? undefined : new StoredIndex(connection);
    const settings = settingsFor(request, before?.state, options);
    const borrowed =
      space ?? (before?.state.model.isBorrowed && !request.forceRefit ? before.state : undefined);
    const analysisOf = async (samples: readonly string[]): Promise<Analysis> =>
      borrowed?.analysis ??
      analysisFor(settings.language === "auto" ? await detectLanguage(samples) : settings.language, settings);
    const { searchFields } = settings;
    const arrived = new Staging(pool, { analysisOf, searchFields });
    const departed = new Staging(new Pool(1), { analysisOf, searchFields });
    if (!before) arrived.expectBuild();
    const editing = startEditing(connection, before, { arrived, departed, searchFields });
    const write: Write = {
      ...editing,
      settings,
      arrived,
      departed,
      pool,
      job: { onProgress, signal, threads },
    };
    const extra = await apply(write);
    write.sources.finish();
    for (const staging of [arrived, departed]) await staging.finish();
    const report = await updateModel(write, { ...request, knowledge });
    if (options.searchFields) warnOfAbsentFields(write, report.documents);
    await request.beforeCommit?.();
    signal?.throwIfAborted();
    return outcomeOf({ ...report, ...extra });
  };
  return transact(request, signal, work).finally(() => pool.close());
}

/**
 * Warns about names in `searchFields` that no document has. Later documents may bring such a field, but more
 * often the name is mistyped.
 */
function warnOfAbsentFields({ documents, settings, warnings }: Write, count: number): void {
  const absent = new Set(Object.keys(settings.searchFields));
  for (const head of documents.heads(count)) {
    for (const name of absent) if (hasField(head, name)) absent.delete(name);
    if (absent.size === 0) return;
  }
  if (absent.size > 0)
    warnings.push(
      `${mention("searchFields")} names metadata that no document has yet: ${[...absent].join(", ")}.`,
    );
}

function settingsFor(
  { space, forceRefit }: WriteRequest,
  before: IndexState | undefined,
  given: WriteOptions,
): Settings {
  const searchFields = given.searchFields ?? before?.settings.searchFields;
  if (space) return borrowedSettings(space, space.fit.singularValues.length, { ...given, searchFields });
  if (!before?.model.isBorrowed) return mergeSettings(before?.settings ?? DEFAULT_SETTINGS, given);
  return forceRefit
    ? mergeSettings(settingsAfterBorrowing(before.settings), given)
    : borrowedSettings(before, before.model.singularValues.length, given);
}
