// Where on the map each topic's label may stand: among the documents that hold its words, and where the topic prevails.
// A topic's points need not lie together, and a topic that mixes subjects has its words in only one of its clouds.
import type { Topic } from "../../../index.js";
import type { MapPoint } from "../../../topics/map/map.js";

/** So many of a topic's points are tried. */
const TRIED = 40;
/** A spot is judged by this many points around it, or by a third of those that hold the label, and most must be its topic's. */
const AROUND = 150;
const LEAST_SHARE = 0.55;
/** The squared distance from a spot to the median holder may be so many times that of the best spot. */
const WIDEST = 9;

/** A topic's points, and those at which its label may go, best first. */
export interface Cloud {
  /** 0 for the points that fit no topic. */
  readonly id: number;
  readonly topic?: Topic;
  readonly points: readonly MapPoint[];
  readonly spots: readonly MapPoint[];
}

export function cloudsOf(all: readonly MapPoint[], topics: readonly Topic[]): Cloud[] {
  const clouds = topics.map((topic) => {
    const points = all.filter((point) => point.topic === topic.id);
    const holders = points.filter(({ holdsLabel }) => holdsLabel);
    const candidates = holders.length > 0 ? holders : points;
    const around = Math.min(AROUND, Math.ceil(candidates.length / 3));
    const square = (a: MapPoint, b: MapPoint): number => (a.x - b.x) ** 2 + (a.y - b.y) ** 2;
    const judged = candidates.slice(0, TRIED).map((spot) => {
      // The disc that holds so many of the candidates.
      const distances = Float32Array.from(candidates, (point) => square(spot, point)).sort();
      let inside = 0;
      let own = 0;
      for (const point of all) {
        if (square(spot, point) > distances[around - 1] * 1.0001) continue;
        inside++;
        if (point.topic === topic.id) own++;
      }
      return { spot, share: own / inside, spread: distances[distances.length >> 1] };
    });
    // A spot far from most of the holders would put the label on some other subject.
    const tightest = Math.min(...judged.map(({ spread }) => spread));
    const spots = judged
      .filter(({ share, spread }) => share >= LEAST_SHARE && spread <= WIDEST * tightest)
      .sort((a, b) => a.spread - b.spread);
    return { id: topic.id, topic, points, spots: spots.map(({ spot }) => spot) };
  });
  return [{ id: 0, points: all.filter(({ topic }) => topic === 0), spots: [] }, ...clouds];
}
