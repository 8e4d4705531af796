import { row, zeros32 } from "../../linalg/matrix/dense.js";
import type { Factor } from "../products.js";

const SWEEPS = 200;
const STARTS = 12;
/** The room between two discs, in radii of a mean disc. */
const GAP = 0.4;
/** The share of its way to the middle that a disc falls in a sweep. The picture comes out wider than high. */
const GRAVITY = { x: 0.012, y: 0.035 };

/** Where a topic lies. The discs' areas are as the topics' sizes, and their squared radii sum to 1. */
export interface Disc {
  x: number;
  y: number;
  readonly radius: number;
}

type Pair = readonly [a: number, b: number];

/** Gives each topic a disc. Discs lie side by side, and those of topics with alike documents lie close. */
export function placeTopics(
  vectors: Factor,
  topicOf: Int32Array,
  topics: number,
  random: () => number,
): Disc[] {
  const sizes = new Array<number>(topics).fill(0);
  for (const topic of topicOf) sizes[topic]++;
  const pairs = alikeFirst(vectors, topicOf, sizes);
  const radii = sizes.map((size) => Math.sqrt(size / topicOf.length));
  // One start can leave a topic stuck far from its like, so the best of several is kept.
  const tries = Array.from({ length: STARTS }, () => {
    const discs = radii.map((radius) => ({ x: random() - 0.5, y: random() - 0.5, radius }));
    arrange(discs, pairs, random);
    const cost = pairs.reduce(
      (sum, [a, b], rank) =>
        sum + Math.hypot(discs[a].x - discs[b].x, discs[a].y - discs[b].y) / (rank + topics),
      0,
    );
    return { discs, cost };
  });
  return tries.sort((a, b) => a.cost - b.cost)[0].discs;
}

/** The pairs of topics that have documents, by the cosine of their centroids. */
function alikeFirst(vectors: Factor, topicOf: Int32Array, sizes: readonly number[]): Pair[] {
  const centres = zeros32(sizes.length, vectors.columns);
  topicOf.forEach((topic, i) => {
    const centre = row(centres, topic);
    row(vectors, i).forEach((value, j) => (centre[j] += value));
  });
  // The first dimension is what all documents share, and would make the vaguest topic everyone's neighbour.
  const dot = (a: number, b: number): number =>
    row(centres, a).reduce(
      (sum, value, j) => (j === 0 ? 0 : sum + value * centres.values[b * centres.columns + j]),
      0,
    );
  const used = [...sizes.keys()].filter((topic) => sizes[topic] > 0);
  return used
    .flatMap((a) => used.filter((b) => b < a).map((b) => ({ a, b })))
    .map(({ a, b }) => ({ a, b, cosine: dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0 }))
    .sort((first, second) => second.cosine - first.cosine)
    .map(({ a, b }) => [a, b]);
}

/** Scales by stochastic descent on the stress, with distances that grow with a pair's rank. Then packs the discs. */
function arrange(discs: Disc[], pairs: readonly Pair[], random: () => number): void {
  const gap = GAP / Math.sqrt(discs.length);
  const move = ([first, second]: Pair, extra: number, pull: number, push: number): void => {
    const [a, b] = [discs[first], discs[second]];
    const dx = b.x - a.x || 1e-9;
    const dy = b.y - a.y;
    const excess = 1 - (a.radius + b.radius + gap + extra) / Math.sqrt(dx * dx + dy * dy);
    const step = (excess * (excess > 0 ? pull : push)) / 2;
    a.x += step * dx;
    a.y += step * dy;
    b.x -= step * dx;
    b.y -= step * dy;
  };
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const heat = 10 * 0.002 ** (sweep / SWEEPS);
    for (let n = pairs.length; n > 0; n--) {
      const rank = Math.floor(random() * pairs.length);
      const unlike = rank / pairs.length;
      const rate = Math.min(1, heat / (1 + 4 * unlike) ** 2);
      move(pairs[rank], 2.5 * unlike, rate, rate);
    }
  }
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const weight = Math.min(1, 3 - (3 * sweep) / SWEEPS);
    for (const disc of discs) {
      disc.x *= 1 - weight * GRAVITY.x;
      disc.y *= 1 - weight * GRAVITY.y;
    }
    for (const pair of pairs) move(pair, 0, 0, 1);
  }
}
