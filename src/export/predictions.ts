import { extname } from "node:path";
import type { Source } from "../corpus/snapshot.js";
import { invalidOption } from "../errors.js";
import { mention } from "../mentions.js";
import { checkOptions, optionNames } from "../options.js";
import { guardOutputs, writeChunks } from "../outputs/file.js";
import { type Classification, classify } from "../predict/classify.js";
import type { JobOptions } from "../progress.js";
import { predictionTable } from "./topic-table.js";

export interface ClassifyOptions extends Pick<JobOptions, "threads" | "onProgress"> {
  /** A CSV file to write the predictions to. */
  readonly out?: string;
}

export async function classifyTo(
  { read, inputs, signal }: Source,
  field: string,
  options: ClassifyOptions,
): Promise<Classification> {
  const { out } = checkOptions(options, optionNames("out", "threads", "onProgress"));
  if (out !== undefined && extname(out).toLowerCase() !== ".csv")
    throw invalidOption(`${mention("out")} must name a .csv file.`, { option: "out" });
  await guardOutputs([out], inputs);
  const { result, table } = read((snapshot) => {
    const found = classify(snapshot, field, options);
    return {
      result: found,
      table: out === undefined ? undefined : predictionTable(snapshot, found.predictions),
    };
  });
  if (table) await writeChunks(out as string, table.chunks, signal);
  return result;
}
