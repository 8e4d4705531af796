import type { Command } from "commander";
import { LatentError } from "../../errors.js";
import { addIndexCommand, type IndexFlags, withIndex } from "../index-flags.js";
import { layOutState } from "../layout/report.js";
import { repeated } from "../options.js";
import { notify, print } from "../output.js";
import { withProgress } from "../progress.js";

export function register(program: Command): void {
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
        throw new LatentError("INVALID_OPTION", "Give the ids to remove, or a source with --source.");
      const report = await withIndex(flags, (index) =>
        withProgress((onProgress) => index.remove({ ids, sources: flags.source }, { onProgress })),
      );
      report.warnings.forEach(notify);
      print(flags, report, () => `${report.removed} removed.\n${layOutState(report)}`);
    });
}
