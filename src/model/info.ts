import { elbow } from "../linalg/elbow.js";
import type { Convergence } from "../linalg/svd/truncated.js";
import type { Snapshot } from "../search/snapshot.js";
import { checkStructure, formatOf } from "../store/connection.js";
import { damaged } from "../store/failures.js";
import { REFIT_SHARE } from "./settings.js";
import type { Settings } from "./state.js";

export interface IndexInfo {
  readonly documents: number;
  readonly passages: number;
  /** The terms of the model, and all that keyword search knows. */
  readonly terms: number;
  readonly vocabulary: number;
  /** Non-zero counts. */
  readonly entries: number;
  readonly dimensions: number;
  readonly singularValues: number[];
  /** Each σ² / ‖A‖²_F. */
  readonly energy: number[];
  /** The dimensions up to the bend of the scree curve. */
  readonly elbow: number;
  readonly language: string;
  readonly settings: Settings;
  /** Null before the first fit. */
  readonly convergence: Convergence | null;
  /** Passages added or removed since the fit, as a count and a share of those fitted; and the share that refits. */
  readonly staleness: { readonly passages: number; readonly share: number; readonly refitAt: number };
  /** Relative to the index's folder. "-" stands for standard input and the library's `add`. */
  readonly sources: string[];
  readonly formatVersion: number;
}

export function info({ state, sql, sources, documents }: Snapshot): IndexInfo {
  const { singularValues, squaredNorm, convergence, terms, rows } = state.model;
  return {
    documents: state.documents,
    passages: state.liveRows,
    terms,
    vocabulary: state.liveTerms,
    entries: state.entries,
    dimensions: singularValues.length,
    singularValues: [...singularValues],
    energy: singularValues.map((sigma) => (sigma * sigma) / squaredNorm),
    elbow: singularValues.length > 0 ? elbow(singularValues) : 0,
    language: state.analysis.language,
    settings: structuredClone(state.settings),
    convergence: structuredClone(convergence),
    staleness: {
      passages: state.changedRows,
      share: state.changedRows / Math.max(1, rows),
      refitAt: REFIT_SHARE,
    },
    sources: [
      ...sources.sources().flatMap(({ path, files }) => (files.length > 0 ? [path] : [])),
      ...(documents.hasUnfiled() ? ["-"] : []),
    ],
    formatVersion: formatOf(sql),
  };
}

export interface CheckReport {
  readonly ok: true;
  readonly documents: number;
  readonly passages: number;
}

/** Reads the whole file: SQLite's structure, every checksum, and whether the parts agree. Throws if any fails. */
export function check({ sql, sources, blocks, state, store, documents }: Snapshot): CheckReport {
  const expect = (holds: boolean, fault: string): void => {
    if (!holds) throw damaged(sql.path, fault);
  };
  checkStructure(sql);
  sources.verify();
  blocks.verify();
  const owners = new Uint32Array(store.owners.all());
  const keys = new Set(owners);
  keys.delete(0);
  expect(keys.size === state.documents, "its passages and its documents disagree");
  for (const { key } of documents.all()) expect(keys.delete(key), "a document has no passage");
  expect(keys.size === 0, "a document is missing");
  for (const records of [store.weights, store.termVectors, ...store.rowArrays]) {
    expect(records.isWhole(), "some of its arrays are cut short");
  }

  const { rowStarts, columnIndices } = store.counts.all(state.entries);
  expect(rowStarts[state.rows] === state.entries, "its counts are incomplete");
  const frequencies = new Uint32Array(state.termIds);
  for (const term of columnIndices) frequencies[term]++;
  const holders = store.postings.lengths(state.termIds);
  frequencies.forEach((frequency, id) => {
    const entry = store.terms.get(id);
    const agrees = (entry?.frequency ?? 0) === frequency && holders[id] === frequency;
    expect(
      agrees && (!entry || store.terms.find(entry.term) === id),
      "its vocabulary and its counts disagree",
    );
  });
  return { ok: true, documents: state.documents, passages: state.liveRows };
}
