// Chooses candidate positions for each topic's label on the map: among the documents that contain the label's
// words, and where the topic's points are in the majority. A topic's points need not lie together, and a
// topic that mixes subjects has its label's words in only one of its clusters.
import type { Topic } from "../../../index.js";
import type { MapPoint } from "../../../topics/map/map.js";

/** The maximum number of a topic's points that are tried as positions for its label. */
const MAX_TRIED_SPOTS = 40;
/**
 * `MIN_TOPIC_SHARE` is measured in the smallest disc around a label position that contains this number of the
 * topic's points with the label's words, or a third of those points if that is fewer.
 */
const NEIGHBOURHOOD_POINTS = 150;
/** A label position is accepted only if at least this share of the points around it belong to its topic. */
const MIN_TOPIC_SHARE = 0.55;
/**
 * A label position is rejected if its median squared distance to the topic's points with the label's words is
 * over this multiple of the smallest such median.
 */
const MAX_SPREAD_RATIO = 9;

/** A topic's points on the map. `spots` are the candidate positions for its label, best first. */
export interface Cloud {
  /** The topic's id, or 0 for the points that fit no topic. */
  readonly id: number;
  readonly topic?: Topic;
  readonly points: readonly MapPoint[];
  readonly spots: readonly MapPoint[];
}

export function cloudsOf(all: readonly MapPoint[], topics: readonly Topic[]): Cloud[] {
  const clouds = topics.map((topic) => {
    const points = all.filter((point) => point.topic === topic.id);
    const matching = points.filter(({ holdsLabel }) => holdsLabel);
    const candidates = matching.length > 0 ? matching : points;
    const around = Math.min(NEIGHBOURHOOD_POINTS, Math.ceil(candidates.length / 3));
    const squaredDistance = (a: MapPoint, b: MapPoint): number => (a.x - b.x) ** 2 + (a.y - b.y) ** 2;
    const judged = candidates.slice(0, MAX_TRIED_SPOTS).map((spot) => {
      // `distances[around - 1]` is the squared radius of the disc that contains the nearest `around`
      // candidates.
      const distances = Float32Array.from(candidates, (point) => squaredDistance(spot, point)).sort();
      let inside = 0;
      let own = 0;
      for (const point of all) {
        if (squaredDistance(spot, point) > distances[around - 1] * 1.0001) continue;
        inside++;
        if (point.topic === topic.id) own++;
      }
      return { spot, share: own / inside, spread: distances[distances.length >> 1] };
    });
    // A position far from most of the documents with the label's words would put the label on some other
    // subject.
    const tightest = Math.min(...judged.map(({ spread }) => spread));
    const spots = judged
      .filter(({ share, spread }) => share >= MIN_TOPIC_SHARE && spread <= MAX_SPREAD_RATIO * tightest)
      .sort((a, b) => a.spread - b.spread);
    return { id: topic.id, topic, points, spots: spots.map(({ spot }) => spot) };
  });
  return [{ id: 0, points: all.filter(({ topic }) => topic === 0), spots: [] }, ...clouds];
}
