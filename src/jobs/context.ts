import { setImmediate } from "node:timers/promises";
import { markForTransfer } from "../transfer.js";
import type { JobOptions } from "../progress.js";
import type { DocumentContent } from "../store/document-store.js";
import type { IndexHandle } from "./handle.js";

/**
 * The signal and the callbacks of a job. They are separate from its arguments because they cannot be copied
 * to another thread.
 */
export interface JobCallbacks extends Pick<JobOptions, "signal" | "onProgress"> {
  /** Resolves with the next batch of documents to add, or with undefined when there are no more. */
  readonly nextBatch?: () => Promise<DocumentContent[] | undefined>;
}

export interface JobContext extends JobCallbacks {
  readonly index: IndexHandle;
  /**
   * On a worker, resolves once the calling thread has handled every progress report so far, and so has had
   * its chance to abort the job.
   */
  readonly catchUp?: () => Promise<void>;
}

/**
 * Returns a promise that settles as `work` does, but rejects with the signal's reason as soon as the signal
 * is aborted. The work itself is not stopped.
 */
export function untilAborted<Result>(
  work: Promise<Result>,
  signal: AbortSignal | undefined,
): Promise<Result> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** A request or result that may carry an in-memory index between threads, as a serialised database (an image). */
export interface WithImage {
  readonly image?: Uint8Array;
}

/** The number of bytes of a serialised database that are copied between two yields to the event loop. */
const SLICE_BYTES = 2 ** 22;

/**
 * Copies a value's serialised database into a buffer that is marked for transfer to another thread. SQLite's
 * own buffer cannot be transferred, and this copy is faster than a structured clone.
 */
export async function movingImage<Value extends WithImage>(value: Value): Promise<Value> {
  if (!value.image) return value;
  const image = new Uint8Array(value.image.length);
  for (let at = 0; at < image.length; at += SLICE_BYTES) {
    await setImmediate();
    image.set(value.image.subarray(at, at + SLICE_BYTES), at);
  }
  return markForTransfer({ ...value, image }, [image]);
}
