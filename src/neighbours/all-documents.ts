// Finds the most similar documents for every document. Memory grows with the number of documents, not with
// the number of pairs.
import type { WholeDocuments } from "../corpus/documents.js";
import { rounded } from "../corpus/options.js";
import { latentShareOf, similarityProfilesOf } from "../corpus/profiles.js";
import { isApproximated, NearestFinder, NEAREST_BATCH_SIZE } from "../corpus/scoring/nearest.js";
import { SCAN_ERROR } from "../corpus/scoring/scanner.js";
import { byScore, type Scored } from "../corpus/top-k.js";
import { withTeam } from "../linalg/kernels/team.js";
import { row, zeros32 } from "../linalg/matrix/dense.js";
import type { JobOptions } from "../progress.js";
import { cosineFinder } from "./cosines.js";
import { mostSimilar } from "./document-similarity.js";
import { MAX_RARE_TERM_CANDIDATES, rareTermCandidateFinder } from "./rare-term-candidates.js";
import { termMatcher } from "./term-matches.js";

/** Threads are used once documents² × dimensions reaches this. A smaller job ends before a thread starts. */
const THREADED_WORK = 2e9;
/** For progress reports: the share of an approximate search's time that builds the nearest-neighbour graph. */
const GRAPH_SHARE = 0.3;

interface Request extends Pick<JobOptions, "threads" | "onProgress"> {
  readonly limit: number;
  readonly approximate: boolean;
}

/** Returns how many of the nearest documents in the latent space are shortlisted to find `limit` neighbours. */
function shortlistSize(limit: number): number {
  return Math.max(64, 2 * limit);
}

/** Returns true if `count` documents are too many to compare every pair, so that the search is approximate. */
export function needsApproximation(count: number, limit: number): boolean {
  return isApproximated(count, shortlistSize(limit) + 1);
}

/**
 * Finds each `chosen` document's neighbours among the other chosen documents, and calls `visit` with them, in
 * no fixed order. Both the document and its neighbours are identified by their positions in `chosen`.
 */
export function findRelated(
  documents: WholeDocuments,
  chosen: readonly number[],
  { limit, approximate, threads, onProgress }: Request,
  visit: (place: number, neighbours: Scored[]) => void,
): void {
  const { reader } = documents;
  const count = chosen.length;
  const graphShare = approximate ? GRAPH_SHARE : 0;
  const report = (share: number): void =>
    onProgress?.({ phase: "comparing", done: Math.floor(share * count), total: count });
  withTeam(threads, count * count * reader.dimensions >= THREADED_WORK, (team) => {
    const vectors = zeros32(count, reader.dimensions);
    for (let i = 0; i < count; i++) row(vectors, i).set(documents.vector(chosen[i]));
    const profiles = similarityProfilesOf(reader, documents.allCounts(chosen));
    const latentShare = latentShareOf(reader);
    reader.release();
    // To find documents that are similar by their terms, an approximate search adds candidates that share
    // rare terms. An exact search uses an inverted index instead (`termMatcher`).
    const rareTermCandidatesOf = approximate ? rareTermCandidateFinder(profiles, limit + 1) : () => [];
    const vectorOf = (document: number): Float32Array => row(vectors, document);
    const wanted = Math.min(count, shortlistSize(limit) + 1);
    const width = 2 + Math.min(count, wanted + MAX_RARE_TERM_CANDIDATES + limit + 1);
    const finder = new NearestFinder(vectors, { wanted, approximate }, team, (share) =>
      report(graphShare * share),
    );
    const { lists, cosines, run: findCosines } = cosineFinder(profiles, width, team);
    const matcher = approximate ? undefined : termMatcher(profiles, wanted, team);
    const latentEstimates = new Float32Array(NEAREST_BATCH_SIZE * width);
    // In an exact search, this bounds each batch document's latent similarity to any document that is not on
    // its shortlist of candidate neighbours.
    const maxUnlistedSimilarity = new Float32Array(NEAREST_BATCH_SIZE);
    // For each document, the last document that took it as a candidate neighbour, so that none takes it
    // twice.
    const listedBy = new Int32Array(count).fill(-1);

    // Ranking one batch's candidates is deferred, so that it overlaps with the workers' search for the next
    // batch's.
    let rankRound = (): void => undefined;
    for (let first = 0; first < count; first += NEAREST_BATCH_SIZE) {
      report(graphShare + ((1 - graphShare) * first) / count);
      const round = finder.order.subarray(first, first + NEAREST_BATCH_SIZE);
      const nearest = finder.find(first, first + round.length, rankRound);
      round.forEach((i, place) => {
        const start = place * width;
        lists[start] = i;
        lists[start + 1] = 0;
        listedBy[i] = i;
        const addCandidate = (document: number, similarity: number): void => {
          if (listedBy[document] === i) return;
          listedBy[document] = i;
          latentEstimates[start + lists[start + 1]] = similarity;
          lists[start + 2 + lists[start + 1]++] = document;
        };
        const from = 2 * place * nearest.width;
        for (let at = from; at < from + 2 * wanted && nearest.scores[at] > 0; at += 2)
          addCandidate(nearest.documents[at + 1], nearest.scores[at]);
        maxUnlistedSimilarity[place] = Math.max(0, nearest.scores[from + 2 * (wanted - 1)]);
        for (const candidate of rareTermCandidatesOf(i)) addCandidate(candidate, 1);
      });
      findCosines(round.length);
      matcher?.run(round);
      rankRound = () =>
        round.forEach((i, place) => {
          const start = place * width;
          const documents = lists.subarray(start + 2, start + 2 + lists[start + 1]);
          const shortlist = {
            documents,
            latentEstimates: latentEstimates.subarray(start),
            cosines: cosines.subarray(start),
          };
          const best = mostSimilar(vectorOf(i), shortlist, limit, { vectorOf, latentShare });
          if (!matcher) return visit(i, best);
          // As in Fagin's threshold algorithm, a document outside the shortlist has a latent similarity of at
          // most `maxUnlistedSimilarity`, so it can enter `best` only if the cosine of its weighted terms exceeds a
          // threshold.
          const toBeat = best[limit - 1]?.score ?? 0;
          const threshold =
            Math.min(toBeat, (toBeat - latentShare * maxUnlistedSimilarity[place]) / (1 - latentShare)) -
            SCAN_ERROR;
          // If `best` is already full of documents that score 1, no other document can enter it.
          const matches = matcher.matches(place, rounded(toBeat) === 1 ? Infinity : threshold);
          const others = [...matches.documents.keys()].filter(
            (at) => matches.documents[at] !== i && !documents.includes(matches.documents[at]),
          );
          if (others.length === 0) return visit(i, best);
          const rest = {
            documents: others.map((at) => matches.documents[at]),
            cosines: others.map((at) => matches.cosines[at]),
            latentEstimates: others.map(() => 1),
          };
          visit(
            i,
            [...best, ...mostSimilar(vectorOf(i), rest, limit, { vectorOf, latentShare })]
              .sort(byScore)
              .slice(0, limit),
          );
        });
    }
    rankRound();
  });
}
