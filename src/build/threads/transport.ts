// Packs the large values of a build, or marks their buffers as transferable, so that they pass cheaply
// between threads.
import { markForTransfer } from "../../transfer.js";
import type { DocumentContent } from "../../store/document-store.js";
import type { Outline } from "../../text/outline.js";
import { type PackedTexts, packTexts, textsAt } from "../../workers/packed.js";
import type { FitProblem } from "../fit.js";
import type { KeyedDocument, Partition } from "../partition.js";

export interface PackedDocuments {
  readonly texts: PackedTexts;
  readonly keys: readonly number[];
  readonly files: readonly (number | null)[];
  /** Each document's headings, or null for a record (such as a table row), which is not split into passages. */
  readonly outlines: readonly (Outline | null)[];
}

export function packDocuments(
  keys: readonly number[],
  documents: readonly DocumentContent[],
): PackedDocuments {
  const outlines = documents.map(({ locator, outline }) => (locator === null ? null : outline));
  return { texts: packTexts(documents), keys, files: documents.map(({ file }) => file), outlines };
}

export function unpackDocuments({ texts, keys, files, outlines }: PackedDocuments): KeyedDocument[] {
  return keys.map((key, i) => {
    const { id, title, text, metadata } = textsAt(texts, i);
    return {
      key,
      id,
      title,
      text,
      metadata,
      file: files[i],
      locator: outlines[i] && "line",
      outline: outlines[i] ?? [],
    };
  });
}

export function movingPartition(partition: Partition): Partition {
  const { words, tokens, rowStarts, owners, spans, segments, segmentStarts } = partition;
  return markForTransfer(partition, [words, tokens, rowStarts, owners, spans, segments, segmentStarts]);
}

export function movingSlabs<Value extends Pick<FitProblem, "slabs">>(value: Value): Value {
  return markForTransfer(
    value,
    value.slabs.flatMap(({ columnIndices, values }) => [columnIndices, values]),
  );
}
