// A neighbour embedding in the manner of UMAP and LargeVis, with the kernel 1 / (1 + d²), that is told the topics:
// a point is drawn to its neighbours and to its topic's disc, and pushed away from points picked at random.
import { zeros32 } from "../../linalg/matrix/dense.js";
import { uniformStream } from "../../linalg/matrix/random.js";
import type { Factor } from "../products.js";
import { type Disc, placeTopics } from "./discs.js";

const EPOCHS = 100;
const PUSHES = 3;
const REPULSION = 0.7;
/** Keeps the push between two points in one place finite. */
const SOFTENING = 0.1;
/** A neighbour in another topic draws this much less, which brings a point to that side of its own topic. */
const ACROSS_TOPICS = 0.25;
/** The radius, in the kernel's units, of a disc that would hold all the points. */
const EXTENT = 11;
const TETHER = 0.05;
/** The share of a topic's points that end up within the same share of its disc's radius. */
const CORE = 0.85;

/**
 * Places points in the unit square, the same way every time. `vectors` has a unit row for each point, and
 * `neighbours` lists each point's nearest.
 */
export function layOut(
  vectors: Factor,
  neighbours: readonly (readonly number[])[],
  topicOf: Int32Array,
  topics: number,
): Factor {
  const count = vectors.rows;
  const random = uniformStream(0);
  const discs = placeTopics(vectors, topicOf, topics, random);
  const members = discs.map((): number[] => []);
  const [x, y] = [new Float64Array(count), new Float64Array(count)];
  topicOf.forEach((topic, i) => {
    const [distance, angle] = [discs[topic].radius * Math.sqrt(random()), 2 * Math.PI * random()];
    x[i] = EXTENT * (discs[topic].x + distance * Math.cos(angle));
    y[i] = EXTENT * (discs[topic].y + distance * Math.sin(angle));
    members[topic].push(i);
  });

  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const rate = 0.5 * (1 - epoch / EPOCHS) ** 1.5;
    for (let i = 0; i < count; i++) {
      const topic = topicOf[i];
      const own = members[topic];
      for (const j of neighbours[i]) {
        const dx = x[j] - x[i];
        const dy = y[j] - y[i];
        const pull = (rate * (topicOf[j] === topic ? 1 : ACROSS_TOPICS)) / (1 + dx * dx + dy * dy);
        x[i] += pull * dx;
        y[i] += pull * dy;
        x[j] -= pull * dx;
        y[j] -= pull * dy;
      }
      for (let n = PUSHES * Math.max(2, neighbours[i].length); n > 0; n--) {
        const j = n % 2 ? own[Math.floor(random() * own.length)] : Math.floor(random() * count);
        const dx = x[i] - x[j];
        const dy = y[i] - y[j];
        const square = dx * dx + dy * dy;
        const push = (REPULSION * rate) / ((SOFTENING + square) * (1 + square));
        x[i] += push * dx;
        y[i] += push * dy;
      }
      // The tether is slack at the middle of the disc, and tightens toward its rim and past it.
      const disc = discs[topic];
      const dx = EXTENT * disc.x - x[i];
      const dy = EXTENT * disc.y - y[i];
      const reach = (dx * dx + dy * dy) / (EXTENT * disc.radius) ** 2;
      const pull = rate * Math.min(1.5, TETHER * (1 + 8 * reach * reach));
      x[i] += pull * dx;
      y[i] += pull * dy;
    }
  }
  discs.forEach((disc, topic) => fillDisc(x, y, members[topic], disc));
  return fitSquare(x, y);
}

/** Scales a topic's points about their mean until they fill its disc. The outermost are drawn in to the rim. */
function fillDisc(x: Float64Array, y: Float64Array, members: readonly number[], disc: Disc): void {
  const [midX, midY] = [x, y].map((axis) => members.reduce((sum, i) => sum + axis[i], 0) / members.length);
  const distances = Float64Array.from(members, (i) => Math.hypot(x[i] - midX, y[i] - midY));
  const core = distances.toSorted()[Math.floor(CORE * members.length)] || 1;
  members.forEach((i, at) => {
    const reach = (CORE * distances[at]) / core;
    const kept =
      reach <= CORE ? reach : CORE + 1.5 * (1 - CORE) * Math.tanh((reach - CORE) / (1.5 * (1 - CORE)));
    const scale = (disc.radius * kept) / (distances[at] || 1);
    [x[i], y[i]] = [disc.x + scale * (x[i] - midX), disc.y + scale * (y[i] - midY)];
  });
}

/** Turns the points so that they are widest from side to side, and scales them evenly into the unit square. */
function fitSquare(x: Float64Array, y: Float64Array): Factor {
  const mean = (values: Float64Array): number =>
    values.reduce((sum, value) => sum + value, 0) / values.length;
  const covariance = (a: Float64Array, b: Float64Array): number =>
    mean(a.map((value, i) => value * b[i])) - mean(a) * mean(b);
  const angle = Math.atan2(2 * covariance(x, y), covariance(x, x) - covariance(y, y)) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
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
