// Lays out points in two dimensions by a neighbour embedding in the manner of UMAP and LargeVis, with the
// kernel 1 / (1 + d²). Each point is attracted to its nearest neighbours and repelled from randomly sampled
// points. Topics play no part in the layout.
import { zeros32 } from "../../linalg/matrix/dense.js";
import type { Factor } from "../../linalg/matrix/products.js";
import { uniformStream } from "../../linalg/matrix/random.js";

/**
 * The number of epochs is `pointEpochs` divided by the number of points, kept between the two bounds. So a
 * small map gets more epochs.
 */
const EPOCHS = { min: 200, max: 600, pointEpochs: 1.5e6 };
/** The number of randomly sampled points that repel each point in one epoch (negative sampling). */
const NEGATIVE_SAMPLES = 12;
/**
 * The strength of repulsion grows geometrically from `first` to `last` over the first half of the epochs, so
 * that clusters form first and then spread out.
 */
const REPULSION = { first: 4, last: 30 };
/** This constant is added to the squared distance, so that the repulsion between coincident points is finite. */
const SOFTENING = 0.3;
/** The strength of a pull towards the origin, which stops documents without neighbours from drifting away. */
const GRAVITY = 0.002;
/** The cap on a repulsion step, as a multiple of the points' distance, so that no point is thrown far away. */
const MAX_PUSH = 4;
/** The initial learning rate, which falls linearly towards 0 over the epochs. */
const LEARNING_RATE = 0.5;
/** The factor by which the points' latent coordinates are multiplied to give their initial positions. */
const INITIAL_SPREAD = 5;

/**
 * Places points in the unit square deterministically, and returns a points × 2 matrix. `vectors` has a
 * unit-length row for each point. `neighbours` lists `width` nearest neighbours for each point, padded with
 * −1.
 */
export function layOut(
  vectors: Factor,
  neighbours: Int32Array,
  width: number,
  onEpoch: (done: number, total: number) => void,
): Factor {
  const count = vectors.rows;
  const random = uniformStream(0);
  // The coordinates are interleaved as x, y. They start from the second and third latent dimensions, because
  // the first reflects what all documents have in common.
  const positions = new Float32Array(2 * count).map((_, at) => {
    const dimension = 1 + (at & 1);
    const value = dimension < vectors.columns ? vectors.values[(at >> 1) * vectors.columns + dimension] : 0;
    return INITIAL_SPREAD * (value + 0.02 * (random() - 0.5));
  });
  const epochs = Math.max(EPOCHS.min, Math.min(EPOCHS.max, Math.round(EPOCHS.pointEpochs / count)));
  for (let epoch = 0; epoch < epochs; epoch++) {
    onEpoch(epoch, epochs);
    const time = epoch / epochs;
    const repulsion = REPULSION.first * (REPULSION.last / REPULSION.first) ** Math.min(1, 2 * time);
    sweep(positions, neighbours, width, LEARNING_RATE * (1 - time), repulsion, random);
  }
  return fitSquare(
    Float64Array.from({ length: count }, (_, i) => positions[2 * i]),
    Float64Array.from({ length: count }, (_, i) => positions[2 * i + 1]),
  );
}

function sweep(
  positions: Float32Array,
  neighbours: Int32Array,
  width: number,
  rate: number,
  repulsion: number,
  random: () => number,
): void {
  const count = positions.length / 2;
  for (let i = 0; i < count; i++) {
    let x = positions[2 * i];
    let y = positions[2 * i + 1];
    for (let at = i * width; at < (i + 1) * width && neighbours[at] >= 0; at++) {
      const j = 2 * neighbours[at];
      const dx = positions[j] - x;
      const dy = positions[j + 1] - y;
      const pull = rate / (1 + dx * dx + dy * dy);
      x += pull * dx;
      y += pull * dy;
      positions[j] -= pull * dx;
      positions[j + 1] -= pull * dy;
    }
    // The caller has shuffled the points, so consecutive points from a random start are a random sample.
    for (
      let n = 0, j = Math.floor(random() * count);
      n < NEGATIVE_SAMPLES;
      n++, j = j + 1 < count ? j + 1 : 0
    ) {
      const dx = x - positions[2 * j];
      const dy = y - positions[2 * j + 1];
      const square = dx * dx + dy * dy;
      const push = Math.min(MAX_PUSH, (repulsion * rate) / ((SOFTENING + square) * (1 + square)));
      x += push * dx;
      y += push * dy;
    }
    positions[2 * i] = x * (1 - rate * GRAVITY);
    positions[2 * i + 1] = y * (1 - rate * GRAVITY);
  }
}

/**
 * Rotates the points so that their principal axis is horizontal, and fits them into the unit square with the
 * same scale on both axes.
 */
function fitSquare(x: Float64Array, y: Float64Array): Factor {
  const mean = (values: Float64Array): number =>
    values.reduce((sum, value) => sum + value, 0) / values.length;
  const covariance = (a: Float64Array, b: Float64Array): number =>
    mean(a.map((value, i) => value * b[i])) - mean(a) * mean(b);
  const angle = Math.atan2(2 * covariance(x, y), covariance(x, x) - covariance(y, y)) / 2;
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  const axes = [x.map((value, i) => cos * value + sin * y[i]), x.map((value, i) => cos * y[i] - sin * value)];
  const bounds = axes.map((axis) => [
    axis.reduce((least, value) => Math.min(least, value), Infinity),
    axis.reduce((most, value) => Math.max(most, value), -Infinity),
  ]);
  const side = Math.max(...bounds.map(([least, most]) => most - least)) || 1;
  const positions = zeros32(x.length, 2);
  bounds.forEach(([least, most], j) =>
    axes[j].forEach((value, i) => (positions.values[2 * i + j] = 0.5 + (value - (least + most) / 2) / side)),
  );
  return positions;
}
