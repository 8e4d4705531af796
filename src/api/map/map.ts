import { crc32 } from "node:zlib";
import { wholeNumber } from "../../errors.js";
import { row } from "../../matrix/dense.js";
import { uniformStream } from "../../matrix/random.js";
import type { JobOptions } from "../../progress.js";
import { sumOfDirections } from "../../query/probe.js";
import { layOut } from "../../topics/layout.js";
import { factor } from "../../topics/products.js";
import { threadCount } from "../../workers/threads.js";
import type { Snapshot } from "../snapshot.js";
import { documentTopics } from "../topics/fit.js";
import { topicCount } from "../topics/topics.js";
import { mapNeighbours } from "./neighbours.js";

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
  const { wholes, corpus } = snapshot;
  const count = topicCount(snapshot, options.count);
  const limit = wholeNumber("The number of points", options.limit ?? DEFAULT_POINTS);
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
      documents: wholes.count,
      unplaced: wholes.count - placeable.length,
      sampled: chosen.length < placeable.length,
    };
    if (chosen.length === 0) return { points: [], ...counts };

    const vectors = factor(chosen.length, corpus.dimensions);
    chosen.forEach(({ document }, i) =>
      row(vectors, i).set(sumOfDirections(corpus.dimensions, [[wholes.vector(document), 1]])),
    );
    const topicOf = Int32Array.from(chosen, ({ document }) => order.indexOf(strongest[document]));
    snapshot.release();
    const neighbours = mapNeighbours(vectors, topicOf, threadCount(options.threads));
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
