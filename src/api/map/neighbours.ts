import { Team } from "../../kernels/team.js";
import { nearestFinder, ROUND } from "../../query/all-pairs.js";
import type { Factor } from "../../topics/products.js";

const CANDIDATES = 40;
/** The neighbours that a point keeps from its own topic, and the rank up to which it keeps those from others. */
const KEPT = { own: 8, others: 4 };
const THREADED_POINTS = 3000;

/** Each point's nearest in the latent space, most of them from its own topic. */
export function mapNeighbours(vectors: Factor, topicOf: Int32Array, threads: number): number[][] {
  const wanted = Math.min(vectors.rows, CANDIDATES);
  const team = new Team(vectors.rows < THREADED_POINTS ? 1 : threads);
  try {
    const findNearest = nearestFinder(vectors, wanted, team);
    const lists: number[][] = [];
    for (let first = 0; first < vectors.rows; first += ROUND) {
      const last = Math.min(vectors.rows, first + ROUND);
      const { scores, documents } = findNearest(first, last);
      for (let i = first; i < last; i++) {
        const list: number[] = [];
        for (let rank = 0, own = 0; rank < wanted && own < KEPT.own; rank++) {
          const at = 2 * ((i - first) * wanted + rank);
          const other = documents[at + 1];
          if (scores[at] <= 0) break;
          if (other === i) continue;
          if (topicOf[other] === topicOf[i]) own++;
          if (topicOf[other] === topicOf[i] || rank <= KEPT.others) list.push(other);
        }
        lists.push(list);
      }
    }
    return lists;
  } finally {
    team.close();
  }
}
