// The neighbours of every document. Memory grows with the documents, not with their pairs.
import type { WholeDocuments } from "../corpus/documents.js";
import { rounded } from "../corpus/options.js";
import { latentShareOf, similarityProfilesOf } from "../corpus/profiles.js";
import { isApproximated, NearestFinder, ROUND } from "../corpus/scoring/nearest.js";
import { SCAN_ERROR } from "../corpus/scoring/scanner.js";
import { byScore, type Scored } from "../corpus/top-k.js";
import { withTeam } from "../linalg/kernels/team.js";
import { row, zeros32 } from "../linalg/matrix/dense.js";
import type { JobOptions } from "../progress.js";
import { cosineFinder } from "./cosines.js";
import { mostAlike } from "./document-similarity.js";
import { MAX_RARE_TERM_CANDIDATES, rareTermCandidateFinder } from "./rare-term-candidates.js";
import { termMatcher } from "./term-matches.js";

/** Multiplications below which the job is over before a thread has started. */
const THREADED_WORK = 2e9;
/** About the share of the time that making a graph takes. */
const GRAPH_SHARE = 0.3;

interface Request extends Pick<JobOptions, "threads" | "onProgress"> {
  readonly limit: number;
  readonly approximate: boolean;
}

/** How many of the nearest in the latent space are on the shortlist, to find `limit` neighbours. */
function poolSize(limit: number): number {
  return Math.max(64, 2 * limit);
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
  const { reader } = documents;
  const count = chosen.length;
  const prepared = approximate ? GRAPH_SHARE : 0;
  const report = (share: number): void =>
    onProgress?.({ phase: "comparing", done: Math.floor(share * count), total: count });
  withTeam(threads, count * count * reader.dimensions >= THREADED_WORK, (team) => {
    const vectors = zeros32(count, reader.dimensions);
    for (let i = 0; i < count; i++) row(vectors, i).set(documents.vector(chosen[i]));
    const profiles = similarityProfilesOf(reader, documents.allCounts(chosen));
    const latentShare = latentShareOf(reader);
    reader.release();
    // An approximate list guesses at the documents that share terms, and an exact one searches for them.
    const partnersOf = approximate ? rareTermCandidateFinder(profiles, limit + 1) : () => [];
    const vectorOf = (document: number): Float32Array => row(vectors, document);
    const wanted = Math.min(count, poolSize(limit) + 1);
    const width = 2 + Math.min(count, wanted + MAX_RARE_TERM_CANDIDATES + limit + 1);
    const finder = new NearestFinder(vectors, { wanted, approximate }, team, (share) =>
      report(prepared * share),
    );
    const { lists, cosines, run: findCosines } = cosineFinder(profiles, width, team);
    const matcher = approximate ? undefined : termMatcher(profiles, wanted, team);
    const rough = new Float32Array(ROUND * width);
    // For each document of a round, a bound on the latent similarity of those that are not on its shortlist.
    const furthest = new Float32Array(ROUND);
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
        lists[start] = i;
        lists[start + 1] = 0;
        listedBy[i] = i;
        const offer = (document: number, similarity: number): void => {
          if (listedBy[document] === i) return;
          listedBy[document] = i;
          rough[start + lists[start + 1]] = similarity;
          lists[start + 2 + lists[start + 1]++] = document;
        };
        const from = 2 * place * nearest.width;
        for (let at = from; at < from + 2 * wanted && nearest.scores[at] > 0; at += 2)
          offer(nearest.documents[at + 1], nearest.scores[at]);
        furthest[place] = Math.max(0, nearest.scores[from + 2 * (wanted - 1)]);
        for (const partner of partnersOf(i)) offer(partner, 1);
      });
      findCosines(round.length);
      matcher?.run(round);
      rankRound = () =>
        round.forEach((i, place) => {
          const start = place * width;
          const documents = lists.subarray(start + 2, start + 2 + lists[start + 1]);
          const pool = { documents, rough: rough.subarray(start), cosines: cosines.subarray(start) };
          const best = mostAlike(vectorOf(i), pool, limit, { vectorOf, latentShare });
          if (!matcher) return visit(i, best);
          // As in Fagin's threshold algorithm, any other document must make up by its terms for what it lacks in the latent space.
          const toBeat = best[limit - 1]?.score ?? 0;
          const threshold =
            Math.min(toBeat, (toBeat - latentShare * furthest[place]) / (1 - latentShare)) - SCAN_ERROR;
          // Nothing beats a list of copies.
          const matches = matcher.matches(place, rounded(toBeat) === 1 ? Infinity : threshold);
          const others = [...matches.documents.keys()].filter(
            (at) => matches.documents[at] !== i && !documents.includes(matches.documents[at]),
          );
          if (others.length === 0) return visit(i, best);
          const rest = {
            documents: others.map((at) => matches.documents[at]),
            cosines: others.map((at) => matches.cosines[at]),
            rough: others.map(() => 1),
          };
          visit(
            i,
            [...best, ...mostAlike(vectorOf(i), rest, limit, { vectorOf, latentShare })]
              .sort(byScore)
              .slice(0, limit),
          );
        });
    }
    rankRound();
  });
}
