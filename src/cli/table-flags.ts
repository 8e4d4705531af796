import { type Command, Option } from "commander";
import { DEFAULT_SEED } from "../linalg/svd/options.js";
import { DECIMAL_MARKS } from "../tables/input/dataset.js";
import { MISSING_POLICIES } from "../tables/options.js";
import { commaList, naturalNumber, onlyOnce, positiveInteger } from "./options.js";

/**
 * Parses the value of -k. Digits become a number; any other text is passed on as a rule, such as "kaiser",
 * for the library to validate.
 */
export function countOrRule(text: string): number | string {
  return /^\d+$/.test(text) ? Number(text) : text;
}

/** Adds the options shared by the commands that read a numeric table: svd, pca and fa. */
export function addInputOptions(command: Command): Command {
  return command
    .option(
      "--columns <a,b,c>",
      "the columns to analyse: names, Q1:Q8 or 'Q*' (default: all numbers but ids, dates and the like)",
      commaList,
    )
    .option("--exclude <a,b,c>", "columns to leave out", commaList)
    .option("--label <column>", "the column that groups the rows; it is not analysed")
    .addOption(
      new Option(
        "--missing <policy>",
        "drop incomplete rows (default), fill in means, or delete pairwise",
      ).choices(MISSING_POLICIES),
    )
    .option(
      "--na <codes>",
      "numbers or words that stand for a missing value, such as 99,-99 or Q1:Q8=9",
      commaList,
    )
    .option("--levels <a,b,c>", "the answers of a scale in words, from the lowest to the highest", commaList)
    .option("--all-values", "take values such as 99 as real, however far out they lie")
    .option("--all-rows", "keep the rows that look like totals, other summaries or notes")
    .option("--drop-lines <5,9>", "leave out the rows on these lines of the file", (text) =>
      commaList(text).map(positiveInteger),
    )
    .addOption(
      new Option("--decimal <mark>", "the decimal mark, where the numbers leave it open").choices(
        DECIMAL_MARKS,
      ),
    )
    .option("--header", "the first row names the columns, though it holds numbers")
    .option("--no-header", "the first row is data")
    .option("--sheet <name>", "the sheet of a workbook", onlyOnce)
    .option("--encoding <name>", "the text encoding (default: detected)")
    .option("--threads <n>", "threads to use at most", positiveInteger)
    .option("--seed <n>", `the seed of every random choice (default: ${DEFAULT_SEED})`, naturalNumber);
}

/** Adds the options shared by the pca and fa commands, including those for reading the table. */
export function addModelOptions(command: Command): Command {
  return addInputOptions(
    command
      .option("--scores <file.csv>", "write each row's scores")
      .option("--report <file.html>", "write a report with charts, as one offline file")
      .option("--save <model.json>", "save the fitted model")
      .option("--model <model.json>", "apply a saved model to the file's rows")
      .option("--matrix", "the file is a covariance or correlation matrix")
      .option("--no-matrix", "the file holds rows of data, though it looks like such a matrix")
      .option("--observations <n>", "the sample size behind that matrix", positiveInteger),
  );
}

/**
 * The options of svd, pca or fa as Commander parses them: the library's options, with `k` in place of
 * `dimensions` or `factors`.
 */
export type Flags<Options, Count> = Omit<Options, "dimensions" | "factors"> & {
  readonly k: Count;
  readonly json?: boolean;
};
