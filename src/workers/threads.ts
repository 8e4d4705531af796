import type { Worker, WorkerOptions } from "node:worker_threads";
import { builtFile } from "../built-file.js";
import { wholeNumber } from "../options.js";

/**
 * The maximum number of threads used by default. Beyond it, the matrix products are limited by memory
 * bandwidth, and more threads only use more memory.
 */
export const DEFAULT_MAX_THREADS = 8;
const MAX_THREADS = 64;
/**
 * The size of a worker's young generation in V8. It can be small, as a worker's data is mostly outside the JS
 * heap.
 */
const YOUNG_MEBIBYTES = 12;
/** The address space that each worker reserves for compiled JavaScript, which counts against `ulimit -v`. */
const CODE_MEBIBYTES = 64;

/** Returns the number of threads that a job may use, including the calling thread. */
export function threadCount(requested: number | undefined): number {
  if (requested === undefined)
    return Math.min(process.getBuiltinModule("node:os").availableParallelism(), DEFAULT_MAX_THREADS);
  return Math.min(wholeNumber("threads", requested), MAX_THREADS);
}

/** Starts a script from dist/ on a worker thread, without the application's Node flags (such as --input-type). */
export function startWorker(
  script: string,
  options: Pick<WorkerOptions, "workerData" | "transferList" | "stdin">,
): Worker {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  return new Worker(builtFile(script), {
    ...options,
    execArgv: [],
    // Workers print nothing, and piping their output to the parent would make this process's pipes
    // non-blocking.
    stdout: true,
    stderr: true,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MEBIBYTES, codeRangeSizeMb: CODE_MEBIBYTES },
  });
}
