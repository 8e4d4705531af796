// Each document's nearest in the latent space, on a team's threads. Up to MOST_EXACT documents, every pair is compared.
// Past that, the documents are put in an order in which like ones lie together, and a graph of near neighbours is
// built and then improved. A search starts from a document's surroundings in that order, and follows the graph from the
// best that it has met until it meets no better. Sixteen documents in a row share one search.
// A sample is then compared with all, to see that the searches find enough.
// Nothing is random, and no result depends on the threads.
import { Heap, LINE } from "../../linalg/kernels/heap.js";
import { type Address, NONE } from "../../linalg/kernels/signatures.js";
import { ranges, type Team } from "../../linalg/kernels/team.js";
import { type DenseMatrix, row } from "../../linalg/matrix/dense.js";
import { codeEnds, codeSizes, resolutionsOf } from "../../model/resolutions.js";

export const MOST_EXACT = 50_000;
/** The documents whose nearest are found in one call. */
export const ROUND = 2048;
/** The kernel takes this many at once. */
const GROUP = 16;
const PARTS = 64;
/** The graph links a document to this many of its nearest, and to as many of those whose nearest it is among. */
const LINKS = 24;
/** The documents on each side in the order that a search starts from: for the first graph, and later. */
const SURROUNDINGS = { first: 256, later: 128 };
/** Each pass over the graph has a new order, which joins what the last one had parted. */
const IMPROVEMENTS = 2;
/** A search keeps at least this many of the best that it has met, however few are wanted. */
const LEAST_KEPT = 32;
/** They must find this share of a sample's nearest, and may keep up to this many times as many for that. */
const LEAST_RECALL = 0.985;
const WIDEST = 8;
const SAMPLED_GROUPS = 64;
/** Ordering sorts a set by the nearest of this many members, and then each part again, down to this depth. */
const PIVOTS = 64;
const DEPTH = 8;

/** Whether following the graph saves enough. A search that keeps many meets most documents anyway. */
export function isApproximated(count: number, wanted: number): boolean {
  return count > MOST_EXACT && count > 200 * wanted;
}

/** For each document of a round, `width` pairs of a rough similarity and a document: best first, then zeros. */
export interface Nearest {
  readonly width: number;
  readonly scores: Float32Array;
  /** The same memory. A pair's document is its second entry. */
  readonly documents: Uint32Array;
}

/** Where a search starts: among `seeds`, within `reach` places of its own. */
interface Start {
  readonly seeds: Uint32Array;
  readonly reach: number;
  readonly followsGraph: boolean;
}

function partsOf(first: number, last: number): [from: number, to: number][] {
  return ranges(last - first, PARTS, GROUP).map(([from, to]) => [first + from, first + to]);
}

export class NearestFinder {
  /** The documents, in the order in which their nearest are to be asked for. */
  readonly order: Uint32Array;
  readonly #heap: Heap;
  readonly #team: Team;
  readonly #codes: readonly [codes: Address, ends: Address];
  #nearest: Nearest;
  readonly #graph: Uint32Array;
  #start: Start;
  readonly #rooms: (readonly [scratch: Address, marks: Address, queue: Address])[];

