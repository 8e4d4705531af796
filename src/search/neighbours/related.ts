import { Team } from "../../linalg/kernels/team.js";
import { transposeCsr } from "../../linalg/matrix/csr.js";
import { row } from "../../linalg/matrix/dense.js";
import type { Scored } from "../../model/reader.js";
import { type Documents, profilesOf } from "../documents.js";
import { cosineFinder, nearestFinder, ROUND } from "./all-pairs.js";
import { type Holders, MOST_RARE_PARTNERS, mostAlike, poolSize, rarePartners } from "./likeness.js";

/** Multiplications below which the job is over before a thread has started. */
const THREADED_WORK = 2e9;

/**
 * Presents the neighbours of every document, in order. Memory grows with the documents, not with their pairs.
 * `onRead` is called once nothing more is needed from the corpus.
 */
export function findRelated(
  documents: Documents,
  limit: number,
  { threads, onRead }: { threads: number; onRead: () => void },
  visit: (neighbours: Scored[]) => void,
): void {
  const { count, corpus } = documents;
  const team = new Team(count * count * corpus.dimensions < THREADED_WORK ? 1 : threads);
  try {
    const vectors = {
      rows: count,
      columns: corpus.dimensions,
      values: new Float32Array(count * corpus.dimensions),
    };
    for (let i = 0; i < count; i++) row(vectors, i).set(documents.vector(i));
    const profiles = profilesOf(corpus, documents.allCounts());
    onRead();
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
  } finally {
    team.close();
  }
}
