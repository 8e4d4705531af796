import { existsSync, statSync } from "node:fs";
import { type Command, Option } from "commander";
import { invalidOption, type LatentError } from "../../errors.js";
import type { LatentIndex } from "../../latent-index.js";
import { RECORD_FORMATS } from "../../sources/records/types.js";
import type { KnowledgeOptions } from "../../sync/knowledge.js";
import type { WriteReport } from "../../sync/update-model.js";
import type { SyncOptions, SyncReport } from "../../sync/sync.js";
import type { BorrowOptions } from "../../sync/write.js";
import { indexAbove } from "../find-index.js";
import {
  addFieldFlags,
  addIndexCommand,
  addKnowledgeFlags,
  addSettingFlags,
  type IndexFlags,
  type SettingFlags,
  withIndex,
  writeOptions,
} from "../index-flags.js";
import { layOutKnowledge } from "../layout/info.js";
import { describeFields, layOutBoilerplate } from "../layout/writes.js";
import { onlyOnce, repeated } from "../options.js";
import { counted, withThousands, inline, notify, print } from "../output.js";
import { withProgress } from "../progress.js";

type IndexingFlags = SettingFlags & BorrowOptions & SyncOptions & { readonly watch?: boolean };

/** Formats a summary of the index after a write: its sizes, its language, its model and any boilerplate. */
function layOutState(report: WriteReport): string {
  const { documents, terms, vocabulary, dimensions, language, refitted, borrowed, coverage, boilerplate } =
    report;
  const covers =
    coverage === undefined ? "" : `, and covers ${Math.floor(100 * coverage)}% of the words just counted`;
  const sizes = [
    counted(documents, "document"),
    `${counted(vocabulary, "term")} (${withThousands(terms)} in the model)`,
    counted(dimensions, "dimension"),
  ];
  const state = `The index has ${sizes.join(", ")}; language: ${language}.${refitted ? " The model is newly fitted." : borrowed ? ` The model is borrowed${covers}.` : ""}`;
  return boilerplate
    ? `${state}\n${layOutBoilerplate(boilerplate, "is found by keyword only", !borrowed)}`
    : state;
}

function layOutSync(report: SyncReport): string {
  const { added, updated, removed, unchanged, skipped } = report;
  const counts = `${added} added, ${updated} updated, ${removed} removed, ${unchanged} unchanged`;
  return `${counts}${skipped.length > 0 ? `, ${skipped.length} skipped` : ""}.\n${layOutState(report)}`;
}

/**
 * Reports on stderr which fields supplied the id, title and text in each file of records, and which files
 * were skipped.
 */
function notifySync({ fields, skipped, dataFiles, otherFiles }: SyncReport): void {
  for (const choice of fields) notify(describeFields(choice));
  for (const { source, reason } of skipped)
    notify(inline(reason.startsWith(`${source} `) ? `Skipped: ${reason}` : `Skipped ${source}: ${reason}`));
  if (dataFiles > 0)
    notify(
      `Left out ${counted(dataFiles, "data file")} (JSON, tables, references or mailboxes). Name one to index its records.`,
    );
  if (otherFiles > 0)
    notify(
      `Left out ${counted(otherFiles, "other file")}, such as images, code, or files with no extension. Name a text file to index it.`,
    );
}

function notifyKnowledge(index: LatentIndex, { wordVectors, synonyms }: KnowledgeOptions): void {
  if ((wordVectors ?? synonyms) !== undefined) notify(`Searches use ${layOutKnowledge(index.info())}.`);
}

export function addIndex(program: Command): void {
  const command = addIndexCommand(
    program,
    "index [inputs...]",
    "Add or update files, folders and globs (- is standard input). With none, update every stored source",
    [
      "latent index notes/",
      "latent index papers.csv --text Abstract --db papers.db",
      'latent index "posts/**/*.md" --exclude drafts',
      "latent index notes/ --model model.db",
      "latent index --watch",
    ],
  );
  addFieldFlags(addKnowledgeFlags(addSettingFlags(command)))
    .option("--model <file>", "borrow this model's space, in place of fitting one")
    .option("--sheet <name>", "the sheet of a workbook", onlyOnce)
    .addOption(new Option("--format <name>", "the format of standard input").choices(RECORD_FORMATS))
    .option("--encoding <name>", "the text encoding, such as windows-1252 (default: detected)")
    .option("--prefix <text>", "put this before each id of these inputs")
    .option("--exclude <glob>", "leave out matching files and folders (repeatable)", repeated)
    .option("--prune", "also remove the documents of a source that is now empty or unreadable")
    .option("--watch", "keep every stored source in step, until Ctrl+C")
    .action((inputs: string[], flags: IndexingFlags) =>
      withIndex(
        flags,
        (index, given) => indexSources(index, inputs, given, flags),
        inputs.length > 0 ? "here or new" : "here or above",
      ),
    );
}

