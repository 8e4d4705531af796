// Runs spark-submit, which runs the glue, which runs driver.ts. This process only listens, and calls the job off.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { builtFile } from "../built-file.js";
import { invalidOption, LatentError } from "../errors.js";
import { mergeSettings } from "../indexing/settings.js";
import { mention, worded } from "../mentions.js";
import { DEFAULT_SETTINGS, SETTING_OPTIONS } from "../model/settings.js";
import { checkOptions, JOB_OPTIONS, oneOf, optionNames } from "../options.js";
import { toError } from "../workers/failure.js";
import { threadCount } from "../workers/threads.js";
import {
  buildName,
  EVENT,
  type Job,
  type JobEvent,
  reasonIn,
  SPARK_FORMATS,
  type SparkOptions,
  type SparkReport,
} from "./job.js";

const OPTIONS = {
  ...JOB_OPTIONS,
  ...SETTING_OPTIONS,
  ...optionNames("out", "master", "format", "submit", "onWarning", "id", "title", "text"),
};
/** A job that is called off has this long to take its output back. */
const GRACE_MILLISECONDS = 60_000;
const KEPT_LINES = 300;
const NO_RESOURCES = "Initial job has not accepted any resources";

const pathOf = (built: string): string => fileURLToPath(builtFile(built));

/**
 * Fits a model to JSON Lines or Parquet on Apache Spark, and writes it and each document's vector into a folder.
 * Unless it succeeds, it leaves nothing there.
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
    const args = [...(master === undefined ? [] : ["--master", master]), "--name", "latent", ...submit];
    const report = await follow([...args, pathOf("spark/glue/latent_job.py"), folder], options);
    return { ...report, warnings: report.warnings.map(worded) };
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

async function follow(
  args: readonly string[],
  { signal, onProgress, onWarning }: SparkOptions,
): Promise<SparkReport> {
  signal?.throwIfAborted();
  const { SPARK_HOME } = process.env;
  const program = SPARK_HOME ? join(SPARK_HOME, "bin", "spark-submit") : "spark-submit";
  // In a group of its own, a Ctrl+C does not reach it, and so the glue can tidy up. local-cluster asks for the Scala.
  const child = spawn(program, args, {
    detached: true,
    env: { SPARK_SCALA_VERSION: "2.13", ...process.env },
  });
  await once(child, "spawn").catch((cause: unknown) => {
    const message = `Cannot run ${program}. Install Apache Spark 4, and put spark-submit on the path or set SPARK_HOME.`;
    throw new LatentError("NOT_INSTALLED", message, { cause });
  });
  const killAll = (): void => {
    try {
      process.kill(-(child.pid as number), "SIGKILL");
    } catch {
      // None is left.
    }
  };
  const log: string[] = [];
  let [latest, timer, isWaiting] = [] as [JobEvent?, NodeJS.Timeout?, boolean?];
  const callOff = (): void => {
    child.stdin.destroy();
    timer ??= setTimeout(killAll, latest ? GRACE_MILLISECONDS : 0);
  };
  const hear = (line: string): void => {
    if (line.startsWith(EVENT)) {
      latest = JSON.parse(line.slice(EVENT.length)) as JobEvent;
      if ("progress" in latest) onProgress?.(latest.progress);
      // The JVM does not end while the glue is reading its input.
      else callOff();
    } else if (!line.includes(" INFO ") && log.push(line) > KEPT_LINES) log.shift();
    if (isWaiting || !line.includes(NO_RESOURCES)) return;
    isWaiting = true;
    onWarning?.(
      "Spark is waiting for an executor. Check that the master has workers, with the memory and the cores that the job asks for.",
    );
  };
  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on("line", hear);
  signal?.addEventListener("abort", callOff);
  if (signal?.aborted) callOff();
  child.once("exit", killAll);
  await once(child, "close");
  clearTimeout(timer);
  signal?.removeEventListener("abort", callOff);

  if (latest && "report" in latest) return latest.report;
  signal?.throwIfAborted();
  if (latest && "failure" in latest) throw toError(latest.failure);
  const reason = reasonIn(log.join("\n"));
  if (latest) throw new LatentError("SPARK_FAILED", `The job has ended early: ${reason}`);
  const needs = "It needs Java 17 or later, Python 3.10 or later, and a master that it can reach";
  throw new LatentError("SPARK_FAILED", `Spark did not start. ${needs}. It said:\n${reason}`);
}
