import { slabsOf, squaredNorm } from "../linalg/matrix/csr.js";
import { defaultDimensions, type Settings } from "../model/settings.js";
import { WORD } from "../terms/counts.js";
import { globalWeights, weigh } from "../terms/weighting.js";
import type { Counted } from "./count.js";
import type { FitProblem } from "./fit.js";
import { checkFit } from "./limits.js";

export interface Weighted {
  /** The global weight of every term, those outside the model included. It is 0 for one that means nothing by itself. */
  readonly weights: Float32Array;
  readonly problem: FitProblem;
  /** ‖A‖²_F of the problem's matrix. */
  readonly squaredNorm: number;
}

/** The second step of a fit: the matrix to decompose, which has the model's terms only. Refuses one that is too large. */
export function weighAll(counted: Counted, settings: Settings): Weighted {
  const { counts, modelTerms } = counted;
  const { weighting, tolerance, seed } = settings;
  const dimensions = settings.dimensions ?? defaultDimensions(counts.rows);
  const k = Math.min(dimensions, counts.rows, modelTerms);
  checkFit({ passages: counts.rows, terms: modelTerms, entries: counts.values.length, dimensions: k });
  const weights = termWeights(counted, settings);
  const slabs = slabsOf(counts).map((slab) => weigh(slab, weights.subarray(0, modelTerms), weighting));
  const squares = slabs.reduce((sum, slab) => sum + squaredNorm(slab), 0);
  return { weights, problem: { slabs, dimensions, tolerance, seed }, squaredNorm: squares };
}

export function termWeights({ counts, roles, barred }: Counted, { weighting }: Settings): Float32Array {
  const weights = globalWeights(counts, weighting).map((weight, id) => (roles[id] === WORD ? weight : 0));
  for (const id of barred) weights[id] = 0;
  return weights;
}
