import { withTeam } from "../../linalg/kernels/team.js";
import { transposeCsr } from "../../linalg/matrix/csr.js";
import { row, zeros32 } from "../../linalg/matrix/dense.js";
import { checkOptions, optionNames } from "../../options.js";
import type { JobOptions } from "../../progress.js";
import { profilesOf, type WholeDocuments } from "../documents.js";
import { listedTitle } from "../../model/reader.js";
import { documentsMeeting, unmetConditions } from "../filter.js";
import type { Scored } from "../ranking/select.js";
import type { Ranked } from "../search.js";
import { opening } from "../snippet.js";
import type { Snapshot } from "../snapshot.js";
import { cosineFinder, nearestFinder, ROUND } from "./all-pairs.js";
import {
  type Holders,
  MOST_RARE_PARTNERS,
  mostAlike,
  neighbourLimits,
  type NarrowOptions,
  poolSize,
  rarePartners,
  rounded,
} from "./likeness.js";

/** Multiplications below which the job is over before a thread has started. */
const THREADED_WORK = 2e9;

/** From this score on, two documents are near-duplicates, unless another is given. */
const DUPLICATE_SCORE = 0.9;

export interface Neighbour extends Ranked {
  /** If it has one. */
  readonly title?: string;
}

export interface RelatedResult {
  /** An object without a prototype, so that any id is an ordinary key. */
  readonly related: Record<string, Neighbour[]>;
  /** Set if the conditions leave no document. */
  readonly warnings?: string[];
}

export interface DuplicateGroups {
  /** The ids of each set, in order. The largest sets come first. */
  readonly groups: string[][];
  /** The title of each of their documents, or else its opening words. */
  readonly titles: Record<string, string>;
  readonly warnings?: string[];
}

export type RelatedOptions = NarrowOptions & Pick<JobOptions, "threads" | "onProgress">;

export function related(snapshot: Snapshot, options: RelatedOptions): RelatedResult {
  const { limit, minScore } = neighbourLimits(options, optionNames("where", "threads", "onProgress"));
  const { wholeDocuments, reader } = snapshot;
  const [keys, warnings] = [wholeDocuments.keys(), unmetConditions(snapshot, options.where)];
  const chosen = documentsMeeting(snapshot, options.where) ?? [...keys.keys()];
  const byKey = new Map(
    Array.from(reader.heads(), (head) => [head.key, { id: head.id, title: listedTitle(reader, head) }]),
  );
  const heads = chosen.map((document) => byKey.get(keys[document]) as { id: string; title: string });
  const lists: [string, Neighbour[]][] = [];
  findRelated(wholeDocuments, chosen, limit, options.threads, (neighbours) => {
    const ranked = neighbours.map(({ index, score }): Neighbour => {
      const { id, title } = heads[index];
      return title === "" ? { id, score: rounded(score) } : { id, score: rounded(score), title };
    });
    lists.push([heads[lists.length].id, ranked.filter(({ score }) => score >= minScore)]);
    if (lists.length % 1024 === 0)
      options.onProgress?.({ phase: "comparing", done: lists.length, total: heads.length });
  });
  const result = Object.create(null) as Record<string, Neighbour[]>;
  for (const [id, ranked] of lists.sort((a, b) => (a[0] < b[0] ? -1 : 1))) result[id] = ranked;
  return { related: result, ...(warnings.length > 0 && { warnings }) };
}

/** Each set of near-duplicates once. A document is in a set if it is a near-duplicate of one of its members. */
export function duplicateGroups(snapshot: Snapshot, options: Omit<RelatedOptions, "limit">): DuplicateGroups {
  checkOptions(options, optionNames("minScore", "where", "threads", "onProgress"));
  const { related: lists, warnings } = related(snapshot, {
    ...options,
    minScore: options.minScore ?? DUPLICATE_SCORE,
  });
  const sets = new Map<string, string[]>();
  const titles = Object.create(null) as Record<string, string>;
  const setOf = (id: string): string[] => sets.get(id) ?? (sets.set(id, [id]).get(id) as string[]);
  for (const [id, neighbours] of Object.entries(lists)) {
    for (const other of neighbours) {
      const [large, small] = [setOf(id), setOf(other.id)].sort((a, b) => b.length - a.length);
      for (const member of large === small ? [] : small) {
        sets.set(member, large);
        large.push(member);
      }
    }
  }
  for (const id of sets.keys()) {
    const document = snapshot.document(id);
    titles[id] = listedTitle(snapshot.reader, document) || opening(document.text);
  }
  const groups = [...new Set(sets.values())]
    .map((ids) => ids.sort())
    .sort((a, b) => b.length - a.length || (a[0] < b[0] ? -1 : 1));
  return { groups, titles, ...(warnings && { warnings }) };
}

/** Presents the neighbours of each chosen document among the others, by their place there. Memory grows with the documents, not with their pairs. */
function findRelated(
  documents: WholeDocuments,
  chosen: readonly number[],
  limit: number,
  threads: number | undefined,
  visit: (neighbours: Scored[]) => void,
): void {
  const [{ reader }, count] = [documents, chosen.length];
  withTeam(threads, count * count * reader.dimensions >= THREADED_WORK, (team) => {
    const vectors = zeros32(count, reader.dimensions);
    for (let i = 0; i < count; i++) row(vectors, i).set(documents.vector(chosen[i]));
    const profiles = profilesOf(reader, documents.allCounts(chosen));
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
