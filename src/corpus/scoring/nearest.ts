// Finds each document's nearest neighbours in the latent space, on several threads. Up to
// `MAX_EXACT_DOCUMENTS`, every pair is compared. Beyond that, the search is approximate: the documents are
// ordered so that similar ones are adjacent, and a k-nearest-neighbour graph is built and then refined. A
// search starts from the documents around the query in that order, and follows the links of its best
// candidates until it finds none better. Each `QUERIES_PER_GROUP` consecutive documents share one search.
import { appendTo } from "../../arrays.js";
import { Heap, LINE } from "../../linalg/kernels/heap.js";
import { type Address, NONE } from "../../linalg/kernels/signatures.js";
import { ranges, type Team } from "../../linalg/kernels/team.js";
import { type DenseMatrix, row } from "../../linalg/matrix/dense.js";
import { codeEnds, codeSizes, resolutionsOf } from "../../model/resolutions.js";

/** The maximum number of documents for which nearest neighbours are always found by comparing every pair. */
export const MAX_EXACT_DOCUMENTS = 50_000;
/** The maximum number of documents whose nearest neighbours are found in one call of `NearestFinder.find`. */
export const NEAREST_BATCH_SIZE = 2048;
/** The number of query documents that the `nearestCodes` kernel searches for together. */
const QUERIES_PER_GROUP = 16;
/** The maximum number of tasks into which a batch of searches is divided for the threads. */
const PARTS = 64;
/**
 * The number of nearest neighbours that the graph links each document to. A document also has up to this
 * number of reverse links.
 */
const LINKS = 24;
/**
 * The number of documents on each side of a query, in `NearestFinder.order`, from which its search starts:
 * `first` while the first graph is built, and `later` in the searches that follow a graph.
 */
const SEED_WINDOW = { first: 256, later: 128 };
/**
 * The number of passes that refine the neighbour graph. Each pass uses a different order of the documents,
 * which brings together neighbours that the previous order separated.
 */
const REFINEMENT_PASSES = 2;
/** The minimum number of candidates that a graph search keeps (its beam width), however few are wanted. */
const MIN_BEAM_WIDTH = 32;
/** The fraction of a sample's true nearest neighbours that the graph search must find. */
const MIN_RECALL = 0.985;
/** The maximum factor by which a graph search's beam width may grow to reach `MIN_RECALL`. */
const MAX_WIDENING = 8;
/** The size of the sample on which recall is measured, in groups of `QUERIES_PER_GROUP` documents. */
const SAMPLED_GROUPS = 64;
/** The maximum number of pivots (sampled documents) around which one step of `#sort` groups the documents. */
const MAX_PIVOTS = 64;
/** The maximum recursion depth of `#sort`, which puts similar documents next to each other. */
const MAX_DEPTH = 8;

/**
 * Returns true if a graph search for `wanted` neighbours among `count` documents is worth using in place of
 * comparing every pair. A search for many neighbours visits most documents anyway.
 */
export function isApproximated(count: number, wanted: number): boolean {
  return count > MAX_EXACT_DOCUMENTS && count > 200 * wanted;
}

/**
 * The nearest neighbours of a batch of documents. Each document has `width` pairs of an estimated similarity
 * and a neighbour's number, best first and padded with zeros.
 */
export interface Nearest {
  readonly width: number;
  readonly scores: Float32Array;
  /** An integer view of the same memory as `scores`. The second entry of each pair is the neighbour's number. */
  readonly documents: Uint32Array;
}

/** The starting candidates of a search: the `seeds` within `reach` positions of the query's own position. */
interface Start {
  readonly seeds: Uint32Array;
  readonly reach: number;
  readonly followsGraph: boolean;
}

function partsOf(first: number, last: number): [from: number, to: number][] {
  return ranges(last - first, PARTS, QUERIES_PER_GROUP).map(([from, to]) => [first + from, first + to]);
}

export class NearestFinder {
  /**
   * The documents' numbers, with similar ones adjacent if the search is approximate. `find` takes positions
   * in it.
   */
  readonly order: Uint32Array;
  readonly #heap: Heap;
  readonly #team: Team;
  readonly #codes: readonly [codes: Address, ends: Address];
  #nearest: Nearest;
  readonly #graph: Uint32Array;
  #start: Start;
  readonly #workspaces: (readonly [scratch: Address, marks: Address, queue: Address])[];

