import { Heap } from "../../linalg/kernels/heap.js";
import { host } from "../../linalg/kernels/host.js";
import { type Address, type Arguments, NONE } from "../../linalg/kernels/signatures.js";
import { ranges, Team } from "../../linalg/kernels/team.js";
import type { IndexReader } from "../../model/reader.js";
import { codeEnds, codeSizes, type PerResolution } from "../../model/resolutions.js";
import { topScores } from "../top-k.js";
import { Bm25 } from "./bm25.js";
import { packQuery, type QueryVector } from "./query-vector.js";

/**
 * The bound on the difference between a similarity estimated from int8 vectors and the exact one: about five
 * standard deviations of the quantisation error.
 */
export const SCAN_ERROR = 0.005;
/**
 * The cost of reading one exact vector, as the bytes of quantised vectors that can be streamed in the same
 * time.
 */
const EXACT_READ_BYTES = 50_000;

/** The minimum number of passages for which a scan uses several threads. */
const THREADED_ROWS = 100_000;
/** The number of passages that can be added to the index before its scanner must be allocated again. */
const SPARE_ROWS = 2048;

/**
 * A quantised vector is stored in two parts: the head has the first k/4 dimensions, and the tail has the
 * rest.
 */
type Part = "heads" | "tails";

/** The weights of a scan, which scores a passage as `latent` · similarity + `keyword` · keyword score. */
export interface Mix {
  readonly latent: number;
  readonly keyword: number;
}

/**
 * Estimates the similarity of a query vector to every passage by a brute-force scan of their int8 quantised
 * vectors, for one query at a time. The first query streams the vectors a block at a time, which is all that
 * a one-off search needs. Later queries keep them in memory.
 */
export class Scanner {
  #reader: IndexReader;
  readonly #heap: Heap;
  readonly #capacity: number;
  readonly #keyword: Bm25;
  readonly #scoreBuffer: Float32Array;
  #scores: Float32Array;
  readonly #packedQuery: Uint8Array;
  /**
   * The heads (leading dimensions) and tails of the quantised vectors. `size` is the bytes for each passage,
   * and `loaded` is the number of passages that are in memory.
   */
  readonly #parts: Record<Part, { readonly size: number; readonly bytes: Uint8Array; loaded: number }>;
  readonly #ends: PerResolution;
  readonly #threads: number | undefined;
  #team: Team = new Team(1);
  #queries: number = 0;

  constructor(reader: IndexReader, threads: number | undefined) {
    const rows = reader.owners.length + SPARE_ROWS;
    this.#capacity = rows;
    const { head, tail } = codeSizes(reader.dimensions);
    const heap = new Heap(rows * (head + tail + 4 + Bm25.BYTES_PER_ROW) + 2 * (head + tail));
    this.#heap = heap;
    this.#reader = reader;
    this.#threads = threads;
    this.#ends = codeEnds(reader.dimensions);
    this.#keyword = new Bm25(reader, heap, rows);
    this.#scoreBuffer = heap.allocate(Float32Array, rows);
    this.#scores = this.#scoreBuffer.subarray(0, reader.owners.length);
    this.#packedQuery = heap.allocate(Uint8Array, 2 * (head + tail));
    const [heads, tails] = [head, tail].map((size) => ({
      size,
      bytes: heap.allocate(Uint8Array, rows * size),
      loaded: 0,
    }));
    this.#parts = { heads, tails };
  }

