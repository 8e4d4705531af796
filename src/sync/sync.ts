import { appendTo } from "../arrays.js";
import { invalidOption, LatentError } from "../errors.js";
import { mention, formatMentions } from "../mentions.js";
import { oneOf, rejectOptions } from "../options.js";
import { checkEncoding } from "../sources/decode.js";
import { IGNORED_HINT, type Skipped } from "../sources/listing.js";
import type { RecordOptions } from "../sources/records.js";
import { RECORD_FORMATS } from "../sources/records/types.js";
import type { Write } from "./context.js";
import {
  type Plan,
  type PlannedFile,
  planSources,
  READING_OPTIONS,
  type SavedOptions,
  type SourceOptions,
  unreadMark,
} from "./plan.js";
import {
  registerFile,
  type FieldReport,
  readDocumentFiles,
  readRecordSource,
  removeUnseen,
  skipFile,
} from "./read.js";
import { removeFile } from "./remove.js";
import type { WriteReport } from "./update-model.js";
import { isSourceMissing, warnOfMissingSources } from "./vanished.js";

/** The options of `sync` that control how sources are read. */
export interface SyncOptions extends SourceOptions, Pick<RecordOptions, "format"> {
  /**
   * If true, also removes the documents of a source that is now empty, or of a file or folder that cannot be
   * read. In a sync of all stored sources, it removes those of a missing source too. The default is false.
   */
  readonly prune?: boolean;
}

/** The part of a sync's report that describes the files it found. */
export interface SyncDetails {
  /**
   * The files and folders that could not be indexed, each with the reason. Paths are relative to the index's
   * folder.
   */
  readonly skipped: Skipped[];
  /**
   * The number of data files, such as JSON files and tables, that were found in a folder and not indexed. A
   * data file is indexed only when it is named as an input.
   */
  readonly dataFiles: number;
  /**
   * The number of files that were found and not indexed because they are not documents, such as images and
   * code.
   */
  readonly otherFiles: number;
  /** For each file of records that was read, the fields that were used as the id, title and text. */
  readonly fields: FieldReport[];
}

/** The result of `sync`: the report of the write, with details of the files that were found. */
export type SyncReport = WriteReport & SyncDetails;

/**
 * Adds, updates and removes documents until the index matches `inputs`, which default to all stored sources.
 * "-" is standard input, which never removes a document.
 */
