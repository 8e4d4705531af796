import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { invalidOption } from "../../errors.js";
import type { Compared, CompareOptions } from "../../export/comparison.js";
import type { LatentIndex } from "../../latent-index.js";
import { findIndex } from "../find-index.js";
import { addIndexCommand, type IndexFlags, withIndex } from "../index-flags.js";
import { layOutMatrix, layOutPairs } from "../layout/pairs.js";
import { commaList } from "../options.js";
import { counted, inline, notify, print } from "../output.js";
import { withProgress } from "../progress.js";

interface Flags extends IndexFlags, CompareOptions {
  readonly pairs?: string;
  readonly sentences?: string;
  /** False if --no-index was given. Commander sets it to true otherwise. */
  readonly index: boolean;
}

export function addCompare(program: Command): void {
  addIndexCommand(program, "compare [texts...]", "Say how alike words, texts or documents are", [
    "latent compare war peace",
    'latent compare "The doctor is in." "A physician is here." "It rains."',
    "latent compare --ids --matrix a.md b.md c.md",
    "latent compare --pairs pairs.csv --out scores.csv",
    "latent compare --sentences essay.txt",
  ])
    .option("--matrix", "compare all with all, and not only the first with the others")
    .option("--ids", "they are documents of the index, and not texts")
    .option("--pairs <file>", "compare a table's columns a and b, or its first two, row by row")
    .option("--columns <a,b>", "the two columns of that table to compare", commaList)
    .addOption(new Option("--sentences <file>", "compare each sentence with the next").conflicts("pairs"))
    .option("--out <file>", "write the pairs to a .csv file")
    .addOption(new Option("--no-index", "use only the built-in English").conflicts(["db", "ids"]))
    .action(async (texts: string[], { pairs, sentences, index: wantsIndex, ...flags }: Flags) => {
      const file = pairs ?? sentences;
      if (file !== undefined && texts.length > 0) throw invalidOption("Give either some texts, or a file.");
      let compared: Compared = texts;
      if (file !== undefined) compared = pairs === undefined ? { sentences: { file } } : { pairs: { file } };
      if (!flags.ids && texts.length > 0 && texts.every((text) => /\.\w+$/.test(text) && existsSync(text)))
        notify(
          'These are compared as texts, though they name files. Add --ids for indexed files, or give "$(cat FILE)" for any other.',
        );
      const job = (index: LatentIndex, options: CompareOptions): ReturnType<LatentIndex["compare"]> =>
        withProgress((onProgress) => index.compare(compared, { ...options, onProgress }));
      const needsIndex = flags.ids || flags.db !== undefined || Boolean(process.env.LATENT_DB);
      const result =
        wantsIndex && (needsIndex || existsSync(findIndex(undefined, "here or above")))
          ? await withIndex(flags, job)
          : await withIndex({ ...flags, db: ":memory:" }, job, "here or new");
      print(flags, result, () => {
        if (flags.out !== undefined)
          return inline(`Wrote ${counted(result.pairs.length, "pair")}: ${flags.out}`);
        return flags.matrix ? layOutMatrix(result, texts) : layOutPairs(result, sentences !== undefined);
      });
    });
}
