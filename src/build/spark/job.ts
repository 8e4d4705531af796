// The types and constants of a Spark job that `fitOnSpark`, the driver and the executors share.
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

/**
 * The fields of a record that supply its id, title and text. Any that is omitted is chosen from the first
 * records.
 */
export type FieldOptions = Pick<RecordOptions, "id" | "title" | "text">;

/** The options of `fitOnSpark`. Here `threads` applies only to the SVD solver, which runs on this machine. */
export interface SparkOptions extends JobOptions, Partial<Settings>, FieldOptions {
  /**
   * The folder to write the model and the vectors to. It must be new or empty, and may be on any storage that
   * Spark can write.
   */
  readonly out: string;
  /**
   * The Spark master URL, such as "spark://host:7077" or "local[4]". Default: the one in Spark's own
   * configuration.
   */
  readonly master?: string;
  /**
   * The format of the input files. Default: Parquet if any file's name ends in `.parquet`, and otherwise JSON
   * Lines.
   */
  readonly format?: (typeof SPARK_FORMATS)[number];
  /** Extra arguments for spark-submit, such as `["--executor-memory", "4g"]`. */
  readonly submit?: readonly string[];
  /** Called with a message as soon as the job is found to be waiting for its master or for an executor. */
  readonly onWarning?: (message: string) => void;
}

/**
 * The result of `fitOnSpark`: the size of the fitted model, the time that it took and the paths that were
 * written.
 */
export interface SparkReport {
  /** The number of documents in the corpus. */
  readonly documents: number;
  /** The number of terms in the model. */
  readonly terms: number;
  /** The number of non-zero entries in the weighted document–term matrix. */
  readonly entries: number;
  /** The number of latent dimensions in the model. */
  readonly dimensions: number;
  /** The singular values, largest first. There is one for each dimension. */
  readonly singularValues: number[];
  /** The method that the SVD solver used, and the accuracy that it reached. */
  readonly convergence: Convergence;
  /** The code of the corpus's language, as given or detected, such as "en". */
  readonly language: string;
  /**
   * The fields that were used as each record's id, title and text. They are chosen once, from the first
   * records.
   */
  readonly fields: FieldChoice;
  /** The repeated text that was left out of the model. It is absent if there was none. */
  readonly boilerplate?: BoilerplateReport;
  /**
   * The number of matrix products that the solver requested from the cluster. Each is one round of Spark
   * tasks.
   */
  readonly rounds: number;
  /** The total time spent waiting for the cluster's matrix products, in seconds. */
  readonly roundSeconds: number;
  /** The total time of the SVD in seconds, including `roundSeconds`. */
  readonly solveSeconds: number;
  /**
   * The paths that were written: the model file, and then the folder of Parquet files with the document
   * vectors.
   */
  readonly files: string[];
  /** Messages about the fit, such as that the model has fewer dimensions than were requested. */
  readonly warnings: string[];
}

/** The contents of job.json, which describes a job to glue/latent_job.py and to the driver. */
export interface Job extends Pick<SparkOptions, "out" | "format" | "threads"> {
  readonly inputs: readonly string[];
  readonly settings: Settings;
  readonly fields: FieldOptions;
  /** The command line with which glue/latent_job.py starts the driver (cli/spark-driver.ts). */
  readonly driver: readonly string[];
  /**
   * The command line that starts Latent on this machine. An executor can use it if the same paths exist
   * there.
   */
  readonly command: readonly string[];
  /** The driver's `buildName()`, which every executor must match. */
  readonly build: string;
}

/**
 * A message from the driver to `fitOnSpark`, which reads it from spark-submit's output. It is printed as JSON
 * on a line that starts with `EVENT`.
 */
export interface JobEvent {
  readonly progress?: Progress;
  /**
   * The paths to delete if the job fails: `_partial`, `documents` and `model.db`, and then their folder if
   * the job created it.
   */
  readonly claimed?: readonly string[];
  /** The result of a successful job. The last event has either this or `failure`. */
  readonly report?: SparkReport;
  readonly failure?: Failure;
}
export const EVENT = "latent-event ";

export const EXECUTOR_NEEDS =
  "Each executor needs Node and this same build of Latent, and a Python with NumPy and PyArrow. If `latent` is not on its path, pass --conf spark.executorEnv.LATENT_COMMAND=<how to run it>.";

/**
 * Returns a string that identifies this build of Latent: its version, and a hash of the code that an executor
 * runs.
 */
export function buildName(): string {
  const digest = createHash("sha256");
  for (const file of ["spark-executor.cjs", "kernels.wasm"]) digest.update(readFileSync(builtFile(file)));
  return `${packageVersion()}+${digest.digest("hex").slice(0, 8)}`;
}
