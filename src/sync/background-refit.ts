// Runs a refit in the background without blocking writes. It refits an in-memory copy of the index, while the
// live index goes on changing. One final write then installs the copy's blocks, and folds in the changes made
// in the meantime.
import { analyse, type Partition } from "../build/partition.js";
import type { IndexState } from "../model/state.js";
import type { JobOptions } from "../progress.js";
import { Blocks } from "../store/blocks.js";
import type { Connection } from "../store/connection.js";
import { StoredIndex } from "../store/stored-index.js";
import { type Target, transact } from "../store/transaction.js";
import { countForFolding, foldChanges, mergeIfDue } from "./fold.js";
import { relearnTopics } from "./kept-topics.js";
import { missedRows } from "./staleness.js";
import { writeIndex } from "./write.js";

/** The number of documents that are tokenised together as one `Partition`. */
const PARTITION_DOCUMENTS = 256;

/**
 * Returns a string that identifies a fit. Two versions of an index have the same string if no refit separates
 * them.
 */
const fitSignature = ({ model, settings }: IndexState): string => JSON.stringify([model, settings]);

/** Thrown to abandon a background refit when the live index has been refitted or deleted in the meantime. */
class FitSuperseded extends Error {}

/**
 * Refits a copy of an index, if a refit is due. Returns a function that installs the result in the live
 * index, and that does nothing if the live index has been refitted in the meantime.
 */
export async function refitCopy(
  copy: Connection,
  job: JobOptions,
): Promise<(target: Target) => Promise<void>> {
  const earlierFit = fitSignature(new StoredIndex(copy).state);
  await writeIndex({ path: copy.path, memory: copy, forceRefit: false }, job, () => undefined);
  return (target) =>
    transact(target, job.signal, (connection, isNew) => {
      const live = isNew ? undefined : new StoredIndex(connection);
      if (!live || fitSignature(live.state) !== earlierFit) throw new FitSuperseded();
      return { result: undefined, erases: install(new StoredIndex(copy), live), warn: () => undefined };
    }).catch((error: unknown) => {
      if (!(error instanceof FitSuperseded)) throw error;
    });
}

/**
 * Installs the blocks of the `fitted` copy in the `live` index, and folds in the changes made since the copy
 * was taken. Returns true if it had to erase documents that were removed in that time.
 */
function install(fitted: StoredIndex, live: StoredIndex): boolean {
  const [arrived, departed] = differences(live, fitted);
  const blocks = new Blocks(live.sql);
  blocks.replaceWith(new Blocks(fitted.sql));
  const index = new StoredIndex(live.sql);
  const counted = countForFolding(index, arrived);
  const missed = index.state.model.isBorrowed || arrived.length === 0 ? 0 : missedRows(counted, index);
  const state = mergeIfDue(index, foldChanges(index, counted, departed, missed));
  const { documents, nextKey, digest, knowledge, keptTopics } = live.state;
  const joined = { ...state, documents, nextKey, digest, knowledge, keptTopics };
  // If the stored topics were edited during the refit, the copy's topic classifier is out of date.
  const isEdited = JSON.stringify(keptTopics) !== JSON.stringify(fitted.state.keptTopics);
  blocks.putJson("state", 0, isEdited ? relearnTopics(new StoredIndex(live.sql, { state: joined })) : joined);
  return departed.length > 0;
}

/** Returns, for each of two versions of an index, the documents that only it has, tokenised in batches. */
function differences(...versions: [StoredIndex, StoredIndex]): Partition[][] {
  const checksums = versions.map(({ documents }) => documents.checksums());
  return versions.map(({ documents, state }, i) => {
    const keys = [...checksums[i].keys()].filter(
      (key) => checksums[1 - i].get(key) !== checksums[i].get(key),
    );
    return Array.from({ length: Math.ceil(keys.length / PARTITION_DOCUMENTS) }, () =>
      analyse(
        keys.splice(0, PARTITION_DOCUMENTS).map((key) => documents.get(key)),
        state.settings.searchFields,
      ),
    );
  });
}
