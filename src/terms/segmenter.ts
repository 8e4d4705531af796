import { addressesAndNotices } from "../boilerplate/addresses.js";
import type { Segments } from "../boilerplate/runs.js";
import { eachSegment } from "../boilerplate/segments.js";
import { TEXTS_PER_ROW } from "./word-counter.js";

/** What it takes to find the boilerplate of a batch of passages without their text. */
export interface BatchSegments {
  /** Without edges. Those of a row start at this place in the array. */
  readonly segments: Segments;
  readonly segmentStarts: Uint32Array;
  /** The addresses and notices of the rows that have any. */
  readonly shaped: Map<number, string>;
}

/** `texts` are as the word counter takes them. */
export function segmentBatch(texts: readonly string[]): BatchSegments {
  const segmentStarts = new Uint32Array(texts.length / TEXTS_PER_ROW + 1);
  const triples: number[] = [];
  const shaped = new Map<number, string>();
  const add = (key: number, exact: number, letters: number): void =>
    void triples.push(key | 0, exact | 0, letters);
  for (let row = 0; row + 1 < segmentStarts.length; row++) {
    const [title, body] = [texts[row * TEXTS_PER_ROW], texts[row * TEXTS_PER_ROW + 1]];
    const holes = addressesAndNotices(body);
    eachSegment(body, holes, add);
    segmentStarts[row + 1] = triples.length;
    // A bare address is all that there is to go by.
    if (holes.length > 0 && (title !== "" || triples.length > segmentStarts[row]))
      shaped.set(row, [...holes.map(([start, end]) => body.slice(start, end)), ""].join("\n"));
  }
  return { segments: new Uint32Array(triples), segmentStarts, shaped };
}
