import type { AnalysedCounts, WordTally } from "../../../terms/vocabulary.js";
import { RowOrder } from "../../row-order.js";
import { Staging } from "../../staging.js";
import type { Document } from "./order.js";

/** Counts a partition's documents as an index counts its records. A document's key is its place. */
export async function staged(
  documents: readonly Document[],
  suffixes: readonly string[],
  count: (texts: string[]) => AnalysedCounts,
): Promise<{ order: RowOrder; tally: WordTally }> {
  const staging = new Staging((texts) => Promise.resolve(count(texts)), suffixes);
  documents.forEach((document, key) =>
    staging.add(key, { ...document, metadata: "{}", locator: null, outline: [], file: null }),
  );
  await staging.finish();
  return { order: new RowOrder(staging.batches, [...documents.keys()]), tally: staging.tally };
}