export async function syncSources(
  write: Write,
  inputs: readonly string[] | undefined,
  given: SyncOptions,
): Promise<SyncDetails> {
  // Wrap a single string in an array. It would otherwise be iterated as a list of its characters.
  const text = given.text && [given.text].flat();
  const exclude = given.exclude && [given.exclude].flat();
  const options = { ...given, text, exclude };
  const { changes, documents, sources, warnings } = write;
  const prune = options.prune === true;
  if (!inputs)
    rejectOptions(options, [...READING_OPTIONS, "format"], "needs the files or folders that it is for");
  if (inputs?.length === 0 || (!inputs && sources.sources().length === 0))
    throw invalidOption("Name a file, a folder or a glob to index.");
  if (options.encoding !== undefined) checkEncoding(options.encoding);
  if (options.format !== undefined) oneOf("format", options.format, RECORD_FORMATS);
  const plan = planSources(
    write,
    inputs?.filter((input) => input !== "-"),
    options,
    prune,
  );
  const changed = plan.files.filter(({ stored, stamp }) => stored?.stamp !== stamp);
  for (const { stored, stamp } of plan.files)
    if (stored?.stamp === stamp) changes.tally.unchanged += stored.documents;
  const affectedFiles = [...plan.vanished, ...changed.flatMap(({ stored }) => stored ?? [])].map(
    ({ key }) => key,
  );
  for (const key of affectedFiles) changes.changingFiles.add(key);

  const sole = inputs?.length === 1 && plan.files[0]?.named;
  const { skipped: unread, exports } = await readDocumentFiles(
    write,
    changed.filter(({ kind }) => kind === "document"),
    { sole, prune },
  );
  const fields: FieldReport[] = [];
  const reread: number[] = [];
  for (const file of [...changed.filter(({ kind }) => kind === "records"), ...exports]) {
    const key = registerFile(write, file);
    const { nextKey } = changes;
    const read = await readRecordSource(write, { ...file, file: key }).catch((error: LatentError) => {
      // A file that fails is skipped only if it is unreadable, already indexed and being pruned. A malformed
      // file fails the sync, since the user can correct its records. So does a file that was read in part.
      if (!prune || !file.stored || error.code !== "UNREADABLE" || changes.nextKey !== nextKey) throw error;
      unread.push(skipFile(write, file, error.message, prune));
    });
    if (!read) continue;
    fields.push(...read.fields);
    if (
      file.otherSheet &&
      !prune &&
      documents.keysOfFile(key).some((document) => !changes.hasSeen(document))
    ) {
      throw new LatentError(
        "AMBIGUOUS_INPUT",
        `${file.name} was indexed from another sheet. Add ${mention("prune")} to replace those documents, or save this sheet as a file of its own.`,
      );
    }
    if (read.records > 0 || prune) reread.push(...(file.stored ? [key] : []));
    else if (file.stored?.documents) {
      sources.stampFile(file.name, "");
      warnings.push(
        `${file.name} has no records now, but what was indexed from it stays. Use ${mention("prune")} to remove that.`,
      );
    } else unread.push({ source: file.name, reason: "It holds no records." });
  }
  if (inputs?.includes("-"))
    fields.push(
      ...(await readRecordSource(write, { path: "-", name: "stdin", file: null, size: 0, options })).fields,
    );

  // Removals come last, so that a record which has moved to another file is not removed and then added again.
  for (const key of reread) removeUnseen(write, key);
  for (const { key } of plan.vanished) removeFile(write, key);
  if (!inputs && prune) pruneLostSources(write, plan.sources);
  warnOfMissingSources(write, plan.sources);
  markUnreadFiles(write, changed, unread);

  const skipped = [...plan.skipped, ...unread]
    .map(({ source, reason }) => ({ source, reason: formatMentions(reason) }))
    .sort((a, b) => (a.source < b.source ? -1 : 1));
  if (!write.before && changes.tally.added === 0) throw nothingToIndex(inputs ?? [], skipped, plan);
  return { skipped, dataFiles: plan.dataFiles, otherFiles: plan.otherFiles, fields };
}

function pruneLostSources(write: Write, present: ReadonlySet<number>): void {
  const lost = write.sources
    .sources()
    .filter((source) => !present.has(source.key) && isSourceMissing(write, source));
  for (const file of new Set(lost.flatMap(({ files }) => files))) removeFile(write, file);
}

/**
 * Stores a hash of each unreadable file with its sources, so that the file is not reported as a change until
 * it changes again. Every sync still retries it. A file whose earlier text is in the index is not marked.
 */
function markUnreadFiles(
  { sources }: Write,
  files: readonly PlannedFile[],
  unread: readonly Skipped[],
): void {
  const names = new Set(unread.map(({ source }) => source));
  const marks = new Map<number, number[]>();
  for (const { name, stamp, sources: keys } of files.filter(
    (file) => names.has(file.name) && !file.stored?.documents,
  )) {
    for (const key of keys) {
      const mark = unreadMark(name, stamp);
      appendTo(marks, key, mark);
    }
  }
  for (const { key, path, options } of marks.size > 0 ? sources.sources() : []) {
    const saved: SavedOptions = { ...(JSON.parse(options) as SavedOptions), unread: marks.get(key) };
    if (saved.unread) sources.saveSource(path, JSON.stringify(saved));
  }
}

function nothingToIndex(
  inputs: readonly string[],
  skipped: readonly Skipped[],
  { dataFiles, ignored }: Plan,
): LatentError {
  let where = "these sources";
  if (inputs.length === 1) where = inputs[0] === "-" ? "standard input" : JSON.stringify(inputs[0]);
  const hints = [
    ...skipped.slice(0, 3).map(({ source, reason }) => `Skipped ${source}: ${reason}`),
    ...(dataFiles > 0
      ? [
          "JSON files, tables, mailboxes and exports of references in a folder are indexed only when they are named.",
        ]
      : []),
    ...(ignored > 0 ? [IGNORED_HINT] : []),
  ];
  return new LatentError("EMPTY_CORPUS", [`There are no documents in ${where}.`, ...hints].join(" "));
}
