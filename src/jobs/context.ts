import { setImmediate } from "node:timers/promises";
import { moving } from "../moving.js";
import type { JobOptions } from "../progress.js";
import type { DocumentContent } from "../store/document-store.js";
import type { IndexHandle } from "./handle.js";

/** What a job is given beside its arguments: all that cannot be copied to another thread. */
export interface JobLinks extends Pick<JobOptions, "signal" | "onProgress"> {
  /** Resolves with more of the documents to add, or with undefined at their end. */
  readonly nextBatch?: () => Promise<DocumentContent[] | undefined>;
}

export interface JobContext extends JobLinks {
  readonly index: IndexHandle;
  /** On a worker, resolves when the caller has seen all progress so far, and so has had its chance to abort. */
  readonly catchUp?: () => Promise<void>;
}

/** Rejects with the signal's reason as soon as that is aborted. */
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

/** A value that may have the image of an index in memory. */
export interface WithImage {
  readonly image?: Uint8Array;
}

/** An image is copied in slices of this size, and the event loop turns between them. */
const SLICE_BYTES = 2 ** 22;

/** SQLite's own buffer cannot move to another thread, and copying it into one that can is faster than cloning it. */
export async function movingImage<Value extends WithImage>(value: Value): Promise<Value> {
  if (!value.image) return value;
  const image = new Uint8Array(value.image.length);
  for (let at = 0; at < image.length; at += SLICE_BYTES) {
    await setImmediate();
    image.set(value.image.subarray(at, at + SLICE_BYTES), at);
  }
  return moving({ ...value, image }, [image]);
}
