import { crc32 } from "node:zlib";
import { isApproximated, NearestFinder, NEAREST_BATCH_SIZE } from "../../corpus/scoring/nearest.js";
import { sumOfDirections } from "../../corpus/scoring/query-vector.js";
import type { Snapshot } from "../../corpus/snapshot.js";
import { withTeam } from "../../linalg/kernels/team.js";
import { row, zeros32 } from "../../linalg/matrix/dense.js";
import type { Factor } from "../../linalg/matrix/products.js";
import { uniformStream } from "../../linalg/matrix/random.js";
import { checkOptions, optionNames, wholeNumber } from "../../options.js";
import type { JobOptions } from "../../progress.js";
import { documentTopics } from "../documents.js";
import type { Label } from "../labels.js";
import { labelsOf } from "../topics.js";
import { layOut } from "./layout.js";

const DEFAULT_POINTS = 20_000;
const NEIGHBOURS = 10;
/** `holdsLabel` requires both of a topic's first two terms if at least this many of its documents have both. */
const MIN_LABEL_DOCUMENTS = 10;
const THREADED_POINTS = 3000;

/** The options of `map`, which lays out the documents in two dimensions. */
export interface MapOptions extends Pick<JobOptions, "threads" | "onProgress"> {
  /** The number of topics, as for `topics`. It affects each point's `topic`, but not its position. */
  readonly count?: number;
  /** The maximum number of points. A larger corpus is sampled. Default 20,000. */
  readonly limit?: number;
}

/** A document's point on the map. */
export interface MapPoint {
  /** The id that `show` takes to return the document. */
  readonly id: string;
  /** The horizontal position, from 0 to 1. */
  readonly x: number;
  /** The vertical position, from 0 to 1, on the same scale as `x`. */
  readonly y: number;
  /** The id of the document's strongest topic, or 0 if it fits no topic. */
  readonly topic: number;
  /**
   * True if the document contains its topic's first term. The document must contain the second term as well
   * if at least ten of the topic's documents contain both.
   */
  readonly holdsLabel?: true;
}

/** A two-dimensional map in which similar documents lie close together, as returned by `map`. */
export interface DocumentMap {
  /** One point for each document on the map. */
  readonly points: MapPoint[];
  /** The number of documents in the index, including those that are not on the map. */
  readonly documents: number;
  /** The number of documents that cannot be placed, because they contain no term of the model. */
  readonly unplaced: number;
  /** True if there were more placeable documents than `limit`, so that the points are a sample. */
  readonly sampled: boolean;
}

export function documentMap(snapshot: Snapshot, options: MapOptions): DocumentMap {
  checkOptions(options, optionNames("count", "limit", "threads", "onProgress"));
  const limit = wholeNumber("limit", options.limit ?? DEFAULT_POINTS);
  const { strongest, members } = documentTopics(snapshot, options);
  const { places, placeable } = snapshot.memoise(`map ${limit}`, () =>
    placeDocuments(snapshot, limit, options),
  );
  const matching = labelsOf(snapshot, options).map((label, topic) =>
    documentsWithLabel(snapshot, label, members[topic]),
  );
  const points = places.map(({ document, ...point }): MapPoint => ({
    ...point,
    topic: strongest[document] + 1,
    ...(matching[strongest[document]]?.has(document) && { holdsLabel: true }),
  }));
  const documents = snapshot.wholeDocuments.count;
  return { points, documents, unplaced: documents - placeable, sampled: places.length < placeable };
}

/**
 * Returns the `members` of a topic that contain the label that the map shows: the topic's first term, and
 * also its second if enough documents contain both.
 */
