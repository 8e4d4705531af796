import { LatentError } from "../errors.js";
import { DEFAULT_SETTINGS, REFIT_SHARE, type Settings } from "../model/settings.js";
import type { IndexState } from "../model/state.js";
import type { JobOptions } from "../progress.js";
import { Blocks } from "../store/blocks.js";
import type { Connection } from "../store/connection.js";
import { DocumentStore } from "../store/document-store.js";
import { TERMS_PER_BUCKET } from "../store/matrix-store.js";
import { Places } from "../store/places.js";
import { SourceStore } from "../store/source-store.js";
import { StoredIndex } from "../store/stored-index.js";
import { transact, transactInMemory, type WriteOutcome } from "../store/transaction.js";
import type { AnalysedCounts } from "../terms/vocabulary.js";
import { analysisFor } from "../text/stop-words.js";
import { Remote } from "../workers/remote.js";
import { TaskPool } from "../workers/task-pool.js";
import { threadCount } from "../workers/threads.js";
import type { BoilerplateReport } from "./boilerplate.js";
import { Changes, type Tally } from "./changes.js";
import type { Write } from "./context.js";
import { arrivalsOf, foldChanges } from "./fold.js";
import { isMissingMuch, missedRows } from "./missed.js";
import { refit } from "./refit.js";
import { mergeSettings } from "./settings.js";
import { Staging } from "./staging.js";
import { createCounter, createHandler, type Pool } from "./tasks.js";

export type WriteOptions = JobOptions & Partial<Settings>;

export interface WriteReport extends Readonly<Tally> {
  /** Whether the model was fitted again. If not, new documents were folded in. */
  readonly refitted: boolean;
  /** Set if that fit has left repeated text out of the model. */
  readonly boilerplate?: BoilerplateReport;
  /** The index as it now is: see IndexInfo. */
  readonly documents: number;
  readonly terms: number;
  readonly vocabulary: number;
  readonly dimensions: number;
  readonly language: string;
  readonly warnings: string[];
}

export interface WriteRequest {
  readonly path: string;
  readonly memory: Connection | undefined;
  /** Whether to fit the model again, however little has changed. */
  readonly forceRefit: boolean;
}

/** One transaction: `apply` changes the documents, and the matrix and the model then follow. */
export async function writeIndex<Extra>(
  { path, memory, forceRefit }: WriteRequest,
  options: WriteOptions,
  apply: (write: Write) => Promise<Extra>,
): Promise<WriteReport & Extra> {
  const { onProgress, signal, threads } = options;
  mergeSettings(DEFAULT_SETTINGS, options);
  signal?.throwIfAborted();
  const usable = threadCount(threads);
  let pool: Pool | undefined;
  const work = async (connection: Connection, isNew: boolean): Promise<WriteOutcome<WriteReport & Extra>> => {
    const [blocks, sources] = [new Blocks(connection), new SourceStore(connection)];
    const before = isNew ? undefined : new StoredIndex(connection);
    const documents = before?.documents ?? new DocumentStore(connection);
    const settings = mergeSettings(before?.state.settings ?? DEFAULT_SETTINGS, options);
    const expected =
      before?.state.analysis ??
      analysisFor(settings.language === "auto" ? "en" : settings.language, settings.stopWords);
    const shared: Pool = (pool = new TaskPool(
      () => new Remote("tasks.worker.cjs", expected),
      usable,
      createHandler(expected),
    ));
    const countHere = createCounter(expected);
    const suffixes = before?.state.titleSuffixes ?? [];
    const stagings: [Staging, Staging] = [
      new Staging(
        (count, worthSharing) => shared.run({ count }, worthSharing) as Promise<AnalysedCounts>,
        suffixes,
      ),
      new Staging((texts) => Promise.resolve(countHere(texts)), suffixes),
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
      expected,
      changes: new Changes(documents, before?.state.nextKey ?? 1, stagings, nameOfFile),
      pool: shared,
      job: { onProgress, signal, threads },
      warnings: [],
    };
    const extra = await apply(write);
    sources.finish();
    for (const staging of stagings) await staging.finish();
    const report = await settle(write, forceRefit);
    signal?.throwIfAborted();
    const erases = report.removed + report.updated > 0;
    return { result: { ...report, ...extra }, erases, warn: (message) => write.warnings.push(message) };
  };
  return (memory ? transactInMemory(memory, work) : transact(path, signal, work)).finally(() =>
    pool?.close(),
  );
}

/** Brings the matrix and the model in line with the documents. */
async function settle(write: Write, forceRefit: boolean): Promise<WriteReport> {
  const { settings, changes, warnings } = write;
  const [stored, before] = [write.before, write.before?.state];
  const { tally, arrived, departed, nextKey } = changes;
  if (!before && arrived.entries === 0) {
    const found = tally.added === 0 ? "There are no documents" : "The documents have no words";
    throw new LatentError("EMPTY_CORPUS", `${[found + " to index.", ...warnings].join(" ")}`);
  }
  const changed = arrived.rows + departed.rows;
  // The vocabulary's hash buckets were sized at the fit, and slow down once they are several times too few.
  const outgrown =
    before && before.termIds + arrived.tally.terms.size > 4 * TERMS_PER_BUCKET * before.model.buckets + 1000;
  const isDue =
    !before ||
    !stored ||
    forceRefit ||
    stored.isOutdated ||
    outgrown === true ||
    JSON.stringify(settings) !== JSON.stringify(before.settings) ||
    (changed > 0 && before.changedRows + changed > REFIT_SHARE * before.model.rows);
  const folded = isDue ? undefined : changed === 0 ? before : await foldIfFitting(write, stored);
  const { state: matrix, boilerplate } = folded
    ? { state: folded, boilerplate: undefined }
    : await refit(write);
  const documents = (before?.documents ?? 0) + tally.added - tally.removed;
  if (matrix !== before)
    write.blocks.putJson("state", 0, {
      ...matrix,
      documents,
      nextKey,
      digest: write.documents.digest,
    } satisfies IndexState);
  const { liveTerms: vocabulary, model, analysis } = matrix;
  return {
    ...tally,
    refitted: !folded,
    ...(boilerplate?.documents && { boilerplate }),
    documents,
    terms: model.terms,
    vocabulary,
    dimensions: model.singularValues.length,
    language: analysis.language,
    warnings,
  };
}

/** Undefined, with nothing changed, if the model would miss too much of the new text. */
async function foldIfFitting(write: Write, stored: StoredIndex): Promise<IndexState | undefined> {
  const [{ arrived }, arrivals] = [write.changes, await arrivalsOf(write, stored)];
  const missed = arrived.rows === 0 ? 0 : missedRows(arrived, arrivals, stored);
  return isMissingMuch(stored.state, missed)
    ? undefined
    : foldChanges(write.changes, arrivals, stored, missed);
}
