// Computes each passage's share in each topic. Least squares (NMF) alone would give a short text to whichever
// topic has its one rare word. A few EM-style steps of a mixture of multinomials over X = ln(1 + count) take
// all of its words into account. With R the passages × topics shares and P the terms × topics probabilities:
//
//   P = Xᵀ · R, each column summing to 1
//   R[i] = softmax(SHARPNESS · mean of ln(1 + P / background), weighted by X[i])
//
// The background is the distribution of the terms over all passages.
import type { Factor } from "../linalg/matrix/products.js";
import type { Factors } from "./factors.js";

/**
 * The number of steps of the mixture model. More steps gain little, and let a small topic drift away from the
 * terms that label it.
 */
export const STEPS = 5;
/** The inverse temperature of the softmax that turns a text's scores for the topics into its shares in them. */
const SHARPNESS = 10;

/**
 * Returns each passage's share in each topic, starting from the NMF weights `w`. `factors` must be loaded
 * with the matrix of ln(1 + count). A passage without terms gets all zeros.
 */
export function memberships(factors: Factors, w: Factor, onStep: () => void): Factor {
  const { products, byRow: r, byTerm: p, topics, panels } = factors;
  const { width } = r;
  // Each factor's spare panel (block of columns) receives the count matrix's row sums or column sums,
  // repeated in every column.
  const lengths = r.panel(panels);
  const background = p.panel(panels);
  products.multiplyTransposed(lengths.fill(1), p.panel(0));
  products.multiply(background.fill(1), lengths.fill(0));
  background.set(p.panel(0));
  let total = 0;
  for (let at = 0; at < background.length; at += width) total += background[at];

  r.write(normaliseRows(w));
  for (let step = 0; step < STEPS; step++) {
    onStep();
    const sums = r.innerProducts(0, panels, panels).values;
    for (let panel = 0; panel < panels; panel++) {
      products.multiplyTransposed(r.panel(panel), p.panel(panel));
      // ln(1 + P / background) is the log likelihood under an equal mixture of topic and background, less a
      // term that is the same for every topic. Dropping that term keeps the logarithms small.
      const scales = new Float64Array(width).map((_, j) => total / (sums[(panel * width + j) * width] || 1));
      p.eachPart("logRatios", scales, (at, shared, from, to) => [at(panel), at(panels), shared, from, to]);
      products.multiply(p.panel(panel), r.panel(panel));
    }
    r.eachPart("softmaxRows", [], (at, _, from, to) => [
      at(0),
      topics,
      at(1) - at(0),
      at(panels),
      SHARPNESS,
      from,
      to,
    ]);
  }
  return r.read(w.rows, new Float64Array(topics).fill(1));
}

function normaliseRows(matrix: Factor): Factor {
  const { columns } = matrix;
  const values = matrix.values.slice();
  for (let at = 0; at < values.length; at += columns) {
    let sum = 0;
    for (let j = 0; j < columns; j++) sum += values[at + j];
    for (let j = 0; j < columns && sum > 0; j++) values[at + j] /= sum;
  }
  return { ...matrix, values };
}

/**
 * Turns one text's naive Bayes scores (see model/topic-classifier.ts) into topic shares, by the same softmax
 * as `memberships`. A topic for which `exists` is false gets a share of 0.
 */
export function sharesOf(scores: Float64Array, exists: readonly boolean[]): Float64Array {
  const best = Math.max(...scores);
  const powers = scores.map((score, j) => (exists[j] ? Math.exp(SHARPNESS * (score - best)) : 0));
  const total = powers.reduce((sum, power) => sum + power, 0);
  return powers.map((power) => power / total);
}