  /** `onProgress` is told what share of the graph has been made, if one is. */
  constructor(
    vectors: DenseMatrix<Float32Array>,
    { wanted, approximate }: { readonly wanted: number; readonly approximate: boolean },
    team: Team,
    onProgress: (share: number) => void,
  ) {
    const { rows: count, columns: k } = vectors;
    const { head, tail } = codeSizes(k);
    const size = head + tail;
    const width = approximate ? Math.max(wanted, LEAST_KEPT) : wanted;
    const widest = approximate ? WIDEST : 1;
    const scratch = 8 * LINE + 36 * size;
    const links = approximate ? 2 * LINKS * count : 0;
    const heap = (this.#heap = new Heap(
      count * (size + 4) +
        4 * (k + links) +
        8 * ROUND * width * widest +
        PARTS * (scratch + (approximate ? 5 * count : 0)),
    ));
    const codes = heap.allocate(Uint8Array, count * size);
    const vector = heap.allocate(Float32Array, k);
    const resolutions = resolutionsOf(k);
    for (let i = 0; i < count; i++) {
      vector.set(row(vectors, i));
      const heads = heap.at(codes, i * size);
      const tails = heap.at(codes, i * size + head);
      heap.kernels.encodeRows(heap.at(vector), 0, 1, ...resolutions, heads, size, tails, size, NONE);
    }
    const scores = heap.allocate(Float32Array, 2 * ROUND * width * widest);
    this.#team = team;
    this.#codes = [heap.at(codes), heap.copyIn(Uint32Array.from(codeEnds(k)))];
    this.#nearest = {
      width,
      scores,
      documents: new Uint32Array(scores.buffer, scores.byteOffset, scores.length),
    };
    this.#graph = heap.allocate(Uint32Array, links);
    this.#rooms = Array.from({ length: PARTS }, () => [
      heap.reserve(scratch),
      heap.reserve(approximate ? count : 0),
      heap.reserve(approximate ? 4 * count : 0),
    ]);
    const order = (this.order = heap.allocate(Uint32Array, count));
    for (let i = 0; i < count; i++) order[i] = i;
    this.#start = {
      seeds: order,
      reach: approximate ? SURROUNDINGS.later : count,
      followsGraph: approximate,
    };
    if (!approximate) return;
    const pivots = heap.allocate(Uint32Array, PIVOTS);
    this.#sort(order, pivots, DEPTH);
    for (let pass = 0; pass <= IMPROVEMENTS; pass++) {
      const start = pass > 0 ? this.#start : { seeds: order, reach: SURROUNDINGS.first, followsGraph: false };
      this.#link(start, (done) => onProgress((pass + done / count) / (IMPROVEMENTS + 1)));
      this.#sort(order, pivots, DEPTH);
    }
    this.#calibrate(wanted);
  }

  /** The nearest of at most a round of the documents in `order`, each itself included. The helpers start during `meanwhile`. */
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
      return [...this.#codes, ...own, ...start, ...this.#rooms[part]] as const;
    });
    this.#team.run(heap, "nearestCodes", calls, meanwhile);
  }

  /** Makes the searches keep more, until they find enough of a sample's true nearest. Failing that, they compare every pair. */
  #calibrate(wanted: number): void {
    const { order } = this;
    const { width: least, scores } = this.#nearest;
    const everything = { seeds: order, reach: order.length, followsGraph: false };
    const firsts = Array.from(
      { length: SAMPLED_GROUPS },
      (_, i) => GROUP * Math.floor((i * order.length) / GROUP / SAMPLED_GROUPS),
    );
    /** The scores of each sampled document's nearest. */
    const sample = (start: Start, width: number): Float32Array[] => {
      this.#search(
        order,
        firsts.map((first) => [first, first + GROUP]),
        start,
        width,
      );
      return Array.from({ length: SAMPLED_GROUPS * GROUP }, (_, i) =>
        new Float32Array(wanted)
          .map((_, rank) => scores[2 * (i * width + rank)])
          .filter((score) => score > 0),
      );
    };
    const truth = sample(everything, wanted);
    const all = truth.flatMap((list) => [...list]).length;
    for (let width = least; width <= WIDEST * least; width *= 2) {
      const found = sample(this.#start, width).flatMap((list, i) => [
        ...list.filter((score) => score >= truth[i][truth[i].length - 1]),
      ]);
      this.#nearest = { ...this.#nearest, width };
      if (found.length >= LEAST_RECALL * all) return;
    }
    this.#start = everything;
    this.#nearest = { ...this.#nearest, width: wanted };
  }

  /** Puts like documents together. */
  #sort(members: Uint32Array, room: Uint32Array, depth: number): void {
    if (members.length <= GROUP || depth === 0) return;
    const pivots = room.subarray(0, Math.min(PIVOTS, Math.ceil(members.length / GROUP) + 1));
    pivots.forEach((_, i) => (pivots[i] = members[Math.floor(((i + 0.5) * members.length) / pivots.length)]));
    const parts = new Map<number, number[]>();
    for (let first = 0; first < members.length; first += ROUND) {
      const last = Math.min(members.length, first + ROUND);
      this.#search(
        members,
        partsOf(first, last),
        { seeds: pivots, reach: members.length, followsGraph: false },
        1,
      );
      for (let at = first; at < last; at++) {
        const pivot = this.#nearest.documents[2 * (at - first) + 1];
        if (!parts.get(pivot)?.push(members[at])) parts.set(pivot, [members[at]]);
      }
    }
    if (parts.size === 1) return;
    let at = 0;
    for (const part of parts.values()) {
      members.set(part, at);
      this.#sort(members.subarray(at, (at += part.length)), room, depth - 1);
    }
  }

  /** Replaces the graph by what searches find. A place without a link holds the document itself. */
  #link(start: Start, onProgress: (done: number) => void): void {
    const { order } = this;
    const { scores, documents } = this.#nearest;
    const graph = this.#graph;
    const found = new Uint32Array(order.length * LINKS);
    for (let first = 0; first < order.length; first += ROUND) {
      onProgress(first);
      const last = Math.min(order.length, first + ROUND);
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
    // The links back go to those that rank a document highest, and that it has no link to yet.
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