  /**
   * Quantises the vectors and, if `approximate` is set, builds the neighbour graph. `onProgress` receives the
   * fraction of the graph that has been built.
   */
  constructor(
    vectors: DenseMatrix<Float32Array>,
    { wanted, approximate }: { readonly wanted: number; readonly approximate: boolean },
    team: Team,
    onProgress: (share: number) => void,
  ) {
    const { rows: count, columns: k } = vectors;
    const { head, tail } = codeSizes(k);
    const size = head + tail;
    const width = approximate ? Math.max(wanted, MIN_BEAM_WIDTH) : wanted;
    const maxWidening = approximate ? MAX_WIDENING : 1;
    const scratch = 8 * LINE + 36 * size;
    const links = approximate ? 2 * LINKS * count : 0;
    const heap = new Heap(
      count * (size + 4) +
        4 * (k + links) +
        8 * NEAREST_BATCH_SIZE * width * maxWidening +
        PARTS * (scratch + (approximate ? 5 * count : 0)),
    );
    this.#heap = heap;
    const codes = heap.allocate(Uint8Array, count * size);
    const vector = heap.allocate(Float32Array, k);
    const resolutions = resolutionsOf(k);
    for (let i = 0; i < count; i++) {
      vector.set(row(vectors, i));
      const heads = heap.at(codes, i * size);
      const tails = heap.at(codes, i * size + head);
      heap.kernels.encodeRows(heap.at(vector), 0, 1, ...resolutions, heads, size, tails, size, NONE);
    }
    const scores = heap.allocate(Float32Array, 2 * NEAREST_BATCH_SIZE * width * maxWidening);
    this.#team = team;
    this.#codes = [heap.at(codes), heap.copyIn(Uint32Array.from(codeEnds(k)))];
    this.#nearest = {
      width,
      scores,
      documents: new Uint32Array(scores.buffer, scores.byteOffset, scores.length),
    };
    this.#graph = heap.allocate(Uint32Array, links);
    this.#workspaces = Array.from({ length: PARTS }, () => [
      heap.reserve(scratch),
      heap.reserve(approximate ? count : 0),
      heap.reserve(approximate ? 4 * count : 0),
    ]);
    const order = heap.allocate(Uint32Array, count);
    this.order = order;
    for (let i = 0; i < count; i++) order[i] = i;
    this.#start = {
      seeds: order,
      reach: approximate ? SEED_WINDOW.later : count,
      followsGraph: approximate,
    };
    if (!approximate) return;
    const pivots = heap.allocate(Uint32Array, MAX_PIVOTS);
    this.#sort(order, pivots, MAX_DEPTH);
    for (let pass = 0; pass <= REFINEMENT_PASSES; pass++) {
      const start = pass > 0 ? this.#start : { seeds: order, reach: SEED_WINDOW.first, followsGraph: false };
      this.#link(start, (done) => onProgress((pass + done / count) / (REFINEMENT_PASSES + 1)));
      this.#sort(order, pivots, MAX_DEPTH);
    }
    this.#calibrate(wanted);
  }

  /**
   * Returns the nearest neighbours of the documents at positions `from` to `to` of `order`, at most
   * `NEAREST_BATCH_SIZE` of them. A document counts as its own neighbour. `meanwhile` runs on this thread
   * while the other threads start.
   */
  find(from: number, to: number, meanwhile?: () => void): Nearest {
    this.#search(this.order, partsOf(from, to), this.#start, this.#nearest.width, meanwhile);
    return this.#nearest;
  }

  #search(
    queries: Uint32Array,
    spans: readonly (readonly [from: number, to: number])[],
    { seeds, reach, followsGraph }: Start,
    width: number,
    meanwhile?: () => void,
  ): void {
    const heap = this.#heap;
    const start = [
      heap.at(seeds),
      seeds.length,
      reach,
      heap.at(this.#graph),
      followsGraph ? 2 * LINKS : 0,
    ] as const;
    let done = 0;
    const calls = spans.map(([from, to], part) => {
      const own = [
        heap.at(queries),
        from,
        to,
        width,
        heap.at(this.#nearest.scores, 2 * done * width),
      ] as const;
      done += to - from;
      return [...this.#codes, ...own, ...start, ...this.#workspaces[part]] as const;
    });
    this.#team.run(heap, "nearestCodes", calls, meanwhile);
  }

  /**
   * Doubles the beam width until the graph search reaches `MIN_RECALL` on a sample. If it does not within
   * `MAX_WIDENING`, later searches compare every pair.
   */
  #calibrate(wanted: number): void {
    const { order } = this;
    const { width: minWidth, scores } = this.#nearest;
    const exhaustive = { seeds: order, reach: order.length, followsGraph: false };
    const firsts = Array.from(
      { length: SAMPLED_GROUPS },
      (_, i) => QUERIES_PER_GROUP * Math.floor((i * order.length) / QUERIES_PER_GROUP / SAMPLED_GROUPS),
    );
    /** Searches for the sampled documents, and returns the scores of each one's nearest neighbours. */
    const sample = (start: Start, width: number): Float32Array[] => {
      this.#search(
        order,
        firsts.map((first) => [first, first + QUERIES_PER_GROUP]),
        start,
        width,
      );
      return Array.from({ length: SAMPLED_GROUPS * QUERIES_PER_GROUP }, (_, i) =>
        new Float32Array(wanted)
          .map((_, rank) => scores[2 * (i * width + rank)])
          .filter((score) => score > 0),
      );
    };
    const truth = sample(exhaustive, wanted);
    const all = truth.flatMap((list) => [...list]).length;
    for (let width = minWidth; width <= MAX_WIDENING * minWidth; width *= 2) {
      const found = sample(this.#start, width).flatMap((list, i) => [
        ...list.filter((score) => score >= truth[i][truth[i].length - 1]),
      ]);
      this.#nearest = { ...this.#nearest, width };
      if (found.length >= MIN_RECALL * all) return;
    }
    this.#start = exhaustive;
    this.#nearest = { ...this.#nearest, width: wanted };
  }

  /**
   * Reorders `members` so that similar documents are adjacent, by grouping them recursively by the nearest of
   * a few evenly spaced members (the pivots).
   */
  #sort(members: Uint32Array, pivotBuffer: Uint32Array, depth: number): void {
    if (members.length <= QUERIES_PER_GROUP || depth === 0) return;
    const pivots = pivotBuffer.subarray(
      0,
      Math.min(MAX_PIVOTS, Math.ceil(members.length / QUERIES_PER_GROUP) + 1),
    );
    pivots.forEach((_, i) => (pivots[i] = members[Math.floor(((i + 0.5) * members.length) / pivots.length)]));
    const parts = new Map<number, number[]>();
    for (let first = 0; first < members.length; first += NEAREST_BATCH_SIZE) {
      const last = Math.min(members.length, first + NEAREST_BATCH_SIZE);
      this.#search(
        members,
        partsOf(first, last),
        { seeds: pivots, reach: members.length, followsGraph: false },
        1,
      );
      for (let at = first; at < last; at++) {
        const pivot = this.#nearest.documents[2 * (at - first) + 1];
        appendTo(parts, pivot, members[at]);
      }
    }
    if (parts.size === 1) return;
    let at = 0;
    for (const part of parts.values()) {
      members.set(part, at);
      this.#sort(members.subarray(at, at + part.length), pivotBuffer, depth - 1);
      at += part.length;
    }
  }

  /**
   * Rebuilds the neighbour graph by searching for every document. An unused link points to the document
   * itself.
   */
  #link(start: Start, onProgress: (done: number) => void): void {
    const { order } = this;
    const { scores, documents } = this.#nearest;
    const graph = this.#graph;
    const found = new Uint32Array(order.length * LINKS);
    for (let first = 0; first < order.length; first += NEAREST_BATCH_SIZE) {
      onProgress(first);
      const last = Math.min(order.length, first + NEAREST_BATCH_SIZE);
      this.#search(order, partsOf(first, last), start, LINKS);
      for (let place = first, at = 0; place < last; place++) {
        for (let rank = 0; rank < LINKS; rank++, at += 2)
          found[order[place] * LINKS + rank] = scores[at] > 0 ? documents[at + 1] : order[place];
      }
    }
    const filled = new Uint8Array(order.length).fill(LINKS);
    for (let document = 0; document < order.length; document++) {
      graph.fill(document, 2 * LINKS * document, 2 * LINKS * (document + 1));
      graph.set(found.subarray(LINKS * document, LINKS * (document + 1)), 2 * LINKS * document);
    }
    // For each link A → B, add the reverse link B → A unless B has it already or has no room. The links to
    // nearer neighbours go first.
    for (let rank = 0; rank < LINKS; rank++) {
      for (let document = 0; document < order.length; document++) {
        const other = found[document * LINKS + rank];
        let at = 2 * LINKS * other;
        const end = at + filled[other];
        while (at < end && graph[at] !== document) at++;
        if (at === end && filled[other] < 2 * LINKS) graph[2 * LINKS * other + filled[other]++] = document;
      }
    }
  }
}
