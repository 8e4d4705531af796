// A neighbour embedding in the manner of UMAP and LargeVis, with the kernel 1 / (1 + d²): a point is drawn to its
// neighbours, and pushed away from points picked at random. It knows nothing of topics.
import { zeros32 } from "../../linalg/matrix/dense.js";
import type { Factor } from "../../linalg/matrix/products.js";
import { uniformStream } from "../../linalg/matrix/random.js";

/** A small map can afford more epochs, up to the most. */
const EPOCHS = { least: 200, most: 600, pointEpochs: 1.5e6 };
/** The points that push each one in an epoch. */
const PUSHES = 12;
/** The push grows from the first to the last epoch: first the regions form, and then each spreads out. */
const REPULSION = { first: 4, last: 30 };
/** Keeps the push between two points in one place finite. */
const SOFTENING = 0.3;
/** Keeps documents that are like no others from drifting away. */
const GRAVITY = 0.002;
/** Keeps one step from throwing a point far. */
const MOST_PUSH = 4;
const RATE = 0.5;
/** The points start with this spread, in the kernel's units. */
const SPREAD = 5;

/**
 * Places points in the unit square, the same way every time. `vectors` has a unit row for each point, and
 * `neighbours` has `width` places for each point's nearest, with −1 where there are no more.
 */
export function layOut(
  vectors: Factor,
  neighbours: Int32Array,
  width: number,
  onEpoch: (done: number, total: number) => void,
): Factor {
  const count = vectors.rows;
  const random = uniformStream(0);
  // Each point's x and y lie side by side. The second and third dimensions are the first that tell documents apart.
  const places = new Float32Array(2 * count).map((_, at) => {
    const dimension = 1 + (at & 1);
    const value = dimension < vectors.columns ? vectors.values[(at >> 1) * vectors.columns + dimension] : 0;
    return SPREAD * (value + 0.02 * (random() - 0.5));
  });
  const epochs = Math.max(EPOCHS.least, Math.min(EPOCHS.most, Math.round(EPOCHS.pointEpochs / count)));
  for (let epoch = 0; epoch < epochs; epoch++) {
    onEpoch(epoch, epochs);
    const time = epoch / epochs;
    const repulsion = REPULSION.first * (REPULSION.last / REPULSION.first) ** Math.min(1, 2 * time);
    sweep(places, neighbours, width, RATE * (1 - time), repulsion, random);
  }
  return fitSquare(
    Float64Array.from({ length: count }, (_, i) => places[2 * i]),
    Float64Array.from({ length: count }, (_, i) => places[2 * i + 1]),
  );
}

function sweep(
  places: Float32Array,
  neighbours: Int32Array,
  width: number,
  rate: number,
  repulsion: number,
  random: () => number,
): void {
  const count = places.length / 2;
  for (let i = 0; i < count; i++) {
    let x = places[2 * i];
    let y = places[2 * i + 1];
    for (let at = i * width; at < (i + 1) * width && neighbours[at] >= 0; at++) {
      const j = 2 * neighbours[at];
      const dx = places[j] - x;
      const dy = places[j + 1] - y;
      const pull = rate / (1 + dx * dx + dy * dy);
      x += pull * dx;
      y += pull * dy;
      places[j] -= pull * dx;
      places[j + 1] -= pull * dy;
    }
    // The points are in random order, so a run of them is a random sample.
    for (let n = 0, j = Math.floor(random() * count); n < PUSHES; n++, j = j + 1 < count ? j + 1 : 0) {
      const dx = x - places[2 * j];
      const dy = y - places[2 * j + 1];
      const square = dx * dx + dy * dy;
      const push = Math.min(MOST_PUSH, (repulsion * rate) / ((SOFTENING + square) * (1 + square)));
      x += push * dx;
      y += push * dy;
    }
    places[2 * i] = x * (1 - rate * GRAVITY);
    places[2 * i + 1] = y * (1 - rate * GRAVITY);
  }
}

/** Turns the points so that they are widest from side to side, and scales them evenly into the unit square. */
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
  const places = zeros32(x.length, 2);
  bounds.forEach(([least, most], j) =>
    axes[j].forEach((value, i) => (places.values[2 * i + j] = 0.5 + (value - (least + most) / 2) / side)),
  );
  return places;
}
