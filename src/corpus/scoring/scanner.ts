import { Heap } from "../../linalg/kernels/heap.js";
import { host } from "../../linalg/kernels/host.js";
import { type Address, type Arguments, NONE } from "../../linalg/kernels/signatures.js";
import { ranges, Team } from "../../linalg/kernels/team.js";
import type { IndexReader } from "../../model/reader.js";
import { codeEnds, codeSizes, type PerResolution } from "../../model/resolutions.js";
import { topScores } from "../top-k.js";
import { Bm25 } from "./bm25.js";
import { pack, type QueryVector } from "./query-vector.js";

/** How far a scanned similarity may be from the exact one: about five standard deviations of the rounding. */
export const SCAN_ERROR = 0.005;
/** Reading one exact vector takes as long as streaming this many bytes of codes. */
const EXACT_READ_BYTES = 50_000;

const THREADED_ROWS = 100_000;
/** Room for the rows of later versions. */
const SPARE_ROWS = 2048;

type Part = "heads" | "tails";

/** What a scan gives for a row: latent · similarity + keyword · its keyword score. */
export interface Mix {
  readonly latent: number;
  readonly keyword: number;
}

/**
 * Compares a vector with every row's code. Its arrays serve one query at a time. The first query streams the
 * codes through one block's room, which is all that a one-off search needs; later ones keep them in memory.
 */
export class Scanner {
  #reader: IndexReader;
  readonly #heap: Heap;
  /** The rows that its arrays have room for. */
  readonly #capacity: number;
  readonly #keyword: Bm25;
  readonly #room: Float32Array;
  #scores: Float32Array;
  readonly #probe: Uint8Array;
  /** `loaded` is the number of rows whose codes are in memory. */
  readonly #parts: Record<Part, { readonly size: number; readonly bytes: Uint8Array; loaded: number }>;
  readonly #ends: PerResolution;
  readonly #threads: number | undefined;
  #team: Team = new Team(1);
  #queries: number = 0;

  constructor(reader: IndexReader, threads: number | undefined) {
    const rows = (this.#capacity = reader.owners.length + SPARE_ROWS);
    const { head, tail } = codeSizes(reader.dimensions);
    const heap = (this.#heap = new Heap(rows * (head + tail + 4 + Bm25.BYTES_PER_ROW) + 2 * (head + tail)));
    this.#reader = reader;
    this.#threads = threads;
    this.#ends = codeEnds(reader.dimensions);
    this.#keyword = new Bm25(reader, heap, rows);
    this.#room = heap.allocate(Float32Array, rows);
    this.#scores = this.#room.subarray(0, reader.owners.length);
    this.#probe = heap.allocate(Uint8Array, 2 * (head + tail));
    const [heads, tails] = [head, tail].map((size) => ({
      size,
      bytes: heap.allocate(Uint8Array, rows * size),
      loaded: 0,
    }));
    this.#parts = { heads, tails };
  }

  /** Moves on to a later version of its index, and keeps its codes. That fails unless rows have only been added and removed. */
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
    this.#scores = this.#room.subarray(0, owners.length);
    this.#keyword.follow(reader);
    return true;
  }

  /** Starts a query, and returns its keyword scores, all zero. */
  begin(): Bm25 {
    if (++this.#queries === 2 && this.#scores.length >= THREADED_ROWS)
      this.#team = new Team(host().threadCount(this.#threads));
    this.#keyword.clear();
    return this.#keyword;
  }

  /** Each row's rough score. If only some rows are `wanted`, the others get −∞. */
  scan(probe: QueryVector, mix: Mix = { latent: 1, keyword: 0 }, wanted?: readonly number[]): Float32Array {
    pack(probe, mix.latent, this.#probe);
    this.#scores.fill(wanted ? -Infinity : 0);
    for (const row of wanted ?? []) this.#scores[row] = 0;
    return this.#pass(mix, "tails", -Infinity);
  }

  /**
   * Rough scores for the rows that may be among the best `count`, and upper bounds for the others. Rows are
   * ruled out by their keyword score alone, then by the heads of their codes, and only the rest need their tails.
   */
  scanBest(probe: QueryVector, mix: Mix, count: number, exact: (row: number) => number): Float32Array {
    const scores = this.#scores;
    const resident = this.#queries > 1;
    const scanned = (row: number): number => {
      this.#load("heads");
      this.#load("tails");
      this.#heap.kernels.scanCodes(...this.#arguments(row, row, 1, mix, "tails", -Infinity));
      return scores[row] - mix.latent * SCAN_ERROR;
    };
    pack(probe, mix.latent, this.#probe);
    const bases = this.#heap.at(this.#keyword.scores);
    const bounds = this.#heap.at(scores);
    this.#heap.kernels.scaleScores(bases, scores.length, mix.keyword, mix.latent, bounds);
    let floor = 0;
    for (const part of ["heads", "tails"] as const) {
      // The rows with the highest bounds show what the best reach at least.
      const reached = topScores(scores, Math.round(1.25 * count), 0).map(({ index }) =>
        (resident ? scanned : exact)(index),
      );
      floor = Math.max(floor, (reached.sort((a, b) => b - a)[count - 1] ?? 0) - 2 * mix.latent * SCAN_ERROR);
      // A one-off query does not read a part if the exact vectors of the rows that are left are less to read.
      const worth = Math.ceil((scores.length * this.#parts[part].size) / EXACT_READ_BYTES);
      if (!resident && topScores(scores, worth, floor).length < worth) break;
      this.#pass(mix, part, floor);
    }
    return scores;
  }

  /** A row's vector, of which only the rest need be read once the codes are in memory. */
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

  /** Scores the rows that are above the floor, from their codes up to and including one part. */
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

  /** The kernel's arguments for `count` rows from `row` on, whose codes are in memory from `slot` on. */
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
    const bases = heap.at(this.#keyword.scores, row);
    const scores = heap.at(this.#scores, row);
    return [heads, tails, count, ...this.#ends, heap.at(this.#probe), mix.keyword, bases, scores, floor];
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
