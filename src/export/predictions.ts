// Predicts a metadata field by classification or regression, and optionally writes the predictions to a CSV
// file.
import { opening } from "../corpus/hits/snippet.js";
import type { Snapshot, Source } from "../corpus/snapshot.js";
import { listedTitle } from "../model/reader.js";
import { checkOptions, optionNames } from "../options.js";
import type { CsvCell } from "../outputs/csv.js";
import { writeChunks } from "../outputs/file.js";
import { type Classification, classify } from "../predict/classify.js";
import { type RegressionOptions, score, type Scoring } from "../predict/score.js";
import type { JobOptions } from "../progress.js";
import { guardOutput, tableOf, wholeIfShort } from "./table.js";

/** The options for predicting the labels of a field with `classify`. */
export interface ClassifyOptions extends Pick<JobOptions, "threads" | "onProgress"> {
  /** The path of a `.csv` file to which the predictions are also written. */
  readonly out?: string;
}

/** The options for predicting a numeric field with `score`. */
export type ScoreOptions = ClassifyOptions & RegressionOptions;

const OPTIONS = optionNames("out", "threads", "onProgress");

/**
 * Runs `predict`, and writes a CSV file if `out` is given. Each row has a document's id, title and excerpt,
 * and then the given `columns` of its prediction.
 */
async function predictTo<
  Column extends string,
  Result extends { predictions: ({ id: string } & Partial<Record<Column, string | number | true>>)[] },
>(
  { read, inputs, signal }: Source,
  out: string | undefined,
  columns: readonly Column[],
  predict: (snapshot: Snapshot) => Result,
): Promise<Result> {
  await guardOutput(["out", ".csv"], out, inputs);
  const { result, rows } = read((snapshot) => {
    const found = predict(snapshot);
    const cells = (out === undefined ? [] : found.predictions).map((prediction) => {
      const document = snapshot.document(prediction.id);
      const documentCells = [
        document.id,
        listedTitle(snapshot.reader, document),
        wholeIfShort(document.text, opening),
      ];
      return [
        ...documentCells,
        ...columns.map((column): CsvCell =>
          prediction[column] === true ? "yes" : ((prediction[column] as CsvCell | undefined) ?? null),
        ),
      ];
    });
    return { result: found, rows: cells };
  });
  if (out !== undefined)
    await writeChunks(out, tableOf(["id", "title", "excerpt", ...columns], rows).chunks, signal);
  return result;
}

export function classifyTo(source: Source, field: string, options: ClassifyOptions): Promise<Classification> {
  const { out } = checkOptions(options, OPTIONS);
  return predictTo(source, out, ["label", "confidence"], (snapshot) => classify(snapshot, field, options));
}

export function scoreTo(source: Source, field: string, options: ScoreOptions): Promise<Scoring> {
  const { out } = checkOptions(options, { ...OPTIONS, ...optionNames("where") });
  return predictTo(source, out, ["value", "guess"], (snapshot) => score(snapshot, field, options));
}
