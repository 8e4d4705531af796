import { LatentError } from "../errors.js";
import { formBit, FORMS, formsIn } from "../terms/cell.js";
import { formsOf, type BorrowedTerm, type TermEntry } from "../terms/term.js";
import type { Analysis } from "../text/analyser.js";
import { fold } from "../text/folding.js";
import type { IndexReader } from "./reader.js";
import type { Settings } from "./settings.js";
import type { Model } from "./state.js";

/**
 * A fitted latent space by itself, which another index can use ("borrow") instead of fitting its own. It has
 * everything needed to project a text, and nothing about any individual document.
 */
export interface Space {
  readonly settings: Settings;
  readonly analysis: Analysis;
  readonly fit: Omit<Model, "terms" | "buckets" | "isBorrowed">;
  /** The model's terms, commonest first. `weights` and `termVectors` (the rows of V) are in the same order. */
  readonly terms: readonly { readonly term: string; readonly borrowed: BorrowedTerm }[];
  readonly weights: Float32Array;
  readonly termVectors: Float32Array;
  /** The hashes of the repeated text that is boilerplate: see boilerplate/runs.ts. */
  readonly runs: ReadonlySet<number>;
}

/** Extracts an index's latent space, leaving out the terms that occur in fewer than two of its documents. */
export function spaceOf(reader: IndexReader): Space {
  const { settings, analysis, model } = reader.state;
  const k = reader.dimensions;
  const kept = Array.from({ length: reader.modelTerms }, (_, id) => reader.term(id)).flatMap((entry, id) => {
    const borrowed = entry && (entry.borrowed ?? sharedWord(reader, id, entry));
    return borrowed ? { id, term: entry.term, borrowed } : [];
  });
  if (k === 0 || kept.length === 0)
    throw new LatentError(
      "EMPTY_CORPUS",
      "That index has no model to lend: too few of its documents share a word.",
    );
  const termVectors = new Float32Array(kept.length * k);
  kept.forEach(({ id }, index) => termVectors.set(reader.termVector(id), index * k));
  const { rows, cappedTerms, singularValues, squaredNorm, convergence } = model;
  return {
    settings: { ...settings, searchFields: {} },
    analysis,
    fit: { rows, cappedTerms, singularValues, squaredNorm, convergence },
    terms: kept.map(({ term, borrowed }) => ({ term, borrowed })),
    weights: Float32Array.from(kept, ({ id }) => reader.weights[id]),
    termVectors,
    runs: reader.boilerplate,
  };
}

/**
 * Returns the word and document frequency that an exported model may reveal for a term. The word is the
 * commonest spelling that at least two documents use (ignoring accents), or the stem if there is none.
 * Returns undefined if only one document contains the term, in however many passages.
 */
function sharedWord(reader: IndexReader, id: number, entry: TermEntry): BorrowedTerm | undefined {
  const { owners } = reader;
  const { indices: rows, counts: cells } = reader.postings(id);
  // A document's passages are consecutive, so postings span several documents exactly when the first and last
  // belong to different ones.
  const isShared = (postingRows: Uint32Array): boolean =>
    owners[postingRows[0]] !== owners[postingRows[postingRows.length - 1]];
  if (!isShared(rows)) return undefined;
  const forms = formsOf(entry);
  const shared = entry.spellings.find(([word]) => {
    const index = forms.indexOf(fold(word));
    // Postings have one bit for each unaccented spelling, but the last bit stands for all the remaining ones,
    // so it cannot show that two documents use this one.
    return index < FORMS - 1 && isShared(rows.filter((_, at) => formsIn(cells[at]) & formBit(index)));
  });
  return [shared?.[0] ?? entry.term, entry.documentFrequency];
}
