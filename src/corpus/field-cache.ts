import type { DocumentHead, IndexReader } from "../model/reader.js";
import type { IndexState } from "../model/state.js";

const MAX_CACHED_COLUMNS = 32;

interface CachedColumn {
  readonly state: IndexState;
  readonly values: Map<number, readonly string[]>;
}

/**
 * An LRU cache of metadata columns that is updated incrementally from one version of an index to the next, so
 * that a search after a write need not read every document.
 */
export class FieldCache {
  readonly #columns: Map<string, CachedColumn> = new Map();

  /**
   * Returns the values that `cellsOf` extracts from each document, by document key, cached under `name`. A
   * document with no values is left out.
   */
  column(
    reader: IndexReader,
    name: string,
    cellsOf: (head: DocumentHead) => readonly string[],
  ): ReadonlyMap<number, readonly string[]> {
    const { state } = reader;
    const cached = this.#columns.get(name);
    let changed: Iterable<readonly [key: number, head: DocumentHead | undefined]> | undefined;
    if (cached?.state === state) changed = [];
    // A digest normally identifies a version of the index, but 0 does not: an upgraded index may have a
    // digest of 0 whatever its documents are.
    else if (cached?.state.digest) changed = reader.headsChangedSince?.(cached.state.digest);
    const values = cached && changed ? cached.values : new Map<number, readonly string[]>();
    const enter = (key: number, cells: readonly string[]): unknown =>
      cells.length > 0 ? values.set(key, cells) : values.delete(key);
    this.#columns.delete(name);
    if (changed) for (const [key, head] of changed) enter(key, head ? cellsOf(head) : []);
    else for (const head of reader.heads()) enter(head.key, cellsOf(head));
    this.#columns.set(name, { state, values });
    if (this.#columns.size > MAX_CACHED_COLUMNS)
      this.#columns.delete(this.#columns.keys().next().value as string);
    return values;
  }
}
