import { LatentError } from "../errors.js";
import { formBit, FORMS, formsIn } from "../terms/cell.js";
import { formsOf, type BorrowedTerm, type TermEntry } from "../terms/term.js";
import type { Analysis } from "../text/analyser.js";
import { fold } from "../text/folding.js";
import type { IndexReader } from "./reader.js";
import type { Settings } from "./settings.js";
import type { Model } from "./state.js";

/** A fitted model by itself: all that it takes to place a text, and nothing of any one document. */
export interface Space {
  readonly settings: Settings;
  readonly analysis: Analysis;
  readonly fit: Omit<Model, "terms" | "buckets" | "isBorrowed">;
  /** The commonest first, with a weight and a row of V for each. */
  readonly terms: readonly { readonly term: string; readonly borrowed: BorrowedTerm }[];
  readonly weights: Float32Array;
  readonly termVectors: Float32Array;
  /** The keys of the runs that are boilerplate. */
  readonly runs: ReadonlySet<number>;
}

/** The space of an index, without the terms that fewer than two of its documents have. */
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
  kept.forEach(({ id }, place) => termVectors.set(reader.termVector(id), place * k));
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
 * What a model may show of a term: the commonest spelling that two documents have, or the stem if each document spells
 * it differently. Undefined if only one document has the term, in however many passages.
 */
function sharedWord(reader: IndexReader, id: number, entry: TermEntry): BorrowedTerm | undefined {
  const { owners } = reader;
  const { indices: rows, counts: cells } = reader.postings(id);
  // A document's rows are consecutive, so the first and the last holder differ in their document if any two do.
  const isShared = (postingRows: Uint32Array): boolean =>
    owners[postingRows[0]] !== owners[postingRows[postingRows.length - 1]];
  if (!isShared(rows)) return undefined;
  const forms = formsOf(entry);
  const shared = entry.spellings.find(([word]) => {
    const place = forms.indexOf(fold(word));
    // The last bit of a cell stands for several forms.
    return place < FORMS - 1 && isShared(rows.filter((_, at) => formsIn(cells[at]) & formBit(place)));
  });
  return [shared?.[0] ?? entry.term, entry.documentFrequency];
}
