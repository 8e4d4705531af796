import { type Command, Option } from "commander";
import type { ListOptions } from "../corpus/list.js";
import { DEFAULT_LIMIT } from "../corpus/options.js";
import { sortedField } from "../corpus/pages.js";
import type { LatentIndex, OpenOptions } from "../latent-index.js";
import { setMentionFormatter } from "../mentions.js";
import { BOILERPLATE_CHOICES, DEFAULT_SETTINGS, MAX_DEFAULT_DIMENSIONS } from "../model/settings.js";
import { readWordList } from "../sources/inputs.js";
import type { WriteOptions } from "../sync/write.js";
import { WEIGHTINGS } from "../terms/weighting.js";
import { DEFAULT_MAX_THREADS } from "../workers/threads.js";
import { findIndex, type IndexLookup } from "./find-index.js";
import {
  addCommand,
  commaList,
  finiteNumber,
  naturalNumber,
  onlyOnce,
  positiveInteger,
  repeated,
} from "./options.js";
import { notify } from "./output.js";
import { commandWording } from "./wording.js";

export interface IndexFlags {
  readonly db?: string;
  readonly json?: boolean;
}

export function addIndexCommand(
  program: Command,
  usage: string,
  summary: string,
  examples: string[],
): Command {
  return addCommand(program, usage, summary, examples).option(
    "--db <file>",
    "the index (default: $LATENT_DB, else latent.db, which reading commands also seek in the folders above)",
  );
}

/**
 * Opens the index that the flags name, runs `job` with the remaining flags, and closes the index. By default
 * the index must exist, and may be in an ancestor folder.
 */
export async function withIndex<Flags extends IndexFlags, Result>(
  flags: Flags,
  job: (index: LatentIndex, options: Flags) => Result | Promise<Result>,
  place: IndexLookup = "here or above",
  { background = false }: Pick<OpenOptions, "background"> = {},
): Promise<Result> {
  const onUpgrade = (): void => notify("Upgrading the index to this version's format, from its stored text.");
  const { LatentIndex } = await import("../latent-index.js");
  const index = await LatentIndex.open(findIndex(flags.db, place), {
    create: place === "here or new",
    background,
    onUpgrade,
  });
  setMentionFormatter(commandWording(index.path));
  try {
    return await job(index, { ...flags, db: undefined, json: undefined });
  } finally {
    await index.close();
  }
}

/**
 * Like `withIndex`, for a job that needs documents. If the file is a model with none, first tells the user
 * so.
 */
export function withDocuments<Flags extends IndexFlags, Result>(
  flags: Flags,
  job: (index: LatentIndex, options: Flags) => Result | Promise<Result>,
): Promise<Result> {
  return withIndex(flags, (index, options) => {
    if (index.isModel())
      notify(
        'This file is a model, with no documents. It answers terms, project and topics --raw, and "latent index --model" indexes documents in its space.',
      );
    return job(index, options);
  });
}

export interface SettingFlags
  extends
    IndexFlags,
    Pick<
      WriteOptions,
      | "dimensions"
      | "weighting"
      | "language"
      | "maxTerms"
      | "boilerplate"
      | "seed"
      | "threads"
      | "keepWords"
      | "wordVectors"
      | "synonyms"
    > {
  readonly searchField?: readonly string[];
  readonly stopwords?: string;
  readonly minDf?: number;
  readonly tol?: number;
}

export function threadsOption(): Option {
  return new Option(
    "--threads <n>",
    `threads to use (default: the cores, up to ${DEFAULT_MAX_THREADS})`,
  ).argParser(positiveInteger);
}

export function whereOption(): Option {
  return new Option(
    "--where <condition>",
    "keep documents whose metadata meets it: = != < <= > >= ~ !~, with AND, OR and brackets (repeatable)",
  ).argParser(repeated);
}

export function countOption(): Option {
  return new Option(
    "-n, --count <n>",
    "how many topics (default: the kept ones, else by the size of the corpus)",
  ).argParser(positiveInteger);
}

/**
 * Adds the flags for the model's settings. None has a Commander default, so that an omitted flag keeps the
 * index's stored value.
 */
