// What the command, the driver and the executors have in common.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { BoilerplateReport } from "../../boilerplate/subtraction.js";
import { builtFile } from "../../built-file.js";
import type { Convergence } from "../../linalg/svd/options.js";
import type { Settings } from "../../model/settings.js";
import type { JobOptions, Progress } from "../../progress.js";
import type { FieldChoice, RecordOptions } from "../../sources/records/types.js";
import { packageVersion } from "../../version.js";
import type { Failure } from "../../workers/failure.js";

export const SPARK_FORMATS = ["jsonl", "parquet"] as const;

export type FieldOptions = Pick<RecordOptions, "id" | "title" | "text">;

/** `threads` are those of the solver, on the driver. */
export interface SparkOptions extends JobOptions, Partial<Settings>, FieldOptions {
  /** A new or empty folder, on any storage that Spark writes. */
  readonly out: string;
  /** Such as "spark://host:7077" or "local[4]". By default, that of Spark's own configuration. */
  readonly master?: string;
  /** By default Parquet if a file's name ends so, and else JSON Lines. */
  readonly format?: (typeof SPARK_FORMATS)[number];
  /** Further arguments for spark-submit, such as ["--executor-memory", "4g"]. */
  readonly submit?: readonly string[];
  /** Told at once if the job is waiting for something. */
  readonly onWarning?: (message: string) => void;
}

export interface SparkReport {
  readonly documents: number;
  /** Those of the model, and the non-zero entries of its matrix. */
  readonly terms: number;
  readonly entries: number;
  readonly dimensions: number;
  readonly singularValues: number[];
  readonly convergence: Convergence;
  readonly language: string;
  /** The fields that were taken from the first records. */
  readonly fields: FieldChoice;
  readonly boilerplate?: BoilerplateReport;
  /** The products that the solver asked of the cluster, and the seconds that they took. Then its seconds in all. */
  readonly rounds: number;
  readonly roundSeconds: number;
  readonly solveSeconds: number;
  /** The model, and the folder of Parquet files. */
  readonly files: string[];
  readonly warnings: string[];
}

/** What job.json holds. */
export interface Job extends Pick<SparkOptions, "out" | "format" | "threads"> {
  readonly inputs: readonly string[];
  readonly settings: Settings;
  readonly fields: FieldOptions;
  /** How the glue starts the driver; how it may start Latent on an executor; and the build that must answer there. */
  readonly driver: readonly string[];
  readonly command: readonly string[];
  readonly build: string;
}

/** The driver prints each on a line that starts with `EVENT`, and Spark passes that on to the command. */
export interface JobEvent {
  readonly progress?: Progress;
  /** The three paths that it may write, and then their folder if the job has made it. */
  readonly claimed?: readonly string[];
  /** One of these comes last. */
  readonly report?: SparkReport;
  readonly failure?: Failure;
}
export const EVENT = "latent-event ";

export const EXECUTOR_NEEDS =
  "Each executor needs Node and this same build of Latent, and a Python with NumPy and PyArrow. If `latent` is not on its path, pass --conf spark.executorEnv.LATENT_COMMAND=<how to run it>.";

/** The version, and a digest of the code that an executor runs. */
export function buildName(): string {
  const digest = createHash("sha256");
  for (const file of ["spark-executor.cjs", "kernels.wasm"]) digest.update(readFileSync(builtFile(file)));
  return `${packageVersion()}+${digest.digest("hex").slice(0, 8)}`;
}