function documentsWithLabel(
  { reader, wholeDocuments }: Snapshot,
  { terms }: Label,
  members: readonly number[],
): Set<number> {
  let matching = members;
  for (const [place, { term }] of terms.slice(0, 2).entries()) {
    const narrowed = reader.analyser.tokens(term).reduce((documents, token) => {
      const id = reader.findTerm(token.term);
      const found = new Set(
        Array.from(id === undefined ? [] : reader.postings(id).indices, (row) => wholeDocuments.ofRow[row]),
      );
      return documents.filter((document) => found.has(document));
    }, matching);
    if (place === 0 || narrowed.length >= MIN_LABEL_DOCUMENTS) matching = narrowed;
  }
  return new Set(matching);
}

interface Layout {
  readonly places: readonly {
    readonly document: number;
    readonly id: string;
    readonly x: number;
    readonly y: number;
  }[];
  /** The number of documents that have a non-zero latent vector, and so can be placed on the map. */
  readonly placeable: number;
}

function placeDocuments(snapshot: Snapshot, limit: number, { threads, onProgress }: MapOptions): Layout {
  const { wholeDocuments, reader } = snapshot;
  // A document's random sort key depends only on its id, so most of the sample stays the same after an
  // update.
  const shuffled = snapshot
    .ids()
    .map((id, document) => ({ id, document, sortKey: uniformStream(crc32(id))() }))
    .sort((a, b) => a.sortKey - b.sortKey || (a.id < b.id ? -1 : 1));
  const isPlaced = new Uint8Array(shuffled.length).map((_, document) =>
    Number(wholeDocuments.vector(document).some(Boolean)),
  );
  const placeable = shuffled.filter(({ document }) => isPlaced[document]);
  const chosen = placeable.slice(0, limit);
  if (chosen.length === 0) return { places: [], placeable: 0 };

  const vectors = zeros32(chosen.length, reader.dimensions);
  // The vectors are read in the order in which they are stored, which is several times faster than in random
  // order.
  for (const [i, { document }] of [...chosen.entries()].sort(([, a], [, b]) => a.document - b.document))
    row(vectors, i).set(sumOfDirections(reader.dimensions, [[wholeDocuments.vector(document), 1]]));
  reader.release();
  // Finding the neighbours is reported as the first half of the progress, and the layout as the second.
  const report = (share: number): void =>
    onProgress?.({ phase: "mapping", done: Math.floor(50 * share), total: 100 });
  const neighbours = nearestOf(vectors, threads, report);
  const { values } = layOut(vectors, neighbours, NEIGHBOURS, (done, total) => report(1 + done / total));
  const place = (at: number): number => Math.round(values[at] * 1e5) / 1e5;
  return {
    places: chosen.map(({ id, document }, i) => ({ document, id, x: place(2 * i), y: place(2 * i + 1) })),
    placeable: placeable.length,
  };
}

/** Returns the `NEIGHBOURS` nearest neighbours of each point in the latent space, padded with −1. */
function nearestOf(
  vectors: Factor,
  threads: number | undefined,
  report: (share: number) => void,
): Int32Array {
  const wanted = Math.min(vectors.rows, NEIGHBOURS + 1);
  const lists = new Int32Array(vectors.rows * NEIGHBOURS).fill(-1);
  withTeam(threads, vectors.rows >= THREADED_POINTS, (team) => {
    const approximate = isApproximated(vectors.rows, wanted);
    const prepared = approximate ? 0.5 : 0;
    const finder = new NearestFinder(vectors, { wanted, approximate }, team, (share) =>
      report(prepared * share),
    );
    for (let first = 0; first < vectors.rows; first += NEAREST_BATCH_SIZE) {
      report(prepared + ((1 - prepared) * first) / vectors.rows);
      const last = Math.min(vectors.rows, first + NEAREST_BATCH_SIZE);
      const { width, scores, documents } = finder.find(first, last);
      for (let place = first; place < last; place++) {
        const i = finder.order[place];
        for (let rank = 0, kept = 0; rank < wanted && kept < NEIGHBOURS; rank++) {
          const at = 2 * ((place - first) * width + rank);
          if (scores[at] > 0 && documents[at + 1] !== i) lists[i * NEIGHBOURS + kept++] = documents[at + 1];
        }
      }
    }
  });
  return lists;
}
