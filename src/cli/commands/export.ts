import type { Command } from "commander";
import type { Exportable, ExportOptions } from "../../export/export.js";
import { addIndexCommand, type IndexFlags, withIndex } from "../index-flags.js";
import { counted, inline, print } from "../output.js";

export function register(program: Command): void {
  addIndexCommand(program, "export <what>", "Write the matrix, or the vectors of documents or terms", [
    "latent export matrix --out matrix.mtx",
    "latent export documents --out documents.npy",
    "latent export terms --out terms.txt",
  ])
    .requiredOption("--out <file>", "the matrix: .mtx; vectors: .npy, .csv, .jsonl or word2vec .txt")
    .option("--raw", "the matrix as raw counts")
    .action(async (what: Exportable, flags: IndexFlags & ExportOptions & { out: string }) => {
      const report = await withIndex(flags, (index) => index.export(what, flags.out, flags));
      print(flags, report, ({ rows, columns, files }) =>
        inline(`Wrote ${counted(rows, "row")} of ${counted(columns, "column")}: ${files.join(", ")}`),
      );
    });
}
