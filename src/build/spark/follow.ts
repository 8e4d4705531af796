// Sees one run of spark-submit through: listens to it, calls it off if need be, and leaves none of its processes.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { invalidOption, LatentError } from "../../errors.js";
import { toError } from "../../workers/failure.js";
import { EVENT, type JobEvent, type SparkOptions, type SparkReport } from "./job.js";
import { delayIn, isTelling, reasonIn, unknownOptionIn } from "./log.js";

/** A job that is called off has this long to take its output back. */
const GRACE_MILLISECONDS = 60_000;
const KEPT_LINES = 300;
const NEEDS =
  "It needs Java 17 or later, Python 3.10 or later with NumPy and PyArrow, and a master that it can reach.";

/** In a process group of its own, where a Ctrl+C does not reach it, so that the glue can tidy up. */
async function start(args: readonly string[]): Promise<ChildProcessWithoutNullStreams> {
  const { SPARK_HOME } = process.env;
  const program = SPARK_HOME ? join(SPARK_HOME, "bin", "spark-submit") : "spark-submit";
  // A local-cluster master has to be told the version of Scala, of which Spark 4 has only one.
  // The JVM decodes file names by the locale, and under one that is not UTF-8 it skips those that are not ASCII.
  const child = spawn(program, args, {
    detached: true,
    env: { SPARK_SCALA_VERSION: "2.13", ...process.env, LC_ALL: "C.UTF-8" },
  });
  await once(child, "spawn").catch((cause: unknown) => {
    const message = `Cannot run ${program}. Install Apache Spark 4, and put spark-submit on the path or set SPARK_HOME.`;
    throw new LatentError("NOT_INSTALLED", message, { cause });
  });
  return child;
}

function killGroup({ pid }: ChildProcessWithoutNullStreams): void {
  try {
    process.kill(-(pid as number), "SIGKILL");
  } catch {
    // None is left.
  }
}

/** The glue removes its output through the JVM. If that has died, what lies on this machine can still be reached. */
async function takeBack(claimed: readonly string[]): Promise<void> {
  const [partial, documents, model, folder] = claimed.map((uri) => /^file:(\/[^]*)/.exec(uri)?.[1]);
  for (const path of [partial, documents, model]) if (path) await rm(path, { recursive: true, force: true });
  // It stays if someone has put anything else there.
  if (folder) await rmdir(folder).catch(() => undefined);
}

export async function follow(args: readonly string[], options: SparkOptions): Promise<SparkReport> {
  const { onProgress, onWarning } = options;
  options.signal?.throwIfAborted();
  const child = await start(args);
  const stop = new AbortController();
  const log = [] as string[];
  let [told, timer, delay] = [] as [JobEvent?, NodeJS.Timeout?, string?];
  // The glue reads this input, and the JVM does not end before it closes.
  const letGo = (): void => {
    child.stdin.destroy();
    timer ??= setTimeout(killGroup, told ? GRACE_MILLISECONDS : 0, child);
  };
  const hear = (line: string): void => {
    if (line.startsWith(EVENT)) {
      const event = JSON.parse(line.slice(EVENT.length)) as JobEvent;
      told = { ...told, ...event, claimed: told?.claimed ?? event.claimed };
      if (event.progress) onProgress?.(event.progress);
      if (event.report ?? event.failure) letGo();
    } else if (isTelling(line) && log.push(line) > KEPT_LINES) log.shift();
    const cause = delayIn(line);
    if (cause !== undefined && cause !== delay) onWarning?.((delay = cause));
  };
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (line) => {
      try {
        hear(line);
      } catch (error) {
        stop.abort(error);
      }
    });
  }
  const abort = (): void => stop.abort(options.signal?.reason);
  stop.signal.addEventListener("abort", letGo);
  options.signal?.addEventListener("abort", abort);
  if (options.signal?.aborted) abort();
  child.once("exit", () => killGroup(child));
  await once(child, "close");
  clearTimeout(timer);
  options.signal?.removeEventListener("abort", abort);

  if (told?.report) return told.report;
  await takeBack(told?.claimed ?? []);
  stop.signal.throwIfAborted();
  if (told?.failure) throw toError(told.failure);
  const said = log.join("\n");
  const unknown = unknownOptionIn(said);
  if (unknown !== undefined)
    throw invalidOption(`Neither Latent nor spark-submit has the option ${unknown}.`);
  const reason =
    (child.signalCode ? "" : reasonIn(said)) ||
    `it has ended with ${child.signalCode ?? `status ${child.exitCode}`}.`;
  throw new LatentError(
    "SPARK_FAILED",
    told ? `Spark has failed: ${reason}` : `Spark did not start: ${reason}\n${NEEDS}`,
  );
}
