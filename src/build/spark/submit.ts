// The entry point of a fit on Spark. It runs spark-submit on the Python in glue/, which in turn starts
// cli/spark-driver.ts.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { builtFile } from "../../built-file.js";
import { invalidOption } from "../../errors.js";
import { mention, formatMentions } from "../../mentions.js";
import { DEFAULT_SETTINGS, SETTING_OPTIONS } from "../../model/settings.js";
import { checkOptions, JOB_OPTIONS, oneOf, optionNames } from "../../options.js";
import { threadCount } from "../../workers/threads.js";
import { mergeSettings } from "../settings.js";
import { superviseSubmit } from "./supervise.js";
import { buildName, type Job, SPARK_FORMATS, type SparkOptions, type SparkReport } from "./job.js";

const OPTIONS = {
  ...JOB_OPTIONS,
  ...SETTING_OPTIONS,
  ...optionNames("out", "master", "format", "submit", "onWarning", "id", "title", "text"),
};

const pathOf = (built: string): string => fileURLToPath(builtFile(built));

/**
 * Fits a model to a corpus of JSON Lines or Parquet on Apache Spark. Writes the model (`model.db`) and each
 * document's vector (`documents/`) into the folder `options.out`. A job that fails removes what it wrote.
 *
 * @param inputs - Files, folders or globs, on any storage that Spark can read.
 * @param options - The output folder, the cluster and the settings of the model.
 * @returns The size of the model, the solver's timings and the paths that were written.
 * @throws A `LatentError` with the code `NOT_INSTALLED` if spark-submit is missing or an executor cannot run
 * this build of Latent, `UNWRITABLE` if the output folder is not empty, or `SPARK_FAILED` if Spark gives up.
 * Bad options or data give `INVALID_OPTION`, `UNREADABLE`, `INVALID_INPUT`, `DUPLICATE_ID`, `EMPTY_CORPUS` or
 * `LIMIT_EXCEEDED`.
 */
export async function fitOnSpark(
  inputs: string | readonly string[],
  options: SparkOptions,
): Promise<SparkReport> {
  const job = jobFor([inputs].flat(), checkOptions(options, OPTIONS));
  const folder = await mkdtemp(join(tmpdir(), "latent-spark-"));
  try {
    await writeFile(join(folder, "job.json"), JSON.stringify(job));
    const { master, submit = [] } = options;
    const args = [
      ...(master === undefined ? [] : ["--conf", `spark.master=${master}`]),
      "--name",
      "latent",
      ...submit,
    ];
    const report = await superviseSubmit([...args, pathOf("spark/glue/latent_job.py"), folder], options);
    return { ...report, warnings: report.warnings.map(formatMentions) };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function jobFor(inputs: readonly string[], options: SparkOptions): Job {
  const { out, format, threads, id, title, text, submit = [] } = options;
  if (inputs.length === 0) throw invalidOption("Name the files or the folder to fit the model to.");
  if (typeof out !== "string" || out === "") throw invalidOption(`${mention("out")} must name a folder.`);
  if (format !== undefined) oneOf("format", format, SPARK_FORMATS);
  if (/deploy-?mode[= ]cluster/i.test(submit.join(" ")))
    throw invalidOption("The solver runs on this machine, so Spark's deploy mode must be client.");
  return {
    ...{ inputs, out, format, threads: threadCount(threads) },
    settings: mergeSettings(DEFAULT_SETTINGS, options),
    fields: { id, title, text: text && [text].flat() },
    driver: [process.execPath, pathOf("spark-driver.cjs")],
    command: [process.execPath, pathOf("latent.cjs")],
    build: buildName(),
  };
}
