import { Snapshot } from "../search/snapshot.js";
import { Blocks } from "../store/blocks.js";
import { Connection, IN_MEMORY } from "../store/connection.js";
import { extentOf, MatrixStore } from "../store/matrix-store.js";
import { upgrade } from "../store/migrations.js";
import { codeSizes } from "./resolutions.js";
import { DEFAULT_SETTINGS } from "./settings.js";
import type { IndexState } from "./state.js";

let blank: Snapshot | undefined;

/** What an index reads as before its first write. */
export function blankSnapshot(): Snapshot {
  if (blank) return blank;
  const connection = new Connection(IN_MEMORY);
  upgrade(connection);
  const blocks = new Blocks(connection);
  const state: IndexState = {
    settings: DEFAULT_SETTINGS,
    analysis: { language: "en", stopWords: [] },
    model: {
      rows: 0,
      terms: 0,
      cappedTerms: 0,
      singularValues: [],
      squaredNorm: 0,
      convergence: null,
      codeSizes: codeSizes(0),
      buckets: 1,
    },
    ...{
      documents: 0,
      nextKey: 1,
      rows: 0,
      liveRows: 0,
      changedRows: 0,
      termIds: 0,
      liveTerms: 0,
      entries: 0,
      words: 0,
    },
  };
  const store = new MatrixStore(blocks, extentOf(state));
  store.terms.writeAll([]);
  store.postings.writeAll(store.counts.all(0));
  blocks.putJson("state", 0, state);
  return (blank = new Snapshot(connection, () => undefined));
}