async function indexSources(
  index: LatentIndex,
  inputs: readonly string[],
  { watch, ...given }: IndexingFlags,
  output: IndexFlags,
): Promise<void> {
  if (watch && inputs.includes("-"))
    throw invalidOption("Standard input cannot be watched. Name files or folders.");
  const options = await writeOptions(given);
  // Remember the last sync's warnings and error, so that --watch does not repeat them.
  let lastWarnings: readonly string[] = [];
  let lastError: string = "";
  const onSync = (report: SyncReport): void => {
    notifySync(report);
    notifyKnowledge(index, given);
    print(
      output,
      { ...report, warnings: report.warnings.filter((warning) => !lastWarnings.includes(warning)) },
      layOutSync,
    );
    lastWarnings = report.warnings;
    lastError = "";
  };
  const onError = ({ message }: Error): void => {
    if (lastError === message) return;
    lastError = message;
    notify(`error: ${message}`);
  };
  const above = inputs.length > 0 && !existsSync(index.path) ? indexAbove(output.db) : undefined;
  if (above) notify(`This makes a new index here. To add to the one above, give --db ${above}.`);
  const stop = new AbortController();
  const { signal } = stop;
  if (watch) for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => stop.abort());
  try {
    onSync(
      await withProgress((onProgress) =>
        index.sync(inputs.length > 0 ? inputs : undefined, { ...options, onProgress, signal }),
      ),
    );
  } catch (error) {
    if (signal.aborted) return;
    // With --watch, a stored source that cannot be read is not fatal, because the user can fix it while it is
    // watched.
    if (!watch || inputs.length > 0 || (error as LatentError).code === "INVALID_OPTION") throw error;
    onError(error as Error);
  }
  if (!watch) return;
  if (inputs.length > 2 && inputs.every((input) => statSync(input, { throwIfNoEntry: false })?.isFile()))
    notify(
      "Only these files are watched. To have new ones found too, name their folder, or put the glob in quotes.",
    );
  notify("Watching the sources for changes. Ctrl+C stops.");
  await index.watch({ threads: given.threads, signal, onSync, onError });
}

export function addRemove(program: Command): void {
  addIndexCommand(program, "remove [ids...]", "Remove documents, and erase their text from the index", [
    "latent remove notes/old.md",
    "latent remove --source papers.csv",
  ])
    .option(
      "--source <path>",
      "remove all that was indexed from this file, folder or glob (repeatable)",
      repeated,
    )
    .action(async (ids: string[], flags: IndexFlags & { source?: string[] }) => {
      if (ids.length === 0 && !flags.source)
        throw invalidOption("Give the ids to remove, or a source with --source.");
      const report = await withIndex(
        flags,
        (index) => withProgress((onProgress) => index.remove({ ids, sources: flags.source }, { onProgress })),
        "here",
      );
      print(flags, report, () => `${report.removed} removed.\n${layOutState(report)}`);
    });
}

export function addRefit(program: Command): void {
  const command = addIndexCommand(program, "refit", "Fit the model again from the stored text", [
    "latent refit",
    "latent refit -k 100 --weighting tfidf",
  ]);
  addKnowledgeFlags(addSettingFlags(command)).action(async (flags: SettingFlags) => {
    const report = await withIndex(
      flags,
      async (index, given) => {
        const options = await writeOptions(given);
        const refitted = await withProgress((onProgress) => index.refit({ ...options, onProgress }));
        notifyKnowledge(index, given);
        return refitted;
      },
      "here",
    );
    print(flags, report, layOutState);
  });
}
