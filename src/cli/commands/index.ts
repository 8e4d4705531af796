import { type Command, Option } from "commander";
import type { SyncOptions } from "../../indexing/sync.js";
import {
  addIndexCommand,
  addSettingFlags,
  type SettingFlags,
  withIndex,
  writeOptions,
} from "../index-flags.js";
import { layOutSync, notifySync } from "../layout/report.js";
import { repeated } from "../options.js";
import { notify, print } from "../output.js";
import { withProgress } from "../progress.js";

export function register(program: Command): void {
  const command = addIndexCommand(
    program,
    "index <inputs...>",
    "Add or update files, folders and globs (- is standard input)",
    [
      "latent index notes/",
      "latent index papers.csv --text Abstract --db papers.db",
      'latent index "posts/**/*.md" --exclude drafts',
    ],
  );
  addSettingFlags(command)
    .option("--id <field>", "the field or column that holds a record's id")
    .option("--title <field>", "the field or column that holds its title")
    .option("--text <field>", "a field or column that holds its text (repeatable)", repeated)
    .option("--sheet <name>", "the sheet of a workbook")
    .addOption(
      new Option("--format <name>", "the format of standard input").choices([
        "jsonl",
        "json",
        "csv",
        "tsv",
        "text",
      ]),
    )
    .option("--encoding <name>", "the text encoding, such as windows-1252 (default: detected)")
    .option("--prefix <text>", "put this before each id of these inputs")
    .option("--exclude <glob>", "leave out matching files and folders (repeatable)", repeated)
    .option("--prune", "also remove the documents of a source that is now empty or unreadable")
    .action(async (inputs: string[], flags: SettingFlags & SyncOptions) => {
      const { id, title, text, sheet, format, encoding, prefix, exclude, prune } = flags;
      const options = {
        ...(await writeOptions(flags)),
        id,
        title,
        text,
        sheet,
        format,
        encoding,
        prefix,
        exclude,
        prune,
      };
      const report = await withIndex(
        flags,
        (index) => withProgress((onProgress) => index.sync(inputs, { ...options, onProgress })),
        true,
      );
      notifySync(report);
      report.warnings.forEach(notify);
      print(flags, report, layOutSync);
    });
}
