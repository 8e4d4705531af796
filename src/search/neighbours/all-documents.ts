// The neighbours of every document. Memory grows with the documents, not with their pairs.
import { withTeam } from "../../linalg/kernels/team.js";
import { type CsrMatrix, transposeCsr } from "../../linalg/matrix/csr.js";
import { row, zeros32 } from "../../linalg/matrix/dense.js";
import type { JobOptions } from "../../progress.js";
import { likenessProfilesOf, type WholeDocuments } from "../documents.js";
import type { Scored } from "../ranking/select.js";
import { cosineFinder } from "./cosines.js";
import { type Holders, MOST_RARE_PARTNERS, mostAlike, poolSize, rarePartners } from "./likeness.js";
import { isApproximated, NearestFinder, ROUND } from "./nearest.js";

/** Multiplications below which the job is over before a thread has started. */
const THREADED_WORK = 2e9;
/** About the share of the time that making a graph takes. */
const GRAPH_SHARE = 0.3;

interface Request extends Pick<JobOptions, "threads" | "onProgress"> {
  readonly limit: number;
  readonly approximate: boolean;
}

/** Whether so many documents are too many to compare every pair. */
export function approximates(count: number, limit: number): boolean {
  return isApproximated(count, poolSize(limit) + 1);
}

/** Presents the neighbours of each chosen document among the others, in no fixed order. All go by their place there. */
export function findRelated(
  documents: WholeDocuments,
  chosen: readonly number[],
  { limit, approximate, threads, onProgress }: Request,
  visit: (place: number, neighbours: Scored[]) => void,
): void {
  const [{ reader }, count, prepared] = [documents, chosen.length, approximate ? GRAPH_SHARE : 0];
  const report = (share: number): void =>
    onProgress?.({ phase: "comparing", done: Math.floor(share * count), total: count });
  withTeam(threads, count * count * reader.dimensions >= THREADED_WORK, (team) => {
    const vectors = zeros32(count, reader.dimensions);
    for (let i = 0; i < count; i++) row(vectors, i).set(documents.vector(chosen[i]));
    const profiles = likenessProfilesOf(reader, documents.allCounts(chosen));
    reader.release();
    const [partnersOf, copiesOf] = [partnerFinder(profiles), copyFinder(profiles, limit + 1)];
    const wanted = Math.min(count, poolSize(limit) + 1);
    const width = 2 + Math.min(count, wanted + MOST_RARE_PARTNERS + limit + 1);
    const finder = new NearestFinder(vectors, { wanted, approximate }, team, (share) =>
      report(prepared * share),
    );
    const { lists, cosines, run: findCosines } = cosineFinder(profiles, width, team);
    const rough = new Float32Array(ROUND * width);
    // For each document, the last one whose list it has entered.
    const listedBy = new Int32Array(count).fill(-1);

    // A round is ranked while the workers start on the next.
    let rankRound = (): void => undefined;
    for (let first = 0; first < count; first += ROUND) {
      report(prepared + ((1 - prepared) * first) / count);
      const round = finder.order.subarray(first, first + ROUND);
      const nearest = finder.find(first, first + round.length, rankRound);
      round.forEach((i, place) => {
        const start = place * width;
        [lists[start], lists[start + 1], listedBy[i]] = [i, 0, i];
        const offer = (document: number, similarity: number): void => {
          if (listedBy[document] === i) return;
          listedBy[document] = i;
          rough[start + lists[start + 1]] = similarity;
          lists[start + 2 + lists[start + 1]++] = document;
        };
        const from = 2 * place * nearest.width;
        for (let at = from; at < from + 2 * wanted && nearest.scores[at] > 0; at += 2)
          offer(nearest.documents[at + 1], nearest.scores[at]);
        for (const partner of partnersOf(i)) offer(partner, 1);
        for (const copy of copiesOf[i]) offer(copy, 1);
      });
      findCosines(round.length);
      rankRound = () =>
        round.forEach((i, place) => {
          const start = place * width;
          const documents = lists.subarray(start + 2, start + 2 + lists[start + 1]);
          const pool = { documents, rough: rough.subarray(start), cosines: cosines.subarray(start) };
          visit(
            i,
            mostAlike(row(vectors, i), pool, limit, (document) => row(vectors, document)),
          );
        });
    }
    rankRound();
  });
}

function partnerFinder(profiles: CsrMatrix<Float32Array>): (document: number) => number[] {
  const { rowStarts, columnIndices } = transposeCsr(profiles);
  const holders: Holders = {
    count: (term) => rowStarts[term + 1] - rowStarts[term] - 1,
    of: (term) => columnIndices.subarray(rowStarts[term], rowStarts[term + 1]),
  };
  return (i) =>
    rarePartners(profiles.columnIndices.subarray(profiles.rowStarts[i], profiles.rowStarts[i + 1]), holders);
}

/** For each document, the first `most` of those whose profile has the same hash, as a copy's has. */
function copyFinder(
  { rows, rowStarts, columnIndices, values }: CsrMatrix<Float32Array>,
  most: number,
): number[][] {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const sets = new Map<number, number[]>();
  return Array.from({ length: rows }, (_, i) => {
    let [terms, weights] = [0, 0];
    for (let at = rowStarts[i]; at < rowStarts[i + 1]; at++) {
      terms = Math.imul(terms ^ (terms >>> 15) ^ columnIndices[at], 0x2f0b4c47) + 1;
      weights = Math.imul(weights + bits[at], 0x01000193);
    }
    const hash = (terms >>> 0) * 2 ** 21 + (weights >>> 11);
    const copies = sets.get(hash) ?? [];
    if (copies.length < most) sets.set(hash, copies).get(hash)?.push(i);
    return copies;
  });
}
