import { setImmediate } from "node:timers/promises";
import type { JobOptions, Progress } from "../progress.js";

/** Reports progress, yields to the event loop, and then throws if the job has been aborted. */
export async function checkpoint(job: JobOptions, progress: Progress): Promise<void> {
  job.onProgress?.(progress);
  await setImmediate();
  job.signal?.throwIfAborted();
}
