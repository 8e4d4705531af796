// Collects the pairs of texts to compare, scores them, and optionally writes the scores to a CSV file.
import { hasWords } from "../text/outline.js";
import { comparePairs, type Comparison, type Pair } from "../compare/compare.js";
import type { Source } from "../corpus/snapshot.js";
import { invalidInput, invalidOption, limitExceeded } from "../errors.js";
import { mention } from "../mentions.js";
import { checkOptions, optionNames, rejectOptions, stringList } from "../options.js";
import { writeChunks } from "../outputs/file.js";
import type { JobOptions } from "../progress.js";
import type { PairTable } from "../sources/pairs.js";
import { splitSentences } from "../text/sentences.js";
import { guardOutput, tableOf } from "./table.js";

const MAX_PAIRS = 1_000_000;
const RESULT_COLUMNS = ["a", "b", "cosine", "similarity"];

/**
 * The texts to compare, in one of three forms. With a list of texts, the first is compared with each of the
 * others. With `pairs`, the two texts of each pair are compared. With `sentences`, each sentence is compared
 * with the next.
 */
export type Compared =
  | readonly string[]
  | {
      /** The pairs of texts to compare, given directly or as a table in a file. */
      readonly pairs:
        | readonly Pair[]
        | {
            /** The path of a table, such as a CSV file, with one pair in each row. */
            readonly file: string;
          };
    }
  | {
      /** A text, or a document file, in which each sentence is compared with the next. */
      readonly sentences:
        | string
        | {
            /** The path of a document file, or "-" for standard input. */
            readonly file: string;
          };
    };

/** The options for comparing texts or documents. */
export interface CompareOptions extends Pick<JobOptions, "onProgress"> {
  /**
   * If true, every text in a list is compared with every later one, instead of only the first with the rest.
   * Default false.
   */
  readonly matrix?: boolean;
  /** If true, the strings are the ids of indexed documents rather than texts. Default false. */
  readonly ids?: boolean;
  /**
   * The names of the two columns that contain the texts, in a file of pairs. Default: `a` and `b`, or else
   * the first two columns after any id column.
   */
  readonly columns?: readonly string[];
  /** The path of a `.csv` file to which the pairs and their scores are also written. */
  readonly out?: string;
}

type Gathered = { readonly pairs: readonly Pair[] } & Partial<Omit<PairTable, "pairs">>;

function checkCount(pairs: number): void {
  if (pairs > MAX_PAIRS)
    throw limitExceeded(
      `One comparison takes at most ${MAX_PAIRS} pairs. Split it, or use ${mention("related()")} to find each document's nearest.`,
    );
}

const isTextList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === "string");

function fileOf(compared: Compared): string | undefined {
  const [given] = Object.values(compared ?? {}) as ({ file?: unknown } | undefined)[];
  return typeof given?.file === "string" ? given.file : undefined;
}

async function textOf(file: string): Promise<string> {
  if (file === "-") return (await import("../sources/decode.js")).readStdinText();
  const content = await (await import("../sources/document.js")).readDocument(file, {});
  if (!content) throw invalidInput(`${file} holds records, and not one text.`);
  // Replace each heading with a paragraph break, because a heading is not a sentence.
  const { text } = content;
  const outline = content.outline.filter(hasWords);
  return [0, ...outline.map(({ end }) => end)]
    .map((from, i) => text.slice(from, outline[i]?.start))
    .join("\n\n");
}

async function gather(compared: Compared, options: CompareOptions): Promise<Gathered> {
  if (fileOf(compared) === undefined || "sentences" in compared)
    rejectOptions(options, ["columns"], "is for a table of pairs only");
  if (isTextList(compared)) {
    const { length } = compared;
    if (length < 2) throw invalidOption("Give at least two texts to compare.");
    checkCount(options.matrix ? (length * (length - 1)) / 2 : length - 1);
    const firsts = options.matrix ? compared : compared.slice(0, 1);
    return { pairs: firsts.flatMap((a, i) => compared.slice(i + 1).map((b) => [a, b] as const)) };
  }
  rejectOptions(options, ["matrix"], "is for a list of texts only");
  const { pairs, sentences } = (compared ?? {}) as Record<string, unknown>;
  const file = fileOf(compared);
  if (pairs && file !== undefined)
    return (await import("../sources/pairs.js")).readPairs(
      file,
      options.columns && stringList("columns", options.columns),
      checkCount,
    );
  if (Array.isArray(pairs) && pairs.every((pair) => isTextList(pair) && pair.length === 2))
    return { pairs: pairs as Pair[] };
  if (pairs || (typeof sentences !== "string" && file === undefined))
    throw invalidOption("Give a list of texts, { pairs } or { sentences } to compare.");
  rejectOptions(options, ["ids"], "is not for sentences");
  const all = splitSentences(file === undefined ? (sentences as string) : await textOf(file));
  if (all.length < 2) throw invalidInput(`${file ?? "The text"} has fewer than two sentences.`);
  return { pairs: all.slice(1).map((sentence, i) => [all[i], sentence]) };
}

export async function compareTo(
  { read, inputs, signal }: Source,
  compared: Compared,
  options: CompareOptions,
): Promise<Comparison> {
  const { out } = checkOptions(options, optionNames("matrix", "ids", "columns", "out", "onProgress"));
  await guardOutput(["out", ".csv"], out, [...inputs, fileOf(compared)]);
  const { pairs, otherColumns = [], otherCells = [], warnings = [] } = await gather(compared, options);
  checkCount(pairs.length);
  const result = read((snapshot) => comparePairs(snapshot, pairs, options));
  if (out !== undefined) {
    const others = otherColumns.map((name) =>
      RESULT_COLUMNS.includes(name.toLowerCase()) ? `table.${name}` : name,
    );
    const rows = result.pairs.map(({ a, b, cosine, similarity }, i) => [
      a,
      b,
      cosine,
      similarity,
      ...(otherCells[i] ?? []),
    ]);
    await writeChunks(out, tableOf([...RESULT_COLUMNS, ...others], rows).chunks, signal);
  }
  return { ...result, warnings: [...warnings, ...result.warnings] };
}