export function addSettingFlags(command: Command): Command {
  const { weighting, minFrequency, maxTerms, tolerance, seed } = DEFAULT_SETTINGS;
  return command
    .option(
      "-k, --dimensions <n>",
      `latent dimensions (default: a third of the passages, up to ${MAX_DEFAULT_DIMENSIONS})`,
      positiveInteger,
    )
    .addOption(
      new Option("--weighting <name>", `how counts are weighted (default: ${weighting})`).choices(WEIGHTINGS),
    )
    .option(
      "--language <code>",
      "a code such as de; auto (default); or none, for no stemming and no stop words",
    )
    .option("--stopwords <file>", "more stop words, beside those of the language")
    .option("--keep-words <a,b>", "words to take off the stop list", commaList)
    .option(
      "--min-df <n>",
      `passages that must hold a term for it to join the model (default: ${minFrequency})`,
      positiveInteger,
    )
    .option("--max-terms <n>", `the most terms in the model (default: ${maxTerms})`, positiveInteger)
    .addOption(
      new Option(
        "--boilerplate <choice>",
        "whether repeated text, addresses and notices shape the model (default: omit)",
      ).choices(BOILERPLATE_CHOICES),
    )
    .option(
      "--tol <x>",
      `the solver's relative residual (default: ${tolerance.toExponential()})`,
      finiteNumber,
    )
    .option("--seed <n>", `the solver's seed (default: ${seed})`, naturalNumber)
    .addOption(threadsOption());
}

export function addKnowledgeFlags(command: Command): Command {
  return command
    .option(
      "--search-field <name[:weight]>",
      "metadata to search too, such as author:2 (repeatable); or none",
      repeated,
    )
    .option(
      "--word-vectors <file>",
      "word2vec, GloVe or fastText vectors as text; english (default); or none",
    )
    .option("--synonyms <file>", "your own synonyms, in Solr's format; or none");
}

export function addFieldFlags(command: Command): Command {
  return command
    .option("--id <field>", "the field or column that holds a record's id")
    .option("--title <field>", "the field or column that holds its title")
    .option("--text <field>", "a field or column that holds its text (repeatable)", repeated);
}

/**
 * Parses `name[:weight]`. A name may contain a colon, as og:title does, so only a number after the last colon
 * is a weight.
 */
function weightedField(typed: string): [name: string, weight: number] {
  const [, name = typed, weight = "1"] = /^(.+):(-?[\d.,]+)$/s.exec(typed) ?? [];
  return [name, Number(weight.replace(",", "."))];
}

export interface PageFlags extends IndexFlags, Omit<ListOptions, "facets"> {
  readonly facet?: string[];
}

export function addPageFlags(command: Command, what: string): Command {
  return command
    .option("-n, --limit <n>", `how many ${what} (default: ${DEFAULT_LIMIT})`, positiveInteger)
    .option("--offset <n>", `how many ${what} to pass over first`, naturalNumber)
    .addOption(whereOption())
    .option("--sort <field>", "order by this field, or by -field for descending", onlyOnce)
    .option("--facet <field>", "count the values of this field (repeatable)", repeated);
}

/**
 * Converts the flags of `addPageFlags` to library options. Throws if no document has a --facet or --sort
 * field: the library allows that, but on the command line it is probably a typing mistake.
 */
export function pageOptions<Flags extends PageFlags>(
  index: LatentIndex,
  { facet: facets = [], ...others }: Flags,
): Omit<Flags, "facet"> & Pick<ListOptions, "facets"> {
  for (const field of [...facets, ...(others.sort ? [sortedField(others.sort)] : [])])
    index.values(field, { limit: 1 });
  return { ...others, facets };
}

/** Converts the flags for the model's settings to the library's write options, and reads the --stopwords file. */
export async function writeOptions(flags: SettingFlags): Promise<WriteOptions> {
  const { searchField, stopwords, minDf, tol, ...others } = flags;
  const stopWords = stopwords === undefined ? undefined : await readWordList(stopwords);
  const searchFields =
    searchField && Object.fromEntries(searchField.filter((name) => name !== "none").map(weightedField));
  return { ...others, ...(searchFields && { searchFields }), stopWords, minFrequency: minDf, tolerance: tol };
}

export function addNeighbourFlags(command: Command, what: string): Command {
  return command
    .option("-n, --limit <n>", `how many ${what} (default: ${DEFAULT_LIMIT})`, positiveInteger)
    .option("--min-score <x>", "leave out lower scores", finiteNumber);
}
