import { row } from "../matrix/dense.js";
import { factor, type Factor } from "./products.js";

const SWEEPS = 300;
/** The room between two discs, from the most alike topics to the least, in radii of a mean disc. */
const GAP = { least: 0.25, most: 1.6 };
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Where a topic lies. The discs' areas are as the topics' sizes, and their squared radii sum to 1. */
export interface Disc {
  x: number;
  y: number;
  readonly radius: number;
}

/** Gives each topic a disc. Discs do not overlap, and those of topics with alike documents lie close. */
export function placeTopics(vectors: Factor, topicOf: Int32Array, topics: number): Disc[] {
  const centres = factor(topics, vectors.columns);
  const sizes = new Array<number>(topics).fill(0);
  topicOf.forEach((topic, i) => {
    const centre = row(centres, topic);
    row(vectors, i).forEach((value, j) => (centre[j] += value));
    sizes[topic]++;
  });
  const dot = (a: number, b: number): number =>
    row(centres, a).reduce((sum, value, j) => sum + value * centres.values[b * centres.columns + j], 0);
  const discs = sizes.map((size, t) => {
    const distance = 2 * Math.sqrt(t / topics);
    const [x, y] = [distance * Math.cos(t * GOLDEN_ANGLE), distance * Math.sin(t * GOLDEN_ANGLE)];
    return { x, y, radius: Math.sqrt(size / topicOf.length) };
  });
  const used = [...sizes.keys()].filter((t) => sizes[t] > 0);
  const pairs = used
    .flatMap((a) => used.filter((b) => b < a).map((b) => [a, b]))
    .map(([a, b]) => ({
      a: discs[a],
      b: discs[b],
      cosine: dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0,
    }))
    .sort((first, second) => second.cosine - first.cosine);
  const unit = 1 / Math.sqrt(used.length);

  // Each pair moves toward its distance, alike pairs most firmly. That pull fades out, and overlaps are always undone.
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const rate = Math.max(0, 1 - (1.2 * sweep) / SWEEPS);
    pairs.forEach(({ a, b }, rank) => {
      const unlike = rank / pairs.length;
      const touching = a.radius + b.radius + GAP.least * unit;
      const wanted = touching + GAP.most * unit * unlike;
      const [dx, dy] = [b.x - a.x || 1e-9, b.y - a.y];
      const distance = Math.hypot(dx, dy);
      const pull = rate * (distance - wanted) * (0.02 + 0.5 * (1 - unlike) ** 8) * unit;
      const step = (distance < touching ? (1 - rate) * (distance - touching) + pull : pull) / (2 * distance);
      [a.x, a.y, b.x, b.y] = [a.x + step * dx, a.y + step * dy, b.x - step * dx, b.y - step * dy];
    });
  }
  return discs;
}
