import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { LatentError } from "../../errors.js";
import { checkEncoding } from "../../sources/decode.js";
import type { Skipped } from "../../sources/listing.js";
import type { RecordOptions } from "../../sources/records.js";
import type { Write } from "./context.js";
import { planSources, type SourceOptions } from "./plan.js";
import { enterFile, readDocumentFiles, removeUnmet } from "./read-files.js";
import { type FieldReport, readRecordSource } from "./read-records.js";

const LARGE_BYTES = 2 ** 21;

export interface SyncOptions extends SourceOptions, Pick<RecordOptions, "format"> {
  /** Also removes what was indexed from a source that is now empty, or from a part that cannot be read. */
  readonly prune?: boolean;
}

export interface SyncDetails {
  readonly skipped: Skipped[];
  /** JSON files and tables met in a folder, which are indexed only when named; and files that are no documents. */
  readonly dataFiles: number;
  readonly otherFiles: number;
  readonly fields: FieldReport[];
}

/** Makes the documents of these sources what the sources now hold. "-" is standard input, which only adds. */
export async function syncSources(
  write: Write,
  inputs: readonly string[],
  options: SyncOptions,
): Promise<SyncDetails> {
  const { changes, documents, sources, warnings } = write;
  if (inputs.length === 0)
    throw new LatentError("INVALID_OPTION", "Name a file, a folder or a glob to index.");
  if (options.encoding !== undefined) checkEncoding(options.encoding);
  const plan = await planSources(
    write,
    inputs.filter((input) => input !== "-"),
    options,
    options.prune === true,
  );
  const changed = plan.files.filter(({ stored, stamp }) => stored?.stamp !== stamp);
  for (const { stored, stamp } of plan.files)
    if (stored?.stamp === stamp) changes.tally.unchanged += stored.documents;
  const settling = [...plan.vanished, ...changed.flatMap(({ stored }) => stored ?? [])].map(({ key }) => key);
  for (const key of settling) changes.unsettled.add(key);

  if (changed.reduce((bytes, { size }) => bytes + size, 0) > LARGE_BYTES) write.pool.warmUp();
  const sole = inputs.length === 1 && plan.files[0]?.named;
  const unread = await readDocumentFiles(
    write,
    changed.filter(({ kind }) => kind === "document"),
    sole,
  );
  const fields: FieldReport[] = [];
  const reread: number[] = [];
  for (const file of changed.filter(({ kind }) => kind === "records")) {
    const key = enterFile(write, file);
    const read = await readRecordSource(write, { ...file, file: key });
    fields.push(...read.fields);
    if (
      file.otherSheet &&
      !options.prune &&
      documents.keysOfFile(key).some((document) => !changes.hasMet(document))
    ) {
      throw new LatentError(
        "AMBIGUOUS_INPUT",
        `${file.name} was indexed from another sheet. Add --prune to replace those documents, or save this sheet as a file of its own.`,
      );
    }
    if (read.records > 0 || options.prune) reread.push(...(file.stored ? [key] : []));
    else if (file.stored?.documents) {
      sources.stampFile(file.name, "");
      warnings.push(
        `${file.name} has no records now, but what was indexed from it stays. Use --prune to remove that.`,
      );
    } else unread.push({ source: file.name, reason: "It holds no records." });
  }
  if (inputs.includes("-"))
    fields.push(...(await readRecordSource(write, { path: "-", name: "stdin", file: null, options })).fields);

  // Removals come last, so that a record that has moved to another file is not lost and added again.
  for (const key of reread) removeUnmet(write, key);
  for (const { key } of plan.vanished) {
    for (const document of documents.keysOfFile(key)) changes.remove(document);
    sources.deleteFile(key);
  }
  sources.dropEmptySources();
  warnOfLostSources(write);

  const skipped = [...plan.skipped, ...unread].sort((a, b) => (a.source < b.source ? -1 : 1));
  if (!write.before && changes.tally.added === 0) throw nothingToIndex(inputs, skipped, plan.dataFiles);
  return { skipped, dataFiles: plan.dataFiles, otherFiles: plan.otherFiles, fields };
}

/** A source that was moved and is indexed under its new name would otherwise be there twice, unnoticed. */
function warnOfLostSources({ sources, folder, warnings }: Write): void {
  const isLost = (path: string): boolean => !existsSync(path) || realpathSync(path) !== path;
  const lost = sources.sources().filter(({ path }) => !/[*?[{]/.test(path) && isLost(resolve(folder, path)));
  if (lost.length === 0) return;
  const others = lost.length > 1 ? `, and the same goes for ${lost.length - 1} more` : "";
  warnings.push(
    `${lost[0].path} is no longer there, but its documents are still indexed${others}. To drop them: latent remove --source ${JSON.stringify(lost[0].path)}`,
  );
}

function nothingToIndex(
  inputs: readonly string[],
  skipped: readonly Skipped[],
  dataFiles: number,
): LatentError {
  const where =
    inputs.length === 1
      ? inputs[0] === "-"
        ? "standard input"
        : JSON.stringify(inputs[0])
      : "these sources";
  const hints = [
    ...skipped.slice(0, 3).map(({ source, reason }) => `Skipped ${source}: ${reason}`),
    ...(dataFiles > 0 ? ["JSON files and tables in a folder are indexed only when they are named."] : []),
  ];
  return new LatentError("EMPTY_CORPUS", [`There are no documents in ${where}.`, ...hints].join(" "));
}
