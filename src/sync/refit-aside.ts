// A refit that holds up no write. It fits a copy of the index in memory, while the index itself goes on changing. One write
// then installs the copy's blocks, and folds in what has changed meanwhile.
import { analyse, type Partition } from "../build/partition.js";
import type { IndexState } from "../model/state.js";
import type { JobOptions } from "../progress.js";
import { Blocks } from "../store/blocks.js";
import type { Connection } from "../store/connection.js";
import { StoredIndex } from "../store/stored-index.js";
import { type Target, transact } from "../store/transaction.js";
import { countUnder, foldChanges, mergeIfDue } from "./fold.js";
import { relearnTopics } from "./kept-topics.js";
import { missedRows } from "./staleness.js";
import { writeIndex } from "./write.js";

/** The documents of one partition. */
const PARTITION = 256;

/** Equal for two versions of an index that have had no fit between them. */
const fitOf = ({ model, settings }: IndexState): string => JSON.stringify([model, settings]);

class Overtaken extends Error {}

/** Refits the copy, if that is due. Returns the write that installs the fit, unless another fit has overtaken it. */
export async function refitAside(
  copy: Connection,
  job: JobOptions,
): Promise<(target: Target) => Promise<void>> {
  const earlierFit = fitOf(new StoredIndex(copy).state);
  await writeIndex({ path: copy.path, memory: copy, forceRefit: false }, job, () => undefined);
  return (target) =>
    transact(target, job.signal, (connection, isNew) => {
      const live = isNew ? undefined : new StoredIndex(connection);
      if (!live || fitOf(live.state) !== earlierFit) throw new Overtaken();
      return { result: undefined, erases: install(new StoredIndex(copy), live), warn: () => undefined };
    }).catch((error: unknown) => {
      if (!(error instanceof Overtaken)) throw error;
    });
}

/** Returns whether it had to erase some text that the fit has seen. */
function install(fitted: StoredIndex, live: StoredIndex): boolean {
  const [arrived, departed] = differences(live, fitted);
  const blocks = new Blocks(live.sql);
  blocks.replaceWith(new Blocks(fitted.sql));
  const index = new StoredIndex(live.sql);
  const counted = countUnder(index, arrived);
  const missed = index.state.model.isBorrowed || arrived.length === 0 ? 0 : missedRows(counted, index);
  const state = mergeIfDue(index, foldChanges(index, counted, departed, missed));
  const { documents, nextKey, digest, knowledge, keptTopics } = live.state;
  const joined = { ...state, documents, nextKey, digest, knowledge, keptTopics };
  // The copy's classifier is of no use if the kept topics have been edited meanwhile.
  const isEdited = JSON.stringify(keptTopics) !== JSON.stringify(fitted.state.keptTopics);
  blocks.putJson("state", 0, isEdited ? relearnTopics(new StoredIndex(live.sql, { state: joined })) : joined);
  return departed.length > 0;
}

/** For each of two versions of an index, the documents that the other lacks. */
function differences(...versions: [StoredIndex, StoredIndex]): Partition[][] {
  const checksums = versions.map(({ documents }) => documents.checksums());
  return versions.map(({ documents, state }, i) => {
    const keys = [...checksums[i].keys()].filter(
      (key) => checksums[1 - i].get(key) !== checksums[i].get(key),
    );
    return Array.from({ length: Math.ceil(keys.length / PARTITION) }, () =>
      analyse(
        keys.splice(0, PARTITION).map((key) => documents.get(key)),
        state.settings.searchFields,
      ),
    );
  });
}
