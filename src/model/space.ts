import { LatentError } from "../errors.js";
import { type LentTerm, wordOf } from "../terms/term.js";
import type { Analysis } from "../text/analyser.js";
import type { IndexReader } from "./reader.js";
import type { Settings } from "./settings.js";
import type { Model } from "./state.js";

/** A fitted model by itself: all that it takes to place a text, and nothing of any one document. */
export interface Space {
  readonly settings: Settings;
  readonly analysis: Analysis;
  readonly fit: Omit<Model, "terms" | "buckets" | "isBorrowed">;
  /** The commonest first, with a weight and a row of V for each. */
  readonly terms: readonly { readonly term: string; readonly lent: LentTerm }[];
  readonly weights: Float32Array;
  readonly termVectors: Float32Array;
  /** The keys of the runs that are boilerplate. */
  readonly runs: ReadonlySet<number>;
}

/** The space of an index, without the terms that removals have erased. */
export function spaceOf(reader: IndexReader): Space {
  const [{ settings, analysis, model }, k] = [reader.state, reader.dimensions];
  if (k === 0)
    throw new LatentError(
      "EMPTY_CORPUS",
      "That index has no model to lend: too few of its documents share a word.",
    );
  const kept = Array.from({ length: reader.modelTerms }, (_, id) => reader.term(id)).flatMap((entry, id) =>
    entry ? { id, entry } : [],
  );
  const termVectors = new Float32Array(kept.length * k);
  kept.forEach(({ id }, place) => termVectors.set(reader.termVector(id), place * k));
  const { rows, cappedTerms, singularValues, squaredNorm, convergence } = model;
  return {
    settings,
    analysis,
    fit: { rows, cappedTerms, singularValues, squaredNorm, convergence },
    terms: kept.map(({ entry }) => ({
      term: entry.term,
      lent: entry.lent ?? [wordOf(entry), entry.frequency],
    })),
    weights: Float32Array.from(kept, ({ id }) => reader.weights[id]),
    termVectors,
    runs: reader.boilerplate,
  };
}
