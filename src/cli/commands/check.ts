import type { Command } from "commander";
import { addIndexCommand, type IndexFlags, withIndex } from "../index-flags.js";
import { counted, print } from "../output.js";

export function register(program: Command): void {
  addIndexCommand(program, "check", "Verify the whole index file", ["latent check --db papers.db"]).action(
    async (flags: IndexFlags) => {
      const report = await withIndex(flags, (index) => index.check());
      print(
        flags,
        report,
        ({ documents, passages }) =>
          `The index is sound: ${counted(documents, "document")} in ${counted(passages, "passage")}.`,
      );
    },
  );
}
