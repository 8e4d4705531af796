import { crc32 } from "node:zlib";
import { isApproximated, NearestFinder, ROUND } from "../../corpus/scoring/nearest.js";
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
const LEAST_HOLDERS = 10;
const THREADED_POINTS = 3000;

export interface MapOptions extends Pick<JobOptions, "threads" | "onProgress"> {
  /** The number of topics, as for `topics`. It changes no point's place. */
  readonly count?: number;
  /** The most points. A larger corpus is sampled. Default 20,000. */
  readonly limit?: number;
}

export interface MapPoint {
  readonly id: string;
  /** Both from 0 to 1, on one scale. */
  readonly x: number;
  readonly y: number;
  /** The id of its strongest topic; 0 if it fits none. */
  readonly topic: number;
  /** Set if the document holds the words of its topic's first term, and of the second too where several documents do. */
  readonly holdsLabel?: true;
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
  checkOptions(options, optionNames("count", "limit", "threads", "onProgress"));
  const limit = wholeNumber("limit", options.limit ?? DEFAULT_POINTS);
  const { strongest, members } = documentTopics(snapshot, options);
  const { places, placeable } = snapshot.remember(`map ${limit}`, () =>
    placeDocuments(snapshot, limit, options),
  );
  const holders = labelsOf(snapshot, options).map((label, topic) =>
    holdersOfLabel(snapshot, label, members[topic]),
  );
  const points = places.map(({ document, ...point }): MapPoint => ({
    ...point,
    topic: strongest[document] + 1,
    ...(holders[strongest[document]]?.has(document) && { holdsLabel: true }),
  }));
  const documents = snapshot.wholeDocuments.count;
  return { points, documents, unplaced: documents - placeable, sampled: places.length < placeable };
}

/** The documents of a topic that hold the words which the map shows for it. */
function holdersOfLabel(
  { reader, wholeDocuments }: Snapshot,
  { terms }: Label,
  members: readonly number[],
): Set<number> {
  let holders = members;
  for (const [place, { term }] of terms.slice(0, 2).entries()) {
    const narrowed = reader.analyser.tokens(term).reduce((documents, token) => {
      const id = reader.findTerm(token.term);
      const found = new Set(
        Array.from(id === undefined ? [] : reader.postings(id).indices, (row) => wholeDocuments.ofRow[row]),
      );
      return documents.filter((document) => found.has(document));
    }, holders);
    if (place === 0 || narrowed.length >= LEAST_HOLDERS) holders = narrowed;
  }
  return new Set(holders);
}

interface Layout {
  readonly places: readonly {
    readonly document: number;
    readonly id: string;
    readonly x: number;
    readonly y: number;
  }[];
  /** The documents that have a place in the latent space. */
  readonly placeable: number;
}

function placeDocuments(snapshot: Snapshot, limit: number, { threads, onProgress }: MapOptions): Layout {
  const { wholeDocuments, reader } = snapshot;
  // A document's lot depends on its id alone, so an update leaves most of a sample as it was.
  const drawn = snapshot
    .ids()
    .map((id, document) => ({ id, document, lot: uniformStream(crc32(id))() }))
    .sort((a, b) => a.lot - b.lot || (a.id < b.id ? -1 : 1));
  const isPlaced = new Uint8Array(drawn.length).map((_, document) =>
    Number(wholeDocuments.vector(document).some(Boolean)),
  );
  const placeable = drawn.filter(({ document }) => isPlaced[document]);
  const chosen = placeable.slice(0, limit);
  if (chosen.length === 0) return { places: [], placeable: 0 };

  const vectors = zeros32(chosen.length, reader.dimensions);
  // In the order of the file, which is several times quicker to read.
  for (const [i, { document }] of [...chosen.entries()].sort(([, a], [, b]) => a.document - b.document))
    row(vectors, i).set(sumOfDirections(reader.dimensions, [[wholeDocuments.vector(document), 1]]));
  reader.release();
  // Finding the neighbours is the first half of the work.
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

/** Each point's nearest in the latent space, with −1 where it has no more. */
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
    for (let first = 0; first < vectors.rows; first += ROUND) {
      report(prepared + ((1 - prepared) * first) / vectors.rows);
      const last = Math.min(vectors.rows, first + ROUND);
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
