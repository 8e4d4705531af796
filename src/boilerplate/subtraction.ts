// Takes the words of boilerplate out of the counts. A term that a row has nowhere else keeps its cell, with a count
// of 0: keywords find it, and it has no weight.
import type { RowOrder } from "../build/row-order.js";
import type { StoredDocument } from "../store/document-store.js";
import type { Write } from "../sync/context.js";
import { COUNT } from "../terms/cell.js";
import type { Counts } from "../terms/counts.js";
import type { Analyser, Token } from "../text/analyser.js";
import { bodyOf } from "../text/passages.js";
import { addressesAndNotices } from "./addresses.js";
import type { Repeats, SegmentedRows } from "./detection.js";
import { EXACT, isEdge, KEY, lettersOf, SEGMENT_SIZE } from "./runs.js";
import { eachSegment } from "./segments.js";

const EXAMPLES = 3;
const EXAMPLE_LENGTH = 60;

/** What a write has found to be repeated. */
export interface BoilerplateReport {
  /** The documents that have such text, and the pieces of it that take most room. */
  readonly documents: number;
  readonly examples: string[];
}

export interface BoilerplateOptions {
  /** The runs of an earlier fit. */
  readonly known: ReadonlySet<number>;
  /** Those of the whole index. */
  readonly passages: number;
  readonly titleSuffixes: readonly string[];
}

/** Pieces in a row, as an example, and the letters of all the stretches that start alike. */
interface Stretch {
  readonly pieces: number[];
  letters: number;
}

/** Undefined if the settings keep it. The search for it starts at once, on another thread if one is up. */
export async function findBoilerplate(
  { settings, documents, pool }: Write,
  order: RowOrder,
  { known, passages, titleSuffixes }: BoilerplateOptions,
): Promise<Boilerplate | undefined> {
  if (settings.boilerplate === "keep") return undefined;
  const { rows, shaped } = order.segments();
  const repeats = (await pool.run({ repeats: [rows, known, passages] }, false)) as Repeats;
  return new Boilerplate(rows, shaped, repeats, segmentReader(order, documents, titleSuffixes));
}

/** The boilerplate of some rows. Each different piece of it is read and analysed once. */
export class Boilerplate {
  readonly runs: Set<number>;
  readonly report: BoilerplateReport;
  readonly #pieces: string[] = [];
  /** Pairs of a row and a piece that it holds, by row. */
  readonly #held: number[] = [];

  constructor(
    rows: SegmentedRows,
    shaped: ReadonlyMap<number, string>,
    { runs, marks }: Repeats,
    textsOf: (row: number) => string[],
  ) {
    const { segments, rowStarts, owners } = rows;
    const numbers = new Map<number, number>();
    const holders = new Set<number>();
    const stretches = new Map<number, Stretch>();
    for (let row = 0; row < owners.length; row++) {
      if (shaped.has(row)) this.#held.push(row, this.#pieces.push(shaped.get(row) as string) - 1);
      let texts: string[] | undefined;
      let [stretch, isNew]: [Stretch | undefined, boolean] = [undefined, false];
      for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++) {
        if (marks[at] === 0 || isEdge(segments, at)) continue;
        const identity = identityOf(rows, at);
        let piece = numbers.get(identity);
        if (piece === undefined) {
          piece = this.#pieces.push((texts ??= textsOf(row))[at - rowStarts[row]]) - 1;
          numbers.set(identity, piece);
        }
        this.#held.push(row, piece);
        holders.add(owners[row]);
        if (!stretch || marks[at - 1] === 0) {
          const key = segments[SEGMENT_SIZE * at + KEY];
          [stretch, isNew] = [stretches.get(key) ?? { pieces: [], letters: 0 }, !stretches.has(key)];
          stretches.set(key, stretch);
        }
        if (isNew) stretch.pieces.push(piece);
        stretch.letters += lettersOf(segments, at);
      }
    }
    this.runs = runs;
    const examples = [...stretches.values()].sort((a, b) => b.letters - a.letters).slice(0, EXAMPLES);
    this.report = {
      documents: holders.size,
      examples: examples.map(({ pieces }) => shown(pieces.map((piece) => this.#pieces[piece]).join(" "))),
    };
  }

  /** `counts` has the rows that this was made from. */
  subtractFrom(counts: Counts, analyser: Analyser, columnOf: (term: string) => number | undefined): void {
    const { rowStarts, columnIndices, values } = counts;
    const known = new Map<string, Pick<Token, "word" | "term">>();
    const columns = this.#pieces.map((text) =>
      analyser.tokens(text, known).flatMap(({ term }) => columnOf(term) ?? []),
    );
    const [held, excess] = [this.#held, new Uint32Array(counts.columns)];
    for (let next = 0; next < held.length;) {
      const [row, first] = [held[next], next];
      for (; held[next] === row; next += 2) for (const column of columns[held[next + 1]]) excess[column]++;
      for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++)
        values[at] -= Math.min(excess[columnIndices[at]], values[at] & COUNT);
      for (let at = first; at < next; at += 2) for (const column of columns[held[at + 1]]) excess[column] = 0;
    }
  }
}

/** 53 bits of a segment's two hashes. */
function identityOf({ segments }: SegmentedRows, at: number): number {
  return segments[SEGMENT_SIZE * at + EXACT] * 2 ** 21 + (segments[SEGMENT_SIZE * at + KEY] >>> 11);
}

/** Gives the text of each segment of a row. */
export function segmentReader(
  { owners, spans }: RowOrder,
  documents: { get(key: number): Pick<StoredDocument, "key" | "title" | "text"> },
  titleSuffixes: readonly string[],
): (row: number) => string[] {
  let document: ReturnType<typeof documents.get> | undefined;
  return (row) => {
    if (document?.key !== owners[row]) document = documents.get(owners[row]);
    const isFirst = owners[row - 1] !== owners[row];
    const body = bodyOf(document, [spans[2 * row], spans[2 * row + 1]], isFirst, titleSuffixes);
    const texts: string[] = [];
    eachSegment(body, addressesAndNotices(body), (_key, _exact, _letters, start, end) =>
      texts.push(body.slice(start, end)),
    );
    return texts;
  };
}

function shown(piece: string): string {
  const text = piece.replace(/\s+/g, " ").trim();
  return text.length > EXAMPLE_LENGTH ? `${text.slice(0, EXAMPLE_LENGTH).toWellFormed()}…` : text;
}
