// Gathers the pairs that a comparison asks for, and writes their scores to a file.
import { hasWords } from "../text/outline.js";
import { comparePairs, type Comparison, type Pair } from "../compare/compare.js";
import type { Source } from "../corpus/snapshot.js";
import { invalidInput, invalidOption, pastLimit } from "../errors.js";
import { mention } from "../mentions.js";
import { checkOptions, optionNames, refuse, stringList } from "../options.js";
import { writeChunks } from "../outputs/file.js";
import type { JobOptions } from "../progress.js";
import type { PairTable } from "../sources/pairs.js";
import { splitSentences } from "../text/sentences.js";
import { guardOutput, tableOf } from "./table.js";

const MOST_PAIRS = 1_000_000;
const OWN_COLUMNS = ["a", "b", "cosine", "similarity"];

/**
 * With a list of texts, the first is compared with each other one. `pairs` are given outright or in a table.
 * With `sentences`, each sentence of a text or a document file is compared with the next.
 */
export type Compared =
  | readonly string[]
  | { readonly pairs: readonly Pair[] | { readonly file: string } }
  | { readonly sentences: string | { readonly file: string } };

export interface CompareOptions extends Pick<JobOptions, "onProgress"> {
  /** Every text of the list is compared with every later one. */
  readonly matrix?: boolean;
  /** The strings are the ids of documents, and not texts. */
  readonly ids?: boolean;
  /** These are the two columns of a table of pairs that hold the texts. */
  readonly columns?: readonly string[];
  /** The pairs and their scores are also written to this CSV file. */
  readonly out?: string;
}

type Gathered = { readonly pairs: readonly Pair[] } & Partial<Omit<PairTable, "pairs">>;

function checkCount(pairs: number): void {
  if (pairs > MOST_PAIRS)
    throw pastLimit(
      `One comparison takes at most ${MOST_PAIRS} pairs. Split it, or use ${mention("related()")} to find each document's nearest.`,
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
  // A heading is no sentence, and it ends a paragraph.
  const { text } = content;
  const outline = content.outline.filter(hasWords);
  return [0, ...outline.map(({ end }) => end)]
    .map((from, i) => text.slice(from, outline[i]?.start))
    .join("\n\n");
}

async function gather(compared: Compared, options: CompareOptions): Promise<Gathered> {
  if (fileOf(compared) === undefined || "sentences" in compared)
    refuse(options, ["columns"], "is for a table of pairs only");
  if (isTextList(compared)) {
    const { length } = compared;
    if (length < 2) throw invalidOption("Give at least two texts to compare.");
    checkCount(options.matrix ? (length * (length - 1)) / 2 : length - 1);
    const firsts = options.matrix ? compared : compared.slice(0, 1);
    return { pairs: firsts.flatMap((a, i) => compared.slice(i + 1).map((b) => [a, b] as const)) };
  }
  refuse(options, ["matrix"], "is for a list of texts only");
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
  refuse(options, ["ids"], "is not for sentences");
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
      OWN_COLUMNS.includes(name.toLowerCase()) ? `table.${name}` : name,
    );
    const rows = result.pairs.map(({ a, b, cosine, similarity }, i) => [
      a,
      b,
      cosine,
      similarity,
      ...(otherCells[i] ?? []),
    ]);
    await writeChunks(out, tableOf([...OWN_COLUMNS, ...others], rows).chunks, signal);
  }
  return { ...result, warnings: [...warnings, ...result.warnings] };
}
