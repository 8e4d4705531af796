import type { Worker, WorkerOptions } from "node:worker_threads";
import { builtFile } from "../built-file.js";
import { wholeNumber } from "../options.js";

/** Past this, the products are bound by memory and more threads only cost space. */
export const DEFAULT_MOST_THREADS = 8;
const MOST_THREADS = 64;
/** A worker's data is mostly outside JavaScript's heap, so a small nursery serves it. */
const YOUNG_MEBIBYTES = 12;
/** The address space that it reserves for compiled JavaScript, which counts against `ulimit -v`. */
const CODE_MEBIBYTES = 64;

/** The threads that a job may use, the calling one included. */
export function threadCount(requested: number | undefined): number {
  if (requested === undefined)
    return Math.min(process.getBuiltinModule("node:os").availableParallelism(), DEFAULT_MOST_THREADS);
  return Math.min(wholeNumber("threads", requested), MOST_THREADS);
}

/** Starts a script of dist/ on a thread. The host program's Node flags, such as --input-type, are not for it. */
export function startWorker(
  script: string,
  options: Pick<WorkerOptions, "workerData" | "transferList" | "stdin">,
): Worker {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  return new Worker(builtFile(script), {
    ...options,
    execArgv: [],
    // A worker prints nothing. Passing its streams on would make this process's pipes non-blocking.
    stdout: true,
    stderr: true,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MEBIBYTES, codeRangeSizeMb: CODE_MEBIBYTES },
  });
}