  /**
   * Switches to a later version of the index, keeping the quantised vectors that are in memory. This succeeds
   * only if the model is the same and passages have only been added (within the capacity) or removed. If it
   * returns false, the scanner must be discarded.
   */
  follow(reader: IndexReader): boolean {
    const earlier = this.#reader;
    const { owners, state } = reader;
    const isLater =
      owners.length <= this.#capacity &&
      JSON.stringify(state.model) === JSON.stringify(earlier.state.model) &&
      reader.headsChangedSince?.(earlier.state.digest) !== undefined;
    if (!isLater) return false;
    for (let row = 0, known = earlier.owners; row < known.length; row++) {
      if (owners[row] === known[row]) continue;
      if (owners[row] !== 0) return false;
      for (const { bytes, size } of Object.values(this.#parts)) bytes.fill(0, row * size, (row + 1) * size);
    }
    this.#reader = reader;
    this.#scores = this.#scoreBuffer.subarray(0, owners.length);
    this.#keyword.follow(reader);
    return true;
  }

  /** Starts a query, and returns its BM25 accumulator with all scores at zero. */
  begin(): Bm25 {
    this.#queries++;
    if (this.#queries === 2 && this.#scores.length >= THREADED_ROWS)
      this.#team = new Team(host().threadCount(this.#threads));
    this.#keyword.clear();
    return this.#keyword;
  }

  /** Returns the estimated score of every passage. If `wanted` lists some passages, the others get −∞. */
  scan(query: QueryVector, mix: Mix = { latent: 1, keyword: 0 }, wanted?: readonly number[]): Float32Array {
    packQuery(query, mix.latent, this.#packedQuery);
    this.#scores.fill(wanted ? -Infinity : 0);
    for (const row of wanted ?? []) this.#scores[row] = 0;
    return this.#pass(mix, "tails", -Infinity);
  }

  /**
   * Returns estimated scores for the passages that may be among the best `count`, and upper bounds for the
   * others. Passages are pruned first by their keyword score alone, and then by the heads (the leading
   * dimensions) of their quantised vectors, so that only the remainder need their tails read.
   */
  scanBest(query: QueryVector, mix: Mix, count: number, exact: (row: number) => number): Float32Array {
    const scores = this.#scores;
    const resident = this.#queries > 1;
    const scanned = (row: number): number => {
      this.#load("heads");
      this.#load("tails");
      this.#heap.kernels.scanCodes(...this.#arguments(row, row, 1, mix, "tails", -Infinity));
      return scores[row] - mix.latent * SCAN_ERROR;
    };
    packQuery(query, mix.latent, this.#packedQuery);
    const keywordScores = this.#heap.at(this.#keyword.scores);
    const bounds = this.#heap.at(scores);
    this.#heap.kernels.scaleScores(keywordScores, scores.length, mix.keyword, mix.latent, bounds);
    let floor = 0;
    for (const part of ["heads", "tails"] as const) {
      // Any `count` passages' lowest score is a lower bound on the score at rank `count`. The passages with
      // the highest upper bounds are likely to give a tight one.
      const reached = topScores(scores, Math.round(1.25 * count), 0).map(({ index }) =>
        (resident ? scanned : exact)(index),
      );
      floor = Math.max(floor, (reached.sort((a, b) => b - a)[count - 1] ?? 0) - 2 * mix.latent * SCAN_ERROR);
      // A one-off query skips the scan if reading the exact vectors of the remaining passages is cheaper.
      const breakEvenRows = Math.ceil((scores.length * this.#parts[part].size) / EXACT_READ_BYTES);
      if (!resident && topScores(scores, breakEvenRows, floor).length < breakEvenRows) break;
      this.#pass(mix, part, floor);
    }
    return scores;
  }

  /**
   * Returns a passage's vector at 16-bit precision. If its int8 copy is in memory, only the low-order bytes
   * are read from the index.
   */
  vector(row: number): Float32Array {
    const { heads, tails } = this.#parts;
    if (row >= heads.loaded || row >= tails.loaded) return this.#reader.rowVector(row);
    const [head, tail] = [heads, tails].map(
      ({ bytes, size }) => new Int8Array(bytes.buffer, bytes.byteOffset + row * size, size),
    );
    return this.#reader.rowVector(row, { head, tail });
  }

  close(): void {
    this.#team.close();
  }

  /**
   * Rescores the passages whose score is above `floor`, from their quantised vectors. If `last` is "heads",
   * only the leading dimensions are read and the scores are upper bounds.
   */
  #pass(mix: Mix, last: Part, floor: number): Float32Array {
    const { heads, tails } = this.#parts;
    if (this.#queries > 1) {
      this.#load("heads");
      this.#load(last);
      const parts = ranges(this.#scores.length, 8 * this.#team.size, 16);
      const calls = parts.map(([from, to]) => this.#arguments(from, from, to - from, mix, last, floor));
      this.#team.run(this.#heap, "scanCodes", calls);
      return this.#scores;
    }
    const tailChunks = this.#reader.codes("tails")[Symbol.iterator]();
    let done = 0;
    for (const chunk of this.#reader.codes("heads")) {
      heads.bytes.set(chunk);
      if (last === "tails" && tails.size > 0) tails.bytes.set(tailChunks.next().value as Uint8Array);
      this.#heap.kernels.scanCodes(...this.#arguments(0, done, chunk.length / heads.size, mix, last, floor));
      done += chunk.length / heads.size;
    }
    return this.#scores;
  }

  /**
   * Returns the arguments of the `scanCodes` kernel for `count` passages starting at `row`, whose quantised
   * vectors are in memory starting at position `slot`.
   */
  #arguments(
    slot: number,
    row: number,
    count: number,
    mix: Mix,
    last: Part,
    floor: number,
  ): Arguments<"scanCodes"> {
    const heap = this.#heap;
    const codes = (part: Part): Address => heap.at(this.#parts[part].bytes, slot * this.#parts[part].size);
    const heads = codes("heads");
    const tails = last === "tails" ? codes("tails") : NONE;
    const keywordScores = heap.at(this.#keyword.scores, row);
    const scores = heap.at(this.#scores, row);
    return [
      heads,
      tails,
      count,
      ...this.#ends,
      heap.at(this.#packedQuery),
      mix.keyword,
      keywordScores,
      scores,
      floor,
    ];
  }

  #load(name: Part): void {
    const part = this.#parts[name];
    const rows = this.#scores.length;
    if (part.loaded === rows) return;
    let at = part.loaded * part.size;
    for (const chunk of this.#reader.codes(name, part.loaded)) {
      part.bytes.set(chunk, at);
      at += chunk.length;
    }
    part.loaded = rows;
  }
}
