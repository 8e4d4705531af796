// Tables with a row for each document, for R and for spreadsheets.
import { documentsMeeting } from "../corpus/filter.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { row } from "../linalg/matrix/dense.js";
import { listedTitle } from "../model/reader.js";
import { type CsvCell, csvChunks } from "../outputs/csv.js";
import type { Prediction } from "../predict/classify.js";
import { eachMetadataValue } from "../text/metadata.js";
import { documentTopics, type FitOptions } from "../topics/documents.js";
import { labelsOf } from "../topics/topics.js";
import { describeDocument } from "../topics/typical.js";

/** Excel takes a file for UTF-8 only if it starts with this. */
const BYTE_ORDER_MARK = "\ufeff";
/** The most that a cell of Excel holds, less room for an apostrophe and an ellipsis. */
const LONGEST_CELL = 32_765;
const LABEL_TERMS = 3;

export interface Table {
  readonly rows: number;
  readonly columns: number;
  readonly chunks: Iterable<string>;
}

function tableOf(header: readonly string[], rows: readonly CsvCell[][]): Table {
  const clipped = (cell: CsvCell): CsvCell =>
    typeof cell === "string" && cell.length > LONGEST_CELL
      ? `${cell.slice(0, LONGEST_CELL).toWellFormed()}…`
      : cell;
  function* chunks(): Generator<string> {
    yield BYTE_ORDER_MARK;
    yield* csvChunks(
      header,
      rows.map((cells) => cells.map(clipped)),
    );
  }
  return { rows: rows.length, columns: header.length, chunks: chunks() };
}

export function topicTable(snapshot: Snapshot, options: FitOptions): Table {
  const { reader, wholeDocuments } = snapshot;
  const { strongest, shares } = documentTopics(snapshot, options);
  const [labels, keys, chosen] = [
    labelsOf(snapshot, options),
    wholeDocuments.keys(),
    documentsMeeting(snapshot, options.where),
  ];
  const kept = new Set(chosen);
  const fields = new Set<string>();
  const documents = snapshot
    .inSourceOrder()
    .filter((document) => !chosen || kept.has(document))
    .map((document) => {
      const metadata = new Map<string, string[]>();
      eachMetadataValue(reader.head(keys[document]).metadata, (name, typed) => {
        const value = typed.trim();
        if (!metadata.get(name)?.push(value)) metadata.set(name, [value]);
        fields.add(name);
      });
      return { document, metadata };
    });
  const own = ["topic", "topic_label", ...labels.map((_, j) => `share_${j + 1}`)];
  const isTaken = (name: string): boolean => ["excerpt", ...own].includes(name.toLowerCase());
  const header = [
    "id",
    "title",
    "excerpt",
    ...Array.from(fields, (name) => (isTaken(name) ? `metadata.${name}` : name)),
    ...own,
  ];
  const rows = documents.map(({ document, metadata }) => {
    const topic = strongest[document];
    const { id, title, excerpt } = describeDocument(
      snapshot,
      { index: document, score: 0 },
      labels[topic]?.stems ?? [],
    );
    const name = labels[topic]?.terms
      .slice(0, LABEL_TERMS)
      .map(({ term }) => term)
      .join(", ");
    const figures =
      topic < 0
        ? own.map(() => null)
        : [topic + 1, name, ...Array.from(row(shares, document), (share) => Number(share.toFixed(6)))];
    return [
      id,
      title,
      excerpt,
      ...Array.from(fields, (field) => metadata.get(field)?.join("; ") ?? null),
      ...figures,
    ];
  });
  return tableOf(header, rows);
}

export function predictionTable({ reader }: Snapshot, predictions: readonly Prediction[]): Table {
  const titles = new Map(Array.from(reader.heads(), (head) => [head.id, listedTitle(reader, head)]));
  return tableOf(
    ["id", "title", "excerpt", "label", "confidence"],
    predictions.map(({ id, excerpt, label, confidence }) => [
      id,
      titles.get(id) ?? "",
      excerpt,
      label,
      confidence,
    ]),
  );
}
