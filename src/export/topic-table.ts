// Builds the CSV table of topics. Each row has one document's metadata, its strongest topic and its share in
// every topic.
import { appendTo } from "../arrays.js";
import { documentsMeeting } from "../corpus/filter.js";
import type { Snapshot } from "../corpus/snapshot.js";
import { row } from "../linalg/matrix/dense.js";
import { listedTitle } from "../model/reader.js";
import { eachMetadataValue } from "../text/metadata.js";
import { documentTopics, type FitOptions, keptTopicsFor } from "../topics/documents.js";
import { labelsOf, nameOf } from "../topics/topics.js";
import { describeDocument } from "../topics/typical.js";
import { type Table, tableOf, wholeIfShort } from "./table.js";

const LABEL_TERMS = 3;

export function topicTable(snapshot: Snapshot, options: FitOptions): Table {
  const { reader, wholeDocuments } = snapshot;
  const { strongest, shares } = documentTopics(snapshot, options);
  const labels = labelsOf(snapshot, options);
  const keys = wholeDocuments.keys();
  const chosen = documentsMeeting(snapshot, options.where);
  const chosenSet = new Set(chosen);
  const fields = new Set<string>();
  const documents = snapshot
    .inSourceOrder()
    .filter((document) => !chosen || chosenSet.has(document))
    .map((document) => {
      const metadata = new Map<string, string[]>();
      eachMetadataValue(reader.head(keys[document]).metadata, (name, typed) => {
        const value = typed.trim();
        appendTo(metadata, name, value);
        fields.add(name);
      });
      return { document, metadata };
    });
  const ids = keptTopicsFor(snapshot, options)?.topics.map(({ id }) => id) ?? labels.map((_, j) => j + 1);
  const topicColumns = ["topic", "topic_label", ...ids.map((id) => `share_${id}`)];
  const isTaken = (name: string): boolean => ["excerpt", ...topicColumns].includes(name.toLowerCase());
  const header = [
    "id",
    "title",
    "excerpt",
    ...Array.from(fields, (name) => (isTaken(name) ? `metadata.${name}` : name)),
    ...topicColumns,
  ];
  const rows = documents.map(({ document, metadata }) => {
    const topic = strongest[document];
    const stored = reader.document(keys[document]);
    const { id, text } = stored;
    const title = listedTitle(reader, stored);
    const excerpt = wholeIfShort(
      text,
      () => describeDocument(snapshot, { index: document, score: 0 }, labels[topic]?.stems ?? []).excerpt,
    );
    const name =
      nameOf(snapshot, options, topic + 1).name ??
      labels[topic]?.terms
        .slice(0, LABEL_TERMS)
        .map(({ term }) => term)
        .join(", ");
    const topicCells =
      topic < 0
        ? topicColumns.map(() => null)
        : [topic + 1, name, ...ids.map((one) => Number(row(shares, document)[one - 1].toFixed(6)))];
    return [
      id,
      title,
      excerpt,
      ...Array.from(fields, (field) => metadata.get(field)?.join("; ") ?? null),
      ...topicCells,
    ];
  });
  return tableOf(header, rows);
}
