// Supervises one run of spark-submit: reads its output, cancels it if necessary, and makes sure that none of
// its processes survives.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { invalidOption, LatentError } from "../../errors.js";
import { toError } from "../../workers/failure.js";
import { EVENT, type JobEvent, type SparkOptions, type SparkReport } from "./job.js";
import { waitWarningIn, isDiagnostic, failureReasonIn, unknownOptionIn } from "./log.js";

/** The time that a cancelled or finished job gets to clean up its output and exit before it is killed. */
const GRACE_MILLISECONDS = 60_000;
const MAX_LOG_LINES = 300;
const REQUIREMENTS =
  "It needs Java 17 or later, Python 3.10 or later with NumPy and PyArrow, and a master that it can reach.";

/**
 * Starts spark-submit in its own process group, so that Ctrl+C does not kill it before glue/latent_job.py can
 * clean up.
 */
async function start(args: readonly string[]): Promise<ChildProcessWithoutNullStreams> {
  const { SPARK_HOME } = process.env;
  const program = SPARK_HOME ? join(SPARK_HOME, "bin", "spark-submit") : "spark-submit";
  // A local-cluster master must be told the Scala version, and Spark 4 supports only 2.13. The JVM decodes
  // file names by the locale, and skips non-ASCII names unless the locale is UTF-8.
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
    // The process group has already exited.
  }
}

/**
 * Deletes a failed job's output, which `JobEvent.claimed` lists, if it is on the local file system.
 * glue/latent_job.py normally does this through the JVM, but cannot if the JVM has died.
 */
async function removeOutput(claimed: readonly string[]): Promise<void> {
  const [partial, documents, model, folder] = claimed.map((uri) => /^file:(\/[^]*)/.exec(uri)?.[1]);
  for (const path of [partial, documents, model]) if (path) await rm(path, { recursive: true, force: true });
  // `rmdir` leaves the folder in place if someone else has put a file in it.
  if (folder) await rmdir(folder).catch(() => undefined);
}

/**
 * Runs spark-submit with `args`, and resolves with the job's report. If the job fails, removes its output and
 * rejects.
 */
export async function superviseSubmit(args: readonly string[], options: SparkOptions): Promise<SparkReport> {
  const { onProgress, onWarning } = options;
  options.signal?.throwIfAborted();
  const child = await start(args);
  const stop = new AbortController();
  const log = [] as string[];
  let state: JobEvent | undefined;
  let timer: NodeJS.Timeout | undefined;
  let lastWarning: string | undefined;
  // Closing spark-submit's standard input tells glue/latent_job.py to stop. That script blocks on reading the
  // input through the JVM, so the JVM cannot exit until it is closed.
  const shutDown = (): void => {
    child.stdin.destroy();
    timer ??= setTimeout(killGroup, state ? GRACE_MILLISECONDS : 0, child);
  };
  const onLine = (line: string): void => {
    if (line.startsWith(EVENT)) {
      const event = JSON.parse(line.slice(EVENT.length)) as JobEvent;
      state = { ...state, ...event, claimed: state?.claimed ?? event.claimed };
      if (event.progress) onProgress?.(event.progress);
      if (event.report ?? event.failure) shutDown();
    } else if (isDiagnostic(line)) {
      log.push(line);
      if (log.length > MAX_LOG_LINES) log.shift();
    }
    const warning = waitWarningIn(line);
    if (warning !== undefined && warning !== lastWarning) {
      lastWarning = warning;
      onWarning?.(warning);
    }
  };
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (line) => {
      try {
        onLine(line);
      } catch (error) {
        stop.abort(error);
      }
    });
  }
  const abort = (): void => stop.abort(options.signal?.reason);
  stop.signal.addEventListener("abort", shutDown);
  options.signal?.addEventListener("abort", abort);
  if (options.signal?.aborted) abort();
  child.once("exit", () => killGroup(child));
  await once(child, "close");
  clearTimeout(timer);
  options.signal?.removeEventListener("abort", abort);

  if (state?.report) return state.report;
  await removeOutput(state?.claimed ?? []);
  stop.signal.throwIfAborted();
  if (state?.failure) throw toError(state.failure);
  const logText = log.join("\n");
  const unknown = unknownOptionIn(logText);
  if (unknown !== undefined)
    throw invalidOption(`Neither Latent nor spark-submit has the option ${unknown}.`);
  const reason =
    (child.signalCode ? "" : failureReasonIn(logText)) ||
    `it has ended with ${child.signalCode ?? `status ${child.exitCode}`}.`;
  throw new LatentError(
    "SPARK_FAILED",
    state ? `Spark has failed: ${reason}` : `Spark did not start: ${reason}\n${REQUIREMENTS}`,
  );
}
