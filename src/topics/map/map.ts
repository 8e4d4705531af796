import { crc32 } from "node:zlib";
import { withTeam } from "../../linalg/kernels/team.js";
import { row, zeros32 } from "../../linalg/matrix/dense.js";
import { uniformStream } from "../../linalg/matrix/random.js";
import { checkOptions, optionNames, wholeNumber } from "../../options.js";
import type { JobOptions } from "../../progress.js";
import { nearestFinder, ROUND } from "../../search/neighbours/all-pairs.js";
import { sumOfDirections } from "../../search/ranking/probe.js";
import type { Snapshot } from "../../search/snapshot.js";
import { documentTopics } from "../documents.js";
import type { Factor } from "../products.js";
import { topicCount } from "../topics.js";
import { layOut } from "./layout.js";

const DEFAULT_POINTS = 20_000;

export interface MapOptions extends Pick<JobOptions, "threads"> {
  /** The number of topics, as for `topics`. */
  readonly count?: number;
  /** The most points. A larger corpus is sampled. Default 20,000. */
  readonly limit?: number;
}

export interface MapPoint {
  readonly id: string;
  /** Both from 0 to 1, on one scale. */
  readonly x: number;
  readonly y: number;
  /** The id of its strongest topic. */
  readonly topic: number;
}

export interface DocumentMap {
  readonly points: MapPoint[];
  /** All the documents, and those that cannot be placed since they have no term of the model. */
  readonly documents: number;
  readonly unplaced: number;
  /** Whether the limit left some out. */
  readonly sampled: boolean;
}

export function documentMap(snapshot: Snapshot, options: MapOptions): DocumentMap {
  const { wholeDocuments, reader } = snapshot;
  checkOptions(options, optionNames("count", "limit", "threads"));
  const count = topicCount(snapshot, options.count);
  const limit = wholeNumber("limit", options.limit ?? DEFAULT_POINTS);
  const map = snapshot.remember(`map ${count} ${limit}`, (): DocumentMap => {
    const { strongest, order } = documentTopics(snapshot, count, options.threads);
    // A document's lot depends on its id alone, so an update leaves most of a sample as it was.
    const placeable = snapshot
      .ids()
      .map((id, document) => ({ id, document, lot: uniformStream(crc32(id))() }))
      .filter(({ document }) => strongest[document] >= 0)
      .sort((a, b) => a.lot - b.lot || (a.id < b.id ? -1 : 1));
    const chosen = placeable.slice(0, limit);
    const counts = {
      documents: wholeDocuments.count,
      unplaced: wholeDocuments.count - placeable.length,
      sampled: chosen.length < placeable.length,
    };
    if (chosen.length === 0) return { points: [], ...counts };

    const vectors = zeros32(chosen.length, reader.dimensions);
    chosen.forEach(({ document }, i) =>
      row(vectors, i).set(sumOfDirections(reader.dimensions, [[wholeDocuments.vector(document), 1]])),
    );
    const topicOf = Int32Array.from(chosen, ({ document }) => order.indexOf(strongest[document]));
    reader.release();
    const neighbours = mapNeighbours(vectors, topicOf, options.threads);
    const { values } = layOut(vectors, neighbours, topicOf, count);
    const place = (at: number): number => Math.round(values[at] * 1e5) / 1e5;
    const points = chosen.map(({ id }, i) => ({
      id,
      x: place(2 * i),
      y: place(2 * i + 1),
      topic: topicOf[i] + 1,
    }));
    return { points, ...counts };
  });
  return structuredClone(map);
}

const CANDIDATES = 40;
/** The neighbours that a point keeps from its own topic, and the rank up to which it keeps those from others. */
const KEPT = { own: 8, others: 4 };
const THREADED_POINTS = 3000;

/** Each point's nearest in the latent space, most of them from its own topic. */
function mapNeighbours(vectors: Factor, topicOf: Int32Array, threads: number | undefined): number[][] {
  const wanted = Math.min(vectors.rows, CANDIDATES);
  return withTeam(threads, vectors.rows >= THREADED_POINTS, (team) => {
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
  });
}
