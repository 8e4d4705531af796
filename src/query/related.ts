import { Heap, LINE } from "../kernels/heap.js";
import { ranges, Team } from "../kernels/team.js";
import { type CsrMatrix, transposeCsr } from "../matrix/csr.js";
import type { Scored } from "./corpus.js";
import { addRarePartners, type Documents, poolSize, type Whole } from "./neighbours.js";
import { codeEnds, codeSize, resolutionsOf } from "./resolutions.js";

/** The kernel takes this many queries at once; a round is this many of those. */
const GROUP = 16;
const GROUPS = 64;
/** Multiplications below which the job is over before a thread has started. */
const THREADED_WORK = 2e9;

/** The neighbours of every document, in order. Memory grows with the documents, not with their pairs. */
export function* findRelated(documents: Documents, limit: number, threads: number): Generator<Scored[]> {
  const { count, corpus } = documents;
  const wholes = Array.from({ length: count }, (_, document) => documents.whole(document));
  const byTerm = transposeCsr(termMatrix(wholes, corpus.weights.length));
  const holders = {
    count: (term: number): number => byTerm.rowStarts[term + 1] - byTerm.rowStarts[term],
    of: (term: number): Uint32Array =>
      byTerm.columnIndices.subarray(byTerm.rowStarts[term], byTerm.rowStarts[term + 1]),
  };
  const team = new Team(count * count * corpus.dimensions < THREADED_WORK ? 1 : threads);
  try {
    let document = 0;
    for (const candidates of nearestInSpace(
      wholes,
      corpus.dimensions,
      Math.min(count, poolSize(limit) + 1),
      team,
    )) {
      addRarePartners(wholes[document].profile, holders, 1, candidates);
      candidates.delete(document);
      yield documents.best(wholes[document++], candidates, limit, (other) => wholes[other]);
    }
  } finally {
    team.close();
  }
}

function termMatrix(wholes: readonly Whole[], columns: number): CsrMatrix<Uint32Array> {
  const rowStarts = new Uint32Array(wholes.length + 1);
  wholes.forEach(({ profile }, i) => (rowStarts[i + 1] = rowStarts[i] + profile.terms.length));
  const columnIndices = new Uint32Array(rowStarts[wholes.length]);
  wholes.forEach(({ profile }, i) => columnIndices.set(profile.terms, rowStarts[i]));
  return { rows: wholes.length, columns, rowStarts, columnIndices, values: columnIndices };
}

/** For each document in turn, the `wanted` nearest in the latent space, with their rough similarity. */
function* nearestInSpace(
  wholes: readonly Whole[],
  k: number,
  wanted: number,
  team: Team,
): Generator<Map<number, number>> {
  const [count, size] = [wholes.length, codeSize(k)];
  const scratchBytes = 7 * LINE + 36 * size;
  const heap = new Heap((count + 1) * size + 4 * k + GROUPS * (GROUP * wanted * 8 + scratchBytes));
  const [codes, vector] = [heap.allocate(Uint8Array, (count + 1) * size), heap.allocate(Float32Array, k)];
  const resolutions = resolutionsOf(k);
  wholes.forEach((whole, i) => {
    vector.set(whole.vector);
    heap.kernels.encodeRows(vector.byteOffset, 0, 0, 1, ...resolutions, codes.byteOffset + i * size, size);
  });
  const ends = heap.allocate(Uint32Array, 4);
  ends.set(codeEnds(k));
  const scores = heap.allocate(Float32Array, GROUPS * GROUP * wanted * 2);
  const indices = new Uint32Array(scores.buffer, scores.byteOffset, scores.length);
  const scratch = Array.from({ length: GROUPS }, () => heap.reserve(scratchBytes));

  for (let first = 0; first < count; first += GROUPS * GROUP) {
    const round = Math.min(GROUPS * GROUP, count - first);
    const calls = ranges(round, GROUPS, GROUP).map(([from, to], group) => {
      const lists = scores.byteOffset + from * wanted * 8;
      return [
        codes.byteOffset,
        count,
        ends.byteOffset,
        first + from,
        first + to,
        wanted,
        lists,
        scratch[group],
      ];
    });
    team.run(heap, "nearestCodes", calls);
    for (let i = 0; i < round; i++) {
      const nearest = new Map<number, number>();
      for (let at = 2 * i * wanted; at < 2 * (i + 1) * wanted && scores[at] > 0; at += 2)
        nearest.set(indices[at + 1], scores[at]);
      yield nearest;
    }
  }
}
