// Where on the map each topic prevails. A label may stand only there, since a topic's points need not lie together.
import type { Topic } from "../../../index.js";
import type { MapPoint } from "../../../topics/map/map.js";

/** So many of a topic's points are tried. */
const TRIED = 40;
/** A spot is judged by this many points around it, or by a third of its topic, and most must be its topic's. */
const AROUND = 150;
const LEAST_SHARE = 0.55;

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
    const around = Math.min(AROUND, Math.ceil(points.length / 3));
    const square = (a: MapPoint, b: MapPoint): number => (a.x - b.x) ** 2 + (a.y - b.y) ** 2;
    const judged = points.slice(0, TRIED).map((spot) => {
      // The disc that holds so many of the topic's own points.
      const own = Float32Array.from(points, (point) => square(spot, point)).sort();
      let inside = 0;
      for (let i = 0; i < all.length; i++) if (square(spot, all[i]) <= own[around - 1] * 1.0001) inside++;
      return { spot, share: around / inside, spread: own[own.length >> 1] };
    });
    const spots = judged.filter(({ share }) => share >= LEAST_SHARE).sort((a, b) => a.spread - b.spread);
    return { id: topic.id, topic, points, spots: spots.map(({ spot }) => spot) };
  });
  return [{ id: 0, points: all.filter(({ topic }) => topic === 0), spots: [] }, ...clouds];
}
