import type { DocumentHead, IndexReader } from "../model/reader.js";
import type { IndexState } from "../model/state.js";

const MOST_KEPT = 32;

interface Kept {
  readonly state: IndexState;
  readonly values: Map<number, readonly string[]>;
}

/** Keeps columns of metadata from one version of an index to the next, so that a write costs a search no pass over all documents. */
export class FieldCache {
  readonly #columns: Map<string, Kept> = new Map();

  /** What `cellsOf` gives for each document, by its key. A document for which it gives nothing is absent. */
  column(
    reader: IndexReader,
    name: string,
    cellsOf: (head: DocumentHead) => readonly string[],
  ): ReadonlyMap<number, readonly string[]> {
    const { state } = reader;
    const kept = this.#columns.get(name);
    // An upgraded index may have the digest 0, whatever its documents.
    const changed =
      kept?.state === state
        ? []
        : kept?.state.digest
          ? reader.headsChangedSince?.(kept.state.digest)
          : undefined;
    const values = kept && changed ? kept.values : new Map<number, readonly string[]>();
    const enter = (key: number, cells: readonly string[]): unknown =>
      cells.length > 0 ? values.set(key, cells) : values.delete(key);
    this.#columns.delete(name);
    if (changed) for (const [key, head] of changed) enter(key, head ? cellsOf(head) : []);
    else for (const head of reader.heads()) enter(head.key, cellsOf(head));
    this.#columns.set(name, { state, values });
    if (this.#columns.size > MOST_KEPT) this.#columns.delete(this.#columns.keys().next().value as string);
    return values;
  }
}
