import { invalidOption, LatentError } from "../errors.js";
import { mention, worded } from "../mentions.js";
import { oneOf, refuse } from "../options.js";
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
  enterFile,
  type FieldReport,
  readDocumentFiles,
  readRecordSource,
  removeUnmet,
  skipFile,
} from "./read.js";
import { removeFile } from "./remove.js";
import type { WriteReport } from "./settle.js";
import { isLostSource, warnOfLostSources } from "./vanished.js";

export interface SyncOptions extends SourceOptions, Pick<RecordOptions, "format"> {
  /** Also removes what was indexed from a source that is now empty, or from a file or folder that cannot be read. */
  readonly prune?: boolean;
}

export interface SyncDetails {
  readonly skipped: Skipped[];
  /** JSON files and tables met in a folder, which are indexed only when named; and files that are no documents. */
  readonly dataFiles: number;
  readonly otherFiles: number;
  readonly fields: FieldReport[];
}

export type SyncReport = WriteReport & SyncDetails;

/** Makes the documents of these sources what the sources now hold. "-" is standard input, which only adds. By default, all stored sources. */
export async function syncSources(
  write: Write,
  inputs: readonly string[] | undefined,
  given: SyncOptions,
): Promise<SyncDetails> {
  // A lone string would be taken for a list of its letters.
  const [text, exclude] = [given.text, given.exclude].map((list) => list && [list].flat());
  const options = { ...given, text, exclude };
  const { changes, documents, sources, warnings } = write;
  const prune = options.prune === true;
  if (!inputs) refuse(options, [...READING_OPTIONS, "format"], "needs the files or folders that it is for");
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
  const settling = [...plan.vanished, ...changed.flatMap(({ stored }) => stored ?? [])].map(({ key }) => key);
  for (const key of settling) changes.unsettled.add(key);

  const sole = inputs?.length === 1 && plan.files[0]?.named;
  const { skipped: unread, exports } = await readDocumentFiles(
    write,
    changed.filter(({ kind }) => kind === "document"),
    { sole, prune },
  );
  const fields: FieldReport[] = [];
  const reread: number[] = [];
  for (const file of [...changed.filter(({ kind }) => kind === "records"), ...exports]) {
    const key = enterFile(write, file);
    const { nextKey } = changes;
    const read = await readRecordSource(write, { ...file, file: key }).catch((error: LatentError) => {
      // A malformed file fails the run, since its records can be mended. So does one that was read in part.
      if (!prune || !file.stored || error.code !== "UNREADABLE" || changes.nextKey !== nextKey) throw error;
      unread.push(skipFile(write, file, error.message, prune));
    });
    if (!read) continue;
    fields.push(...read.fields);
    if (
      file.otherSheet &&
      !prune &&
      documents.keysOfFile(key).some((document) => !changes.hasMet(document))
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

  // Removals come last, so that a record that has moved to another file is not lost and added again.
  for (const key of reread) removeUnmet(write, key);
  for (const { key } of plan.vanished) removeFile(write, key);
  if (!inputs && prune) pruneLostSources(write, plan.sources);
  warnOfLostSources(write, plan.sources);
  noteUnread(write, changed, unread);

  const skipped = [...plan.skipped, ...unread]
    .map(({ source, reason }) => ({ source, reason: worded(reason) }))
    .sort((a, b) => (a.source < b.source ? -1 : 1));
  if (!write.before && changes.tally.added === 0) throw nothingToIndex(inputs ?? [], skipped, plan);
  return { skipped, dataFiles: plan.dataFiles, otherFiles: plan.otherFiles, fields };
}

function pruneLostSources(write: Write, present: ReadonlySet<number>): void {
  const lost = write.sources
    .sources()
    .filter((source) => !present.has(source.key) && isLostSource(write, source));
  for (const file of new Set(lost.flatMap(({ files }) => files))) removeFile(write, file);
}

/** Such a file is tried again by every run, but until it changes it is no news, unless the index has an earlier text of it. */
function noteUnread({ sources }: Write, files: readonly PlannedFile[], unread: readonly Skipped[]): void {
  const names = new Set(unread.map(({ source }) => source));
  const marks = new Map<number, number[]>();
  for (const { name, stamp, sources: keys } of files.filter(
    (file) => names.has(file.name) && !file.stored?.documents,
  )) {
    for (const key of keys)
      if (!marks.get(key)?.push(unreadMark(name, stamp))) marks.set(key, [unreadMark(name, stamp)]);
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
  const where =
    inputs.length === 1
      ? inputs[0] === "-"
        ? "standard input"
        : JSON.stringify(inputs[0])
      : "these sources";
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
