import { type Command, Option } from "commander";
import type { WriteOptions } from "../indexing/write.js";
import { LatentIndex } from "../latent-index.js";
import type { NeighbourOptions } from "../search/neighbours/similar.js";
import { addCommand, finiteNumber, naturalNumber, positiveInteger } from "./options.js";

export interface IndexFlags {
  readonly db?: string;
  readonly json?: boolean;
}

/** Adds a command that works on an index. */
export function addIndexCommand(
  program: Command,
  usage: string,
  summary: string,
  examples: string[],
): Command {
  return addCommand(program, usage, summary, examples).option(
    "--db <file>",
    "the index (default: $LATENT_DB, else latent.db)",
  );
}

/** Runs a job on the index that the flags name. It must exist, unless `create` is set. */
export async function withIndex<Result>(
  { db }: IndexFlags,
  job: (index: LatentIndex) => Result | Promise<Result>,
  create: boolean = false,
): Promise<Result> {
  const { LatentIndex } = await import("../latent-index.js");
  const index = await LatentIndex.open(db ?? (process.env.LATENT_DB || "latent.db"), { create });
  try {
    return await job(index);
  } finally {
    index.close();
  }
}

export interface SettingFlags
  extends
    IndexFlags,
    Pick<WriteOptions, "dimensions" | "weighting" | "language" | "maxTerms" | "seed" | "threads"> {
  readonly stopwords?: string;
  readonly minDf?: number;
  readonly tol?: number;
}

export function threadsOption(): Option {
  return new Option("--threads <n>", "threads to use (default: the cores, up to 8)").argParser(
    positiveInteger,
  );
}

/** The settings of the model. None has a default here: one that is left out keeps its stored value. */
export function addSettingFlags(command: Command): Command {
  return command
    .option(
      "-k, --dimensions <n>",
      "latent dimensions (default: a third of the passages, up to 256)",
      positiveInteger,
    )
    .addOption(
      new Option("--weighting <name>", "how counts are weighted (default: log-entropy)").choices([
        "log-entropy",
        "tfidf",
        "count",
      ]),
    )
    .option(
      "--language <code>",
      "a code such as de; auto (default); or none, for no stemming and no stop words",
    )
    .option("--stopwords <file>", "more stop words, beside those of the language")
    .option(
      "--min-df <n>",
      "passages that must hold a term for it to join the model (default: 2)",
      positiveInteger,
    )
    .option("--max-terms <n>", "the most terms in the model (default: 200000)", positiveInteger)
    .option("--tol <x>", "the solver's relative residual (default: 1e-3)", finiteNumber)
    .option("--seed <n>", "the solver's seed (default: 1)", naturalNumber)
    .addOption(threadsOption());
}

export async function writeOptions(flags: SettingFlags): Promise<WriteOptions> {
  const { dimensions, weighting, language, maxTerms, seed, threads, stopwords, minDf, tol } = flags;
  const stopWords =
    stopwords === undefined
      ? undefined
      : await (await import("../sources/inputs.js")).readWordList(stopwords);
  return {
    dimensions,
    weighting,
    language,
    maxTerms,
    seed,
    threads,
    stopWords,
    minFrequency: minDf,
    tolerance: tol,
  };
}

export type NeighbourFlags = IndexFlags & NeighbourOptions;

export function addNeighbourFlags(command: Command, what: string): Command {
  return command
    .option("-n, --limit <n>", `how many ${what} (default: 10)`, positiveInteger)
    .option("--min-score <x>", "leave out lower scores", finiteNumber);
}
