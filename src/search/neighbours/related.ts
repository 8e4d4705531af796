import { withTeam } from "../../linalg/kernels/team.js";
import { transposeCsr } from "../../linalg/matrix/csr.js";
import { row, zeros32 } from "../../linalg/matrix/dense.js";
import { optionNames } from "../../options.js";
import type { JobOptions } from "../../progress.js";
import { profilesOf, type WholeDocuments } from "../documents.js";
import type { Scored } from "../ranking/select.js";
import type { Ranked } from "../search.js";
import type { Snapshot } from "../snapshot.js";
import { cosineFinder, nearestFinder, ROUND } from "./all-pairs.js";
import {
  type Holders,
  MOST_RARE_PARTNERS,
  mostAlike,
  neighbourLimits,
  type NeighbourOptions,
  poolSize,
  rarePartners,
  rounded,
} from "./likeness.js";

/** Multiplications below which the job is over before a thread has started. */
const THREADED_WORK = 2e9;

export interface RelatedResult {
  /** An object without a prototype, so that any id is an ordinary key. */
  readonly related: Record<string, Ranked[]>;
}

export type RelatedOptions = NeighbourOptions & Pick<JobOptions, "threads" | "onProgress">;

export function related(snapshot: Snapshot, options: RelatedOptions): RelatedResult {
  const { limit, minScore } = neighbourLimits(options, optionNames("threads", "onProgress"));
  const [wholeDocuments, ids] = [snapshot.wholeDocuments, snapshot.ids()];
  const lists: [string, Ranked[]][] = [];
  findRelated(wholeDocuments, limit, options.threads, (neighbours) => {
    const ranked = neighbours.map(({ index, score }) => ({ id: ids[index], score: rounded(score) }));
    lists.push([ids[lists.length], ranked.filter(({ score }) => score >= minScore)]);
    if (lists.length % 1024 === 0)
      options.onProgress?.({ phase: "comparing", done: lists.length, total: ids.length });
  });
  const result = Object.create(null) as Record<string, Ranked[]>;
  for (const [id, ranked] of lists.sort((a, b) => (a[0] < b[0] ? -1 : 1))) result[id] = ranked;
  return { related: result };
}

/** Presents the neighbours of every document, in order. Memory grows with the documents, not with their pairs. */
function findRelated(
  documents: WholeDocuments,
  limit: number,
  threads: number | undefined,
  visit: (neighbours: Scored[]) => void,
): void {
  const { count, reader } = documents;
  withTeam(threads, count * count * reader.dimensions >= THREADED_WORK, (team) => {
    const vectors = zeros32(count, reader.dimensions);
    for (let i = 0; i < count; i++) row(vectors, i).set(documents.vector(i));
    const profiles = profilesOf(reader, documents.allCounts());
    reader.release();
    const byTerm = transposeCsr(profiles);
    const holders: Holders = {
      count: (term) => byTerm.rowStarts[term + 1] - byTerm.rowStarts[term] - 1,
      of: (term) => byTerm.columnIndices.subarray(byTerm.rowStarts[term], byTerm.rowStarts[term + 1]),
    };
    const wanted = Math.min(count, poolSize(limit) + 1);
    const width = 1 + wanted + MOST_RARE_PARTNERS;
    const findNearest = nearestFinder(vectors, wanted, team);
    const finder = cosineFinder(profiles, width, team);
    const { lists, cosines } = finder;
    const rough = new Float32Array(ROUND * width);
    // For each document, the last one whose list it has entered.
    const listedBy = new Int32Array(count).fill(-1);

    // A round is ranked while the workers start on the next.
    let rankRound = (): void => undefined;
    for (let first = 0; first < count; first += ROUND) {
      const last = Math.min(count, first + ROUND);
      const nearest = findNearest(first, last, rankRound);
      for (let i = first, start = 0; i < last; i++, start += width) {
        lists[start] = 0;
        listedBy[i] = i;
        const offer = (document: number, similarity: number): void => {
          if (listedBy[document] === i) return;
          listedBy[document] = i;
          rough[start + lists[start]] = similarity;
          lists[start + ++lists[start]] = document;
        };
        const end = 2 * (i - first + 1) * wanted;
        for (let at = end - 2 * wanted; at < end && nearest.scores[at] > 0; at += 2)
          offer(nearest.documents[at + 1], nearest.scores[at]);
        const terms = profiles.columnIndices.subarray(profiles.rowStarts[i], profiles.rowStarts[i + 1]);
        for (const partner of rarePartners(terms, holders)) offer(partner, 1);
      }
      finder.run(first, last);
      rankRound = () => {
        for (let i = first, start = 0; i < last; i++, start += width) {
          const documents = lists.subarray(start + 1, start + 1 + lists[start]);
          const pool = { documents, rough: rough.subarray(start), cosines: cosines.subarray(start) };
          visit(mostAlike(row(vectors, i), pool, limit, (document) => row(vectors, document)));
        }
      };
    }
    rankRound();
  });
}
